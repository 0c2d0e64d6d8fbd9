//! Bots for any game. Each is given its seat's view and nothing else.

mod mcts;
mod search;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::{
    Seat, Stream,
    rand::seq::{IndexedRandom, SliceRandom},
};

use crate::{Game, SetupError};

/// A way of choosing moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bot {
    /// Any legal move.
    Random,
    /// Alpha-beta search, for an [open](Game::IS_OPEN) game of two seats.
    Search,
    /// Monte Carlo tree search, on positions [imagined](Game::imagine) from its view.
    Mcts,
}

/// How much a bot thinks for one move. It counts work and not time, so that a seed gives the same
/// game on any machine.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// For [`Bot::Mcts`]: the games that it plays out. It is 20,000 by default.
    pub playouts: u32,
    /// For [`Bot::Search`]: the positions that it visits. It is 2,000,000 by default.
    pub positions: u64,
    /// For [`Bot::Search`]: the most moves that it looks ahead.
    pub depth: u8,
}

impl Default for Budget {
    fn default() -> Self {
        Self { playouts: 20_000, positions: 2_000_000, depth: u8::MAX }
    }
}

impl Bot {
    /// Whether it can play a game with so many seats.
    pub fn suits<G: Game>(self, seats: u8) -> Result<(), SetupError> {
        let problem =
            "`search` plays only games of two seats with no chance and no secrets. Choose `mcts`.";
        if self != Self::Search || (G::IS_OPEN && seats == 2) {
            Ok(())
        } else {
            Err(SetupError(problem.to_owned()))
        }
    }

    /// Its move for a due seat of a game that has `seats`, unless it has none.
    pub fn choose<G: Game>(
        self,
        view: &G::View,
        seat: Seat,
        seats: u8,
        budget: Budget,
        dice: &mut Stream,
    ) -> Option<G::Move> {
        self.choose_with::<G>(&mut Vec::new(), view, seat, seats, budget, dice)
    }

    /// The same, with a list of moves whose memory is used again.
    pub(crate) fn choose_with<G: Game>(
        self,
        moves: &mut Vec<G::Move>,
        view: &G::View,
        seat: Seat,
        seats: u8,
        budget: Budget,
        dice: &mut Stream,
    ) -> Option<G::Move> {
        let game = G::imagine(view, dice);
        moves.clear();
        game.legal_moves(seat, moves);
        match self {
            Self::Search if moves.len() > 1 => {
                moves.shuffle(dice);
                search::best(&game, seat, std::mem::take(moves), budget, dice)
            }
            Self::Mcts if moves.len() > 1 => {
                mcts::best::<G>(view, seat, seats, budget.playouts.max(1), dice)
            }
            _ => moves.choose(dice).cloned(),
        }
    }
}
