//! Board and card games as plain data, with bots, a console and a window.
//!
//! Write the rules as a [`Game`]. A [`Match`] plays one with no `App`, and [`BoardPlugin`] mounts
//! it on the referee.

mod bots;
mod console;
mod count;
mod game;
#[cfg(feature = "launcher")]
mod launch;
mod mount;
#[cfg(feature = "net")]
mod network;
mod players;
mod rules;
mod sitting;
#[cfg(feature = "draw")]
mod window;
mod words;

pub use bots::{Bot, Budget};
pub use console::ConsolePlugin;
pub use count::{Count, CountError, count};
pub use game::Game;
#[cfg(feature = "launcher")]
pub use launch::launch_board;
pub use mount::{BoardPlugin, NewMatch, Options};
#[cfg(feature = "net")]
pub use network::BoardNetPlugin;
pub use players::{Player, Players};
pub use rules::{Play, Resign, RoundEnded, Stop, Witnessed};
pub use sitting::{Match, MatchRefusal, SetupError, Stage};
#[cfg(feature = "draw")]
pub use window::{BoardWindowPlugin, Looks};
pub use words::Words;

/// What most users of this crate need.
pub mod prelude {
    #[cfg(feature = "launcher")]
    pub use crate::launch_board;
    pub use crate::{BoardPlugin, Game, Match, Play, Player, Words};
    #[cfg(feature = "draw")]
    pub use crate::{BoardWindowPlugin, Looks};
}
