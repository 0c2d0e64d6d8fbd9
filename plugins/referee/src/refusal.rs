use std::{error::Error, fmt, sync::Arc};

use crate::Seat;

/// Why an action was not applied. It prints as words for the player, and keeps its type.
///
/// Any error converts into one, so a check can use `?` on whatever it calls.
#[derive(Clone)]
pub struct Refusal(Arc<dyn Error + Send + Sync>);

impl Refusal {
    /// A refusal that is only words, for when nothing needs to tell it from others.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(Box::<dyn Error + Send + Sync>::from(reason.into()).into())
    }

    /// The reason, if it is an `E`.
    pub fn get<E: Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl<E: Error + Send + Sync + 'static> From<E> for Refusal {
    fn from(reason: E) -> Self {
        Self(Arc::new(reason))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

/// The refusals that the referee gives by itself.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RefereeRefusal {
    /// The game has an outcome.
    #[error("The game is over.")]
    GameOver,
    /// No entity has this seat.
    #[error("Nobody is playing seat {}.", .0.0)]
    EmptySeat(Seat),
    /// The seat has submitted more actions than [`Seats::BACKLOG`](crate::Seats::BACKLOG).
    #[error("Too many actions are waiting already.")]
    Backlog,
    /// The rule needs an actor, and the action has none, or the actor is gone.
    #[error("There is nobody to do that.")]
    NoActor,
    /// An entity that the action names no longer exists.
    #[error("That is gone.")]
    Gone,
    /// The rule belongs to the named module, which is off or paused.
    #[error("That needs the module `{0}`, which is not running.")]
    ModuleStopped(String),
    /// A parameter of the check, such as a `Single`, does not match now.
    #[error("That is not possible now.")]
    NotNow,
    /// The game has a bug, which is also reported to [`Findings`](troupe_modules::Findings).
    #[error("{0}")]
    Broken(String),
}
