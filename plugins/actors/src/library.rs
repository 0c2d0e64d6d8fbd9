//! The behaviours that most games need.

mod fighting;
mod roaming;
mod tracking;

pub use fighting::{Chase, Flee};
pub use roaming::{Explore, Follow, Leader, Seek, Wander};
pub use tracking::{Listen, Sniff};
