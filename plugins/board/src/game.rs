use std::{error::Error, fmt::Debug, ops::RangeInclusive};

use serde::{Serialize, de::DeserializeOwned};
use troupe_referee::{Action, Seat, Stream};

/// A position of a game, and its rules as pure functions. Seats count from 0.
///
/// Only a [`Match`](crate::Match) calls [`apply`](Self::apply), and only for a due seat and a move
/// that has passed [`check`](Self::check).
pub trait Game: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// How many can play.
    const SEATS: RangeInclusive<u8>;
    /// Whether nothing is hidden, nothing is left to chance, and one seat is due at a time.
    const IS_OPEN: bool = false;

    /// What is chosen before a game.
    type Options: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// What a seat can do.
    type Move: Action + PartialEq;
    /// Why it may not. It goes to that seat, so it must tell no secret.
    type Refusal: Error + Send + Sync + 'static;
    /// What one seat knows. In an open game it can be `Self`.
    type View: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// The first position, or what is wrong with the options and how to mend it.
    fn new(options: &Self::Options, seats: u8, dice: &mut Stream) -> Result<Self, String>;

    /// Whether the seat may move. Several can be due at once, and one must be until the end.
    fn is_due(&self, seat: Seat) -> bool;

    /// Adds a due seat's choices to the list. There has to be one, if only a pass.
    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Self::Move>);

    /// Whether a due seat may make a move, which can be any value of its type.
    fn check(&self, seat: Seat, play: &Self::Move) -> Result<(), Self::Refusal>;

    /// Makes a move. All chance comes from `dice`.
    fn apply(&mut self, seat: Seat, play: &Self::Move, dice: &mut Stream);

    /// Whether it has ended.
    fn is_over(&self) -> bool;

    /// A seat's points as things stand. When the game ends or is stopped, those with the most win,
    /// and it is drawn if all have the same.
    fn score(&self, seat: Seat) -> i32;

    /// What a seat may see. `None` is a spectator.
    fn view(&self, seat: Option<Seat>) -> Self::View;

    /// A position that would give this view, with whatever is hidden drawn at random. It is all
    /// that bots have to think about.
    fn imagine(view: &Self::View, dice: &mut Stream) -> Self;

    /// What another seat, or a spectator, learns of a move that is about to be made. By default
    /// that is all in an open game, and nothing in any other.
    fn witness(
        &self,
        _mover: Seat,
        play: &Self::Move,
        _observer: Option<Seat>,
    ) -> Option<Self::Move> {
        Self::IS_OPEN.then(|| play.clone())
    }

    /// What to call a seat, in the game's `Outcome` and in both front ends.
    fn name(_view: &Self::View, seat: Seat) -> String {
        format!("Player {}", u16::from(seat.0) + 1)
    }

    /// How much better an unfinished position looks for a seat than for its opponent. The search
    /// bot goes by this where it cannot see to the end.
    fn promise(&self, _seat: Seat) -> i16 {
        0
    }

    /// A number that no other position of this match has. With one, the search bot knows a
    /// position again that it reaches by another order of moves, and so sees further.
    fn key(&self) -> Option<u64> {
        None
    }
}

pub(crate) fn seats(count: u8) -> impl Iterator<Item = Seat> + Clone {
    (0..count).map(Seat)
}

/// Each seat, and then the spectators.
pub(crate) fn observers(count: u8) -> impl Iterator<Item = Option<Seat>> {
    seats(count).map(Some).chain([None])
}

/// The first seat that is due, unless the game is over.
#[inline]
pub(crate) fn next_to_move<G: Game>(game: &G, count: u8) -> Option<Seat> {
    if game.is_over() { None } else { seats(count).find(|&seat| game.is_due(seat)) }
}

/// Those of some seats that have the most points.
pub(crate) fn leaders<G: Game>(
    game: &G,
    seats: impl Iterator<Item = Seat> + Clone,
) -> impl Iterator<Item = Seat> + Clone {
    let most = seats.clone().map(|seat| game.score(seat)).max();
    seats.filter(move |&seat| Some(game.score(seat)) == most)
}
