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
    /// The match is a guest's copy.
    #[error("Only the host can do that.")]
    Guest,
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

/// What anybody may know of a match, whatever the game hides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    seats: u8,
    moves: u64,
    ending: Option<Ending>,
    due: Vec<Seat>,
    winners: Option<Vec<Seat>>,
}

/// A [`Game`] that changes only by moves which its rules allow. A refusal changes nothing.
///
/// On the referee it is a resource, and game state. It holds every secret: show players a view.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Match<G: Game> {
    game: G,
    seats: u8,
    pub(crate) moves: u64,
    pub(crate) ending: Option<Ending>,
    /// On a guest, which only imagines the game, what the host has said of it.
    #[serde(skip)]
    pub(crate) told: Option<Box<Standing>>,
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
            told: None,
        })
    }

    #[cfg(feature = "net")]
    pub(crate) fn imagined(game: G, standing: Standing) -> Self {
        let Standing { seats, moves, ending, .. } = standing;
        Self { game, seats, moves, ending, told: Some(Box::new(standing)) }
    }

    #[cfg(feature = "net")]
    pub(crate) fn standing(&self) -> Standing {
        let Self { seats, moves, ending, .. } = *self;
        Standing { seats, moves, ending, due: self.due().collect(), winners: self.winners() }
    }

    fn is_due(&self, seat: Seat) -> bool {
        self.told.as_ref().map_or_else(|| self.game.is_due(seat), |told| told.due.contains(&seat))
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
        let is_over = || self.ending.is_some() || self.game.is_over();
        match self.moves {
            _ if self.told.as_ref().map_or_else(is_over, |told| told.winners.is_some()) => {
                Stage::Over
            }
            0 => Stage::Initialised,
            _ => Stage::InProgress,
        }
    }

    /// The seats that may move.
    pub fn due(&self) -> impl Iterator<Item = Seat> {
        let count = if self.stage() == Stage::Over { 0 } else { self.seats };
        seats(count).filter(|&seat| self.is_due(seat))
    }

    /// The seat's choices. There are none unless it is due.
    pub fn legal_moves(&self, seat: Seat) -> Vec<G::Move> {
        let mut moves = Vec::new();
        self.due().filter(|&due| due == seat).for_each(|_| self.game.legal_moves(seat, &mut moves));
        moves
    }

    /// Once it is over, who has won. After a draw that is nobody.
    pub fn winners(&self) -> Option<Vec<Seat>> {
        if let Some(told) = &self.told {
            return told.winners.clone();
        }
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
        self.is_due(seat).then_some(()).ok_or(MatchRefusal::NotDue)?;
        Ok(self.game.check(seat, play)?)
    }

    /// Makes the move, if the seat may.
    pub fn play(&mut self, seat: Seat, play: &G::Move, dice: &mut Stream) -> Result<(), Refusal> {
        self.check(seat, play).map(|()| self.play_checked(seat, play, dice))
    }

    pub(crate) fn play_checked(&mut self, seat: Seat, play: &G::Move, dice: &mut Stream) {
        self.game.apply(seat, play, dice);
        self.moves += 1;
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
        match self.stage() {
            _ if self.told.is_some() => Err(MatchRefusal::Guest),
            Stage::InProgress => Err(MatchRefusal::InProgress),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_open(&self, seat: Seat) -> Result<(), MatchRefusal> {
        match self.stage() {
            Stage::Over => Err(MatchRefusal::Over),
            _ if seat.0 >= self.seats => Err(MatchRefusal::NoSuchSeat),
            _ => Ok(()),
        }
    }
}
