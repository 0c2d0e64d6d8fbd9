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

/// How the seats are shared with other machines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Company {
    /// Whether the referee is elsewhere. No step runs here, and queued actions wait to be taken there.
    pub is_guest: bool,
    /// Whether nobody here can act for now, as when players are missing or an answer is awaited.
    pub is_held: bool,
    /// The seats that are played from this machine.
    pub local: Vec<Seat>,
    /// The seats that the bot plays while their players are away.
    pub stand_ins: Vec<Seat>,
}

/// The way into the game from outside: each seat's actions, in the order in which they came.
#[derive(Resource, Default)]
pub struct Seats {
    pub(crate) queues: BTreeMap<Seat, VecDeque<AnyAction>>,
    pub(crate) overflow: BTreeMap<Seat, AnyAction>,
    pub(crate) interventions: VecDeque<AnyAction>,
    bots: bool,
    bot_seats: Vec<Seat>,
    /// It is there during a network game, and whatever runs that keeps it up to date.
    pub company: Option<Company>,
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

    /// Queues an action that comes from outside the game and from no seat, such as a reloaded file
    /// or an edit in an inspector. It has no actor, gets a step of its own in which no time passes,
    /// even while the game is paused, and is recorded like a seat's.
    pub fn intervene(&mut self, action: impl Into<AnyAction>) {
        self.interventions.push_back(action.into());
    }

    /// How many of the seat's actions are waiting.
    pub fn pending(&self, seat: Seat) -> usize {
        self.queues.get(&seat).map_or(0, VecDeque::len)
    }

    /// Hands the local seats to the game's [bot](crate::RefereeAppExt::add_bot), or takes them back.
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

    /// The seats that were given to the bot.
    pub fn bot_seats(&self) -> &[Seat] {
        &self.bot_seats
    }

    /// Whether this app's bot plays this seat.
    pub fn is_bot(&self, seat: Seat) -> bool {
        let Some(company) = &self.company else {
            return self.bots || self.bot_seats.contains(&seat);
        };
        let is_given = self.bot_seats.contains(&seat) || company.stand_ins.contains(&seat);
        (self.bots && company.local.contains(&seat)) || (is_given && !company.is_guest)
    }

    pub(crate) fn is_left_to_bot(&self, seat: Seat) -> bool {
        self.pending(seat) == 0 && self.is_bot(seat)
    }

    /// Whether somebody at this machine plays this seat.
    pub fn is_local_human(&self, seat: Seat) -> bool {
        !self.is_bot(seat)
            && self.company.as_ref().is_none_or(|company| company.local.contains(&seat))
    }

    /// See [`Company::is_guest`].
    pub fn is_guest(&self) -> bool {
        self.company.as_ref().is_some_and(|company| company.is_guest)
    }

    /// See [`Company::is_held`].
    pub fn is_held(&self) -> bool {
        self.company.as_ref().is_some_and(|company| company.is_held)
    }

    /// Takes every action that is waiting.
    pub fn take_all(&mut self) -> Vec<(Seat, AnyAction)> {
        let queues = self.queues.iter_mut();
        queues
            .flat_map(|(&seat, queue)| queue.drain(..).map(move |action| (seat, action)))
            .collect()
    }

    /// Takes the seat's oldest waiting action.
    pub fn take(&mut self, seat: Seat) -> Option<AnyAction> {
        self.queues.get_mut(&seat)?.pop_front()
    }

    pub(crate) fn clear(&mut self) {
        self.queues.clear();
        self.overflow.clear();
        self.interventions.clear();
    }
}
