use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::AnyAction;

/// Marks the entity that a player controls. Whoever sits there, a human, a bot or a remote
/// player, acts through [`Seats`].
///
/// With a [`Turn`](crate::Turn) the seat acts when that is due; without one, at any time.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
)]
pub struct Seat(pub u8);

/// The way into the game from outside: each seat's actions, in the order in which they came.
#[derive(Resource, Default)]
pub struct Seats {
    pub(crate) queues: BTreeMap<Seat, VecDeque<AnyAction>>,
    pub(crate) overflow: BTreeMap<Seat, AnyAction>,
    bots: bool,
    bot_seats: Vec<Seat>,
}

impl Seats {
    /// The most actions that can wait for one seat. Further ones are refused.
    pub const BACKLOG: usize = 1024;

    /// Queues an action for the seat's next turn. The answer is an [`Applied`](crate::Applied) or
    /// a [`Refused`](crate::Refused) message.
    pub fn submit(&mut self, seat: Seat, action: impl Into<AnyAction>) {
        let queue = self.queues.entry(seat).or_default();
        if queue.len() < Self::BACKLOG {
            queue.push_back(action.into());
        } else {
            self.overflow.insert(seat, action.into());
        }
    }

    /// How many of the seat's actions are waiting.
    pub fn pending(&self, seat: Seat) -> usize {
        self.queues.get(&seat).map_or(0, VecDeque::len)
    }

    /// Hands the seats to the game's [bot](crate::RefereeAppExt::add_bot), or takes them back.
    /// The bot plays whenever a seat is due and has nothing queued.
    pub fn set_bots(&mut self, bots: bool) {
        self.bots = bots;
    }

    /// Whether the bot plays the seats.
    pub fn bots(&self) -> bool {
        self.bots
    }

    /// Gives just these seats to the bot, whatever becomes of the others.
    pub fn set_bot_seats(&mut self, seats: Vec<Seat>) {
        self.bot_seats = seats;
    }

    /// Whether the bot plays this seat.
    pub fn is_bot(&self, seat: Seat) -> bool {
        self.bots || self.bot_seats.contains(&seat)
    }

    pub(crate) fn pop(&mut self, seat: Seat) -> Option<AnyAction> {
        self.queues.get_mut(&seat)?.pop_front()
    }

    pub(crate) fn clear(&mut self) {
        self.queues.clear();
        self.overflow.clear();
    }
}
