use std::{
    borrow::Cow,
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering},
    },
};

use serde::{Deserialize, Serialize};

/// Whether a module runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModuleState {
    /// None of its systems run, and what it shows is gone.
    Off,
    /// It takes no input and does no processing, but still draws.
    Paused,
    /// All of its systems run.
    On,
}

impl fmt::Display for ModuleState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Off => "off",
            Self::Paused => "paused",
            Self::On => "on",
        })
    }
}

/// A module's name and options. A plain name converts into one that starts on.
#[derive(Clone, Debug)]
pub struct Module {
    name: Cow<'static, str>,
    about: Cow<'static, str>,
    alternative_to: Option<Cow<'static, str>>,
    initial: ModuleState,
}

impl Module {
    /// A module that starts on.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            about: Cow::Borrowed(""),
            alternative_to: None,
            initial: ModuleState::On,
        }
    }

    /// Says in a few words what it does, for the debug UI.
    pub fn about(mut self, about: impl Into<Cow<'static, str>>) -> Self {
        self.about = about.into();
        self
    }

    /// Sets the state that it starts in.
    pub fn starting(mut self, state: ModuleState) -> Self {
        self.initial = state;
        self
    }

    /// Makes it stand in for `other`: it starts off, and switching either on switches off the other.
    pub fn alternative_to(mut self, other: impl Into<Cow<'static, str>>) -> Self {
        self.alternative_to = Some(other.into());
        self.starting(ModuleState::Off)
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

/// A live view of one module that is cheap to clone and needs no `World` to read.
#[derive(Clone, Debug)]
pub struct ModuleHandle(Arc<(Module, AtomicU8)>);

impl ModuleHandle {
    pub(crate) fn new(module: Module) -> Self {
        let state = AtomicU8::new(module.initial as u8);
        Self(Arc::new((module, state)))
    }

    /// The name that it is switched by.
    pub fn name(&self) -> &str {
        &self.0.0.name
    }

    /// What it does, or an empty text.
    pub fn about(&self) -> &str {
        &self.0.0.about
    }

    /// The module that it stands in for.
    pub fn alternative_to(&self) -> Option<&str> {
        self.0.0.alternative_to.as_deref()
    }

    /// Its state in this frame.
    #[inline]
    pub fn state(&self) -> ModuleState {
        match self.0.1.load(Ordering::Relaxed) {
            0 => ModuleState::Off,
            1 => ModuleState::Paused,
            _ => ModuleState::On,
        }
    }

    /// Whether it takes input and does its processing.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.state() == ModuleState::On
    }

    /// Whether it draws: it is on or paused.
    #[inline]
    pub fn is_showing(&self) -> bool {
        self.state() != ModuleState::Off
    }

    pub(crate) fn set_state(&self, state: ModuleState) {
        self.0.1.store(state as u8, Ordering::Relaxed);
    }

    /// The name that a module and all of its alternatives have in common.
    pub fn family(&self) -> &str {
        self.alternative_to().unwrap_or(self.name())
    }
}
