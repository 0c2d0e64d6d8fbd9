//! Alpha-beta search, deeper and deeper until the budget is spent.

use bevy::platform::collections::HashMap;
use troupe_referee::{Seat, Stream};

use crate::{Budget, Game};

/// Above any promise. A quicker win is worth a little more.
const WIN: i32 = 1 << 20;

/// What was found out about a position.
#[derive(Clone, Copy)]
struct Known {
    /// The round of deepening, and the depth that was left.
    when: (u8, u8),
    least: i32,
    most: i32,
    /// Its place among the legal moves.
    best: Option<u16>,
}

struct Search<'a, G: Game> {
    known: HashMap<u64, Known>,
    /// For each ply: its list of moves, and the last one that refuted a line there.
    plies: Vec<(Vec<G::Move>, Option<G::Move>)>,
    positions_left: u64,
    /// Whether any line was cut off before its end.
    has_horizon: bool,
    dice: &'a mut Stream,
}

pub(super) fn best<G: Game>(
    game: &G,
    seat: Seat,
    mut moves: Vec<G::Move>,
    budget: Budget,
    dice: &mut Stream,
) -> Option<G::Move> {
    let mut search = Search::<G> {
        known: HashMap::with_capacity(400),
        plies: Vec::new(),
        positions_left: budget.positions,
        has_horizon: true,
        dice,
    };
    let deepest = usize::from(budget.depth);
    // A shallow round teaches the next too little to pay for itself.
    for depth in (0..deepest).filter(|&depth| !matches!(depth, 2 | 4) || depth + 1 == deepest) {
        search.plies.resize_with(depth + 1, Default::default);
        search.has_horizon = false;
        let mut alpha = -2 * WIN;
        for index in 0..moves.len() {
            let value = search.scout(game, seat, &moves[index], depth, alpha, 2 * WIN, index > 0);
            if search.positions_left == 0 {
                break;
            } else if value > alpha {
                alpha = value;
                moves[..=index].rotate_right(1);
            }
        }
        if search.positions_left == 0 || !search.has_horizon || alpha.abs() >= WIN {
            break;
        }
    }
    moves.into_iter().next()
}

impl<G: Game> Search<'_, G> {
    /// What a move is worth to the seat that makes it, looking `depth` moves further.
    #[inline]
    fn after(
        &mut self,
        game: &G,
        seat: Seat,
        play: &G::Move,
        depth: usize,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let (mut game, other) = (game.clone(), Seat(seat.0 ^ 1));
        game.apply(seat, play, self.dice);
        self.positions_left = self.positions_left.saturating_sub(1);
        if game.is_over() {
            game.score(seat).cmp(&game.score(other)) as i32 * (WIN + depth as i32)
        } else if depth == 0 || self.positions_left == 0 {
            self.has_horizon = true;
            game.promise(seat).into()
        } else if game.is_due(seat) {
            self.value(&game, seat, depth, alpha, beta)
        } else {
            -self.value(&game, other, depth, -beta, -alpha)
        }
    }

    fn value(&mut self, game: &G, seat: Seat, depth: usize, mut alpha: i32, mut beta: i32) -> i32 {
        let (round, ply) = (self.plies.len(), self.plies.len() - 1 - depth);
        // A leaf's parent is quicker to search than to look up.
        let key = game.key().filter(|_| depth > 1);
        let known = key.and_then(|key| self.known.get(&key)).copied();
        let (mut least, mut most) = (-2 * WIN, 2 * WIN);
        if let Some(known) = known.filter(|known| known.when == (round as u8, depth as u8)) {
            (least, most) = (known.least, known.most);
            (alpha, beta) = (alpha.max(least), beta.min(most));
            if alpha >= beta {
                return if least >= beta { least } else { most };
            }
        }

        let mut moves = std::mem::take(&mut self.plies[ply].0);
        moves.clear();
        game.legal_moves(seat, &mut moves);
        let killer = || moves.iter().position(|play| Some(play) == self.plies[ply].1.as_ref());
        let remembered = known
            .and_then(|known| known.best)
            .map(usize::from)
            .filter(|&index| index < moves.len());
        let first = remembered.or_else(killer).unwrap_or(0);
        let (mut value, mut best) = (-2 * WIN, None);
        for turn in 0..moves.len() {
            let index = if turn == 0 { first } else { turn - usize::from(turn <= first) };
            let worth =
                self.scout(game, seat, &moves[index], depth - 1, alpha.max(value), beta, turn > 0);
            if worth > value {
                (value, best) = (worth, u16::try_from(index).ok().filter(|_| worth > alpha));
            }
            if value >= beta {
                self.plies[ply].1 = Some(moves[index].clone());
                break;
            }
        }
        self.plies[ply].0 = moves;
        if let Some(key) = key {
            let (least, most) = (
                if value > alpha { value } else { least },
                if value < beta { value } else { most },
            );
            let best = best.or(known.and_then(|known| known.best));
            self.known.insert(key, Known { when: (round as u8, depth as u8), least, most, best });
        }
        value
    }

    /// A move that is expected to be worse is first only tested for that, which is quicker.
    #[inline]
    fn scout(
        &mut self,
        game: &G,
        seat: Seat,
        play: &G::Move,
        depth: usize,
        alpha: i32,
        beta: i32,
        is_doubted: bool,
    ) -> i32 {
        if is_doubted && depth > 1 && alpha + 1 < beta {
            let worth = self.after(game, seat, play, depth, alpha, alpha + 1);
            if worth <= alpha || worth >= beta {
                return worth;
            }
        }
        self.after(game, seat, play, depth, alpha, beta)
    }
}
