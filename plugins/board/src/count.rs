use std::hash::Hash;

use bevy::platform::collections::HashMap;
use serde::Serialize;
use troupe_referee::{Seat, Stream, rand::SeedableRng};

use crate::{Game, Match, SetupError, game::next_to_move};

/// The most positions in one ply.
const MOST_POSITIONS: usize = 8_000_000;

/// What [`count`] has found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    /// How many lines of play have ended.
    pub games: u64,
    /// In how many of those the first seat has more points.
    pub first_wins: u64,
    /// And the second.
    pub second_wins: u64,
    /// And neither.
    pub draws: u64,
    /// How many different positions there are after each number of moves, from 0.
    pub positions_by_ply: Vec<u64>,
}

/// Why a game was not counted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CountError {
    /// It has chance or secrets.
    #[error("only a game with no chance and no secrets can be counted.")]
    NotOpen,
    /// It cannot start.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A ply has too many positions, or lines of play.
    #[error("ply {0} has too many positions to count. Ask for fewer plies.")]
    TooMany(usize),
    /// The rules contradict themselves.
    #[error("`legal_moves` gives {0}, which `check` refuses. Make the two agree.")]
    Refused(String),
}

/// Plays every line of a game of two seats, for so many moves, to compare with published counts.
pub fn count<G: Game + Hash + Eq>(options: &G::Options, plies: u32) -> Result<Count, CountError> {
    G::IS_OPEN.then_some(()).ok_or(CountError::NotOpen)?;
    let dice = &mut Stream::seed_from_u64(0);
    let (mut count, mut moves) = (Count::default(), Vec::new());
    // Each position, with how many lines lead to it.
    let mut level = HashMap::from([(Match::<G>::new(options, 2, dice)?.game().clone(), 1_u64)]);
    while !level.is_empty() {
        let (ply, mut next) = (count.positions_by_ply.len(), HashMap::<G, u64>::new());
        let add = |sum: &mut u64, lines| {
            sum.checked_add(lines).map(|new| *sum = new).ok_or(CountError::TooMany(ply + 1))
        };
        count.positions_by_ply.push(level.len() as u64);
        for (game, lines) in level {
            let Some(seat) = next_to_move(&game, 2) else {
                add(&mut count.games, lines)?;
                *match game.score(Seat(0)).cmp(&game.score(Seat(1))) {
                    std::cmp::Ordering::Greater => &mut count.first_wins,
                    std::cmp::Ordering::Less => &mut count.second_wins,
                    std::cmp::Ordering::Equal => &mut count.draws,
                } += lines;
                continue;
            };
            if ply < plies as usize {
                game.legal_moves(seat, &mut moves);
            }
            for play in moves.drain(..) {
                game.check(seat, &play).map_err(|_| CountError::Refused(format!("{play:?}")))?;
                let mut after = game.clone();
                after.apply(seat, &play, dice);
                add(next.entry(after).or_default(), lines)?;
            }
            if next.len() > MOST_POSITIONS {
                return Err(CountError::TooMany(ply + 1));
            }
        }
        level = next;
    }
    Ok(count)
}
