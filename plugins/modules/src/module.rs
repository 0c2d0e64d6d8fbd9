use std::{borrow::Cow, fmt, time::Duration};

use bevy::{ecs::schedule::InternedSystemSet, prelude::*};
use serde::{Deserialize, Serialize};

/// Whether a module runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModuleState {
    /// None of its systems run, and what it shows is gone.
    #[serde(alias = "Off", alias = "OFF")]
    Off,
    /// It takes no input and does no processing, but still draws.
    #[serde(alias = "Paused", alias = "PAUSED")]
    Paused,
    /// All of its systems run.
    #[serde(alias = "On", alias = "ON")]
    On,
    /// As off, because one of its systems has panicked or returned an error.
    Failed,
}

impl ModuleState {
    /// Whether a module in this state draws: it is on or paused.
    pub fn is_showing(self) -> bool {
        matches!(self, Self::On | Self::Paused)
    }
}

impl fmt::Display for ModuleState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Off => "off",
            Self::Paused => "paused",
            Self::On => "on",
            Self::Failed => "failed",
        })
    }
}

type Name = Cow<'static, str>;

/// A module's name and options. A plain name converts into one that starts on.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) name: Name,
    pub(crate) about: Name,
    pub(crate) alternative_to: Option<Name>,
    pub(crate) needs: Vec<Name>,
    pub(crate) initial: ModuleState,
    pub(crate) tuning: Tuning,
    pub(crate) is_modal: bool,
    pub(crate) ignores_game_pause: bool,
    pub(crate) gates_observers: bool,
    pub(crate) exempt: Vec<InternedSystemSet>,
}

/// The options that a chain can change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tuning {
    pub(crate) priority: i32,
    pub(crate) fallback: Option<Name>,
    pub(crate) timeout: Option<Duration>,
}

impl Module {
    /// A module that starts on.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            about: Cow::Borrowed(""),
            alternative_to: None,
            needs: Vec::new(),
            initial: ModuleState::On,
            tuning: Tuning::default(),
            is_modal: false,
            ignores_game_pause: false,
            gates_observers: false,
            exempt: Vec::new(),
        }
    }

    /// Says in a few words what it does, for the debug UI.
    pub fn about(self, about: impl Into<Name>) -> Self {
        Self { about: about.into(), ..self }
    }

    /// Sets the state that it starts in. If that is off, its start-up systems wait until it first comes on.
    pub fn starting(self, initial: ModuleState) -> Self {
        Self { initial, ..self }
    }

    /// Makes it stand in for `other`: it starts off, and switching either on switches off the other.
    pub fn alternative_to(self, other: impl Into<Name>) -> Self {
        Self { alternative_to: Some(other.into()), initial: ModuleState::Off, ..self }
    }

    /// Switching it on brings `other`. While `other` is off or failed, so is this one off.
    pub fn needs(mut self, other: impl Into<Name>) -> Self {
        self.needs.push(other.into());
        self
    }

    /// A higher priority takes input earlier and draws later. It is 0 by default.
    pub fn priority(mut self, priority: i32) -> Self {
        self.tuning.priority = priority;
        self
    }

    /// While it is on, modules with a lower priority take no input.
    pub fn modal(self) -> Self {
        Self { is_modal: true, ..self }
    }

    /// Names the module that is switched on when this one ends or fails.
    pub fn fallback(mut self, other: impl Into<Name>) -> Self {
        self.tuning.fallback = Some(other.into());
        self
    }

    /// Ends it once it has been on for this long in real time, not counting pauses.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.tuning.timeout = Some(timeout);
        self
    }

    /// Keeps it running while the whole game is paused, as a pause menu has to.
    pub fn ignoring_game_pause(self) -> Self {
        Self { ignores_game_pause: true, ..self }
    }

    /// Stops the observers that it adds while it is off. They then miss what happens meanwhile, so
    /// this is wrong for any that keep an index true.
    pub fn gating_observers(self) -> Self {
        Self { gates_observers: true, ..self }
    }

    /// Leaves one of its systems, or a set of them, running whatever its state.
    pub fn except<M>(mut self, systems: impl IntoSystemSet<M>) -> Self {
        self.exempt.push(systems.into_system_set().intern());
        self
    }
}

impl From<&'static str> for Module {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Module {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}
