//! Alpha-beta search, one move deeper each time until the budget is spent.

use troupe_referee::{Seat, Stream};

use crate::{Budget, Game};

/// Above any promise. A quicker win is worth a little more.
const WIN: i32 = 1 << 20;

struct Search<'a, G: Game> {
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
        plies: Vec::new(),
        positions_left: budget.positions,
        has_horizon: true,
        dice,
    };
    for depth in 0..usize::from(budget.depth) {
        search.plies.push(Default::default());
        search.has_horizon = false;
        let mut alpha = -2 * WIN;
        for index in 0..moves.len() {
            let value = search.after(game, seat, &moves[index], depth, alpha, 2 * WIN);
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

    fn value(&mut self, game: &G, seat: Seat, depth: usize, mut alpha: i32, beta: i32) -> i32 {
        let ply = self.plies.len() - 1 - depth;
        let mut moves = std::mem::take(&mut self.plies[ply].0);
        moves.clear();
        game.legal_moves(seat, &mut moves);
        if let Some(index) = moves.iter().position(|play| Some(play) == self.plies[ply].1.as_ref())
        {
            (0..index).rev().for_each(|place| moves.swap(place, place + 1));
        }
        for play in &moves {
            alpha = alpha.max(self.after(game, seat, play, depth - 1, alpha, beta));
            if alpha >= beta {
                self.plies[ply].1 = Some(play.clone());
                break;
            }
        }
        self.plies[ply].0 = moves;
        alpha
    }
}
