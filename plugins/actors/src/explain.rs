//! Why an actor has done what it did.

use std::{fmt, sync::Mutex};

use bevy::prelude::*;
use troupe_referee::{AnyAction, Symbol};

/// Give an actor this, and it holds the reasoning of that actor's latest decision. It is no game
/// state, and changes nothing. Without it, [`Memory::doing`](crate::Memory::doing) still names the winner.
#[derive(Component, Debug, Default)]
pub struct Explanation(Mutex<Vec<Considered>>);

impl Explanation {
    /// The behaviours that were considered, in order. Those after the one that acted were not.
    pub fn steps(&self) -> Vec<Considered> {
        self.0.lock().map(|steps| steps.clone()).unwrap_or_default()
    }

    /// Brains only read the world, hence the lock.
    pub(crate) fn set(&self, steps: Vec<Considered>) {
        self.0.lock().into_iter().for_each(|mut old| old.clone_from(&steps));
    }
}

/// One behaviour's part in a decision. It prints as a line.
#[derive(Clone, Debug)]
pub struct Considered {
    /// The behaviour's name.
    pub name: Symbol,
    /// How many lists it is inside of, besides the mind's own.
    pub depth: usize,
    /// Its score, if it is ranked by one.
    pub score: Option<u32>,
    /// What it has noticed, and what the referee has refused it.
    pub notes: Vec<String>,
    /// What it has chosen.
    pub action: Option<AnyAction>,
}

impl fmt::Display for Considered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:1$}{2}", "", 2 * self.depth, self.name)?;
        self.score.iter().try_for_each(|score| write!(f, " (score {score})"))?;
        match &self.action {
            Some(action) => write!(f, ": {action:?}")?,
            None => f.write_str(": nothing to do")?,
        }
        self.notes.iter().try_for_each(|note| write!(f, "; {note}"))
    }
}
