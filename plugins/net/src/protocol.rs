//! What host and guest say to each other.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_history::GameIdentity;
use troupe_referee::{Seat, StoredAction};

use crate::{Party, sharing::Sharing};

/// Raise it with any change to this file. `Hello`, `Reclaim` and `Farewell` must never change, so
/// that two versions can still tell each other apart.
const PROTOCOL: u32 = 2;

/// What a host enforces. Whoever goes past one of these is dropped.
pub mod limits {
    use std::time::Duration;

    /// Connections at once, players included.
    pub const CONNECTIONS: usize = 160;
    /// Spectators at once. The other connections are kept for players.
    pub const SPECTATORS: usize = 100;
    /// Bytes in one action.
    pub const ACTION_BYTES: usize = 1000;
    /// Bytes in one change of what a guest sees.
    pub const UPDATE_BYTES: usize = 8 << 20;
    /// Messages from one guest in a second. Our own guests send half as many at most.
    pub const MESSAGES_PER_SECOND: usize = 200;
    /// Bytes from one guest in a second.
    pub const BYTES_PER_SECOND: usize = 200_000;
    /// Characters in a name. A longer one is cut.
    pub const NAME_LENGTH: usize = 20;
    /// Silence after which the other side counts as gone.
    pub const SILENCE: Duration = Duration::from_secs(5);
}

#[derive(Message, Serialize, Deserialize)]
pub(crate) enum Request {
    Hello(Hello),
    /// It names no seat: that follows from the connection.
    Act(StoredAction),
    /// A greeting from a guest who wants the seat of its secret, or else none.
    Reclaim(Hello),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) edition: Edition,
    pub(crate) name: String,
    pub(crate) secret: Option<String>,
    pub(crate) watches: bool,
}

#[derive(Message, Clone, Serialize, Deserialize)]
pub(crate) enum Report {
    Farewell { reason: String, is_failure: bool },
    Welcome { seat: Option<(Seat, String)> },
    Party(Party),
    Update(Update),
}

/// What has changed for one guest. Views and messages go by their place in [`Sharing`].
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Update {
    pub(crate) sections: Vec<(String, Vec<u8>)>,
    pub(crate) views: Vec<(usize, Vec<u8>)>,
    pub(crate) messages: Vec<(usize, Vec<u8>)>,
    pub(crate) refusals: Vec<String>,
    /// Whether the guest's last action has been dealt with.
    pub(crate) is_answer: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edition {
    game: String,
    version: u32,
    protocol: u32,
    rules: [u8; 8],
}

impl Edition {
    pub(crate) fn of(world: &World) -> Self {
        let GameIdentity { name, version, rules, content } = GameIdentity::of(world);
        let shared = world.resource::<Sharing>().names();
        let hash = blake3::hash(&encode(&(rules, content, shared)));
        let rules = hash.as_bytes().first_chunk().copied().unwrap_or_default();
        Self { game: name, version, protocol: PROTOCOL, rules }
    }

    /// Why a host of this edition cannot take a guest of that one, in words for the guest.
    pub(crate) fn objection(&self, guest: &Self) -> Option<String> {
        let Self { game, version, .. } = self;
        if *game != guest.game {
            Some(format!("The host plays {game:?}, and this is {:?}.", guest.game))
        } else if *version != guest.version {
            Some(format!(
                "The host has version {version} of {game}, and this is version {}. Use the same.",
                guest.version
            ))
        } else if self.protocol != guest.protocol {
            Some(format!(
                "The host's {game} speaks protocol {}, and this one {}. Use the same build.",
                self.protocol, guest.protocol
            ))
        } else {
            (self != guest)
                .then(|| format!("The host's {game} has other rules or content. Use the same."))
        }
    }
}

/// A value that cannot be written gives no bytes, which the other side refuses.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).unwrap_or_default()
}

/// Drops whatever could move a terminal's cursor, hide text or turn it around.
pub(crate) fn plain(text: &str, most: usize) -> String {
    let is_hidden = |c: char| matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}');
    let kept = text.trim().chars().filter(|&c| !c.is_control() && !is_hidden(c));
    kept.take(most).collect::<String>().trim().to_owned()
}
