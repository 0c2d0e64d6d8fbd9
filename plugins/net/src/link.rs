//! The state of the connection, and who is there, for any UI to show.

use std::{fmt, net::SocketAddr};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::Seat;

/// This app's part in a network game. It prints as a sentence for the player.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
pub enum Link {
    /// It has none.
    #[default]
    Offline,
    /// It is the host.
    Hosting {
        /// Where it listens.
        address: SocketAddr,
        /// What a guest has to know.
        token: String,
    },
    /// It waits for the host's first answer.
    Joining,
    /// It is a guest.
    Joined {
        /// Its seat, and the secret that takes that back after a drop. A spectator has none.
        seat: Option<(Seat, String)>,
    },
    /// It has lost the host, and keeps trying.
    Rejoining,
    /// It is over. A guest shows the last position until it [leaves](crate::NetRequest::Leave).
    Ended {
        /// Why, with the cure.
        reason: String,
        /// Whether something went wrong.
        is_failure: bool,
    },
}

impl Link {
    pub(crate) fn failure(reason: impl Into<String>) -> Self {
        Self::Ended { reason: reason.into(), is_failure: true }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Offline => f.write_str("Not connected."),
            Self::Hosting { address, .. } => write!(f, "Hosting on {address}."),
            Self::Joining => f.write_str("Calling the host."),
            Self::Joined { seat: Some((seat, _)) } => write!(f, "You have seat {}.", number(*seat)),
            Self::Joined { seat: None } => f.write_str("You are watching."),
            Self::Rejoining => f.write_str("The host does not answer. Trying again."),
            Self::Ended { reason, .. } => f.write_str(reason),
        }
    }
}

/// Who is at a network game. Host and guests have the same.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    /// Every seat, in order.
    pub places: Vec<Place>,
    /// How many are watching.
    pub spectators: usize,
    /// Whether the game waits for its open seats to be taken before it begins.
    pub is_gathering: bool,
}

/// One seat of a [`Party`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Which.
    pub seat: Seat,
    /// Its player's name, which may be empty. It has no control characters.
    pub name: String,
    /// Whether they are there.
    pub presence: Presence,
}

/// Who plays a seat now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// The host.
    Host,
    /// A guest.
    Guest,
    /// A bot, for good.
    Bot,
    /// Nobody yet. The next guest gets it.
    Open,
    /// Nobody, but it is kept for the guest who has its secret.
    Away,
    /// A bot, until that guest is back.
    StandIn,
}

impl Place {
    /// Its player in a word or two, as in `Robin (away)`.
    pub fn player(&self) -> String {
        let presence = match self.presence {
            Presence::Host => "host",
            Presence::Guest => "guest",
            Presence::Bot => "bot",
            Presence::Open => "open",
            Presence::Away => "away",
            Presence::StandIn => "away, a bot plays",
        };
        match &*self.name {
            "" => presence.to_owned(),
            name => format!("{name} ({presence})"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Seat {}: {}", number(self.seat), self.player())
    }
}

/// People count seats from 1.
fn number(seat: Seat) -> u16 {
    u16::from(seat.0) + 1
}
