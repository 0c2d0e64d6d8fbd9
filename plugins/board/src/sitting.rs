//! One game being played, which cannot be put into a state that its rules forbid.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::{Refusal, Seat, Stream};

use crate::{
    Game,
    game::{leaders, seats},
};

/// How far a [`Match`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// No move has been made, so it can still be set up anew.
    Initialised,
    /// It is being played.
    InProgress,
    /// It has ended, or was resigned or stopped.
    Over,
}

/// Why a [`Match`] refuses, where the game's own rules are not asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatchRefusal {
    /// Nothing more can be played.
    #[error("The game is over.")]
    Over,
    /// The seat is not due.
    #[error("It is not your turn.")]
    NotDue,
    /// The game has fewer seats.
    #[error("There is no such seat.")]
    NoSuchSeat,
    /// A game in progress cannot be reset.
    #[error("The game is in progress. Finish it, resign or stop it first.")]
    InProgress,
}

/// Why a game cannot start with these options or players.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Resigned(Seat),
    Stopped,
}

/// A [`Game`] that changes only by moves which its rules allow. A refusal changes nothing.
///
/// On the referee it is a resource, and game state. It holds every secret: show players a view.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Match<G: Game> {
    game: G,
    seats: u8,
    moves: u64,
    pub(crate) ending: Option<Ending>,
}

impl<G: Game> Match<G> {
    /// Sets a game up.
    pub fn new(options: &G::Options, seats: u8, dice: &mut Stream) -> Result<Self, SetupError> {
        let (fewest, most) = G::SEATS.into_inner();
        if !G::SEATS.contains(&seats) {
            let allowed =
                if fewest == most { fewest.to_string() } else { format!("{fewest} to {most}") };
            return Err(SetupError(format!(
                "this game is for {allowed} players, and not {seats}."
            )));
        }
        Ok(Self {
            game: G::new(options, seats, dice).map_err(SetupError)?,
            seats,
            moves: 0,
            ending: None,
        })
    }

    /// The position, to read.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// How many play.
    pub fn seats(&self) -> u8 {
        self.seats
    }

    /// How far it has come.
    pub fn stage(&self) -> Stage {
        match self.moves {
            _ if self.ending.is_some() || self.game.is_over() => Stage::Over,
            0 => Stage::Initialised,
            _ => Stage::InProgress,
        }
    }

    /// The seats that may move.
    pub fn due(&self) -> impl Iterator<Item = Seat> {
        let count = if self.stage() == Stage::Over { 0 } else { self.seats };
        seats(count).filter(|&seat| self.game.is_due(seat))
    }

    /// The seat's choices. There are none unless it is due.
    pub fn legal_moves(&self, seat: Seat) -> Vec<G::Move> {
        let mut moves = Vec::new();
        self.due().filter(|&due| due == seat).for_each(|_| self.game.legal_moves(seat, &mut moves));
        moves
    }

    /// Once it is over, who has won. After a draw that is nobody.
    pub fn winners(&self) -> Option<Vec<Seat>> {
        let stayed = seats(self.seats).filter(|&seat| self.ending != Some(Ending::Resigned(seat)));
        let is_draw = |winners: &Vec<_>| self.seats > 1 && winners.len() == usize::from(self.seats);
        (self.stage() == Stage::Over).then(|| {
            Some(leaders(&self.game, stayed).collect())
                .filter(|winners| !is_draw(winners))
                .unwrap_or_default()
        })
    }

    /// Whether the seat may make the move. The error is a [`MatchRefusal`] or the game's own.
    pub fn check(&self, seat: Seat, play: &G::Move) -> Result<(), Refusal> {
        self.check_open(seat)?;
        self.game.is_due(seat).then_some(()).ok_or(MatchRefusal::NotDue)?;
        Ok(self.game.check(seat, play)?)
    }

    /// Makes the move, if the seat may.
    pub fn play(&mut self, seat: Seat, play: &G::Move, dice: &mut Stream) -> Result<(), Refusal> {
        self.check(seat, play)?;
        self.game.apply(seat, play, dice);
        self.moves += 1;
        Ok(())
    }

    /// Ends the game. Of the other seats, those with the most points win.
    pub fn resign(&mut self, seat: Seat) -> Result<(), MatchRefusal> {
        self.check_open(seat).map(|()| self.ending = Some(Ending::Resigned(seat)))
    }

    /// Ends the game, and tallies the points as they stand.
    pub fn stop(&mut self) -> Result<(), MatchRefusal> {
        self.check_open(Seat(0)).map(|()| self.ending = Some(Ending::Stopped))
    }

    /// Sets it up anew, unless it is in progress.
    pub fn reset(&mut self, options: &G::Options, dice: &mut Stream) -> Result<(), Refusal> {
        self.check_reset()?;
        *self = Self::new(options, self.seats, dice)?;
        Ok(())
    }

    pub(crate) fn check_reset(&self) -> Result<(), MatchRefusal> {
        if self.stage() == Stage::InProgress { Err(MatchRefusal::InProgress) } else { Ok(()) }
    }

    pub(crate) fn check_open(&self, seat: Seat) -> Result<(), MatchRefusal> {
        match self.stage() {
            Stage::Over => Err(MatchRefusal::Over),
            _ if seat.0 >= self.seats => Err(MatchRefusal::NoSuchSeat),
            _ => Ok(()),
        }
    }
}
