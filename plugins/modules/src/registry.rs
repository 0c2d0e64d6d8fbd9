use std::time::Duration;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, SystemKey},
    platform::collections::HashMap,
    prelude::*,
};

use crate::{Chain, ModuleHandle, ModuleState, module::Tuning};

/// Every module of the app, and the changes that wait for the next frame.
#[derive(Resource, Default)]
pub struct Modules {
    pub(crate) entries: Vec<Entry>,
    pub(crate) requests: Vec<Request>,
    pub(crate) owners: HashMap<(InternedScheduleLabel, SystemKey), ModuleHandle>,
    /// Whether the whole game is paused, and whether it is to be from the next frame on.
    pub(crate) game_paused: [bool; 2],
    /// Whether time is being measured, and whether it is to be in the next frame.
    pub(crate) measuring: [bool; 2],
    pub(crate) priorities_changed: bool,
    /// Whether the first frame has told of the states that the modules started in.
    pub(crate) has_announced: bool,
}

pub(crate) struct Entry {
    pub(crate) handle: ModuleHandle,
    /// Its state, unless something that it needs is missing.
    pub(crate) wanted: ModuleState,
    /// The state that its hooks last ran for.
    pub(crate) announced: ModuleState,
    pub(crate) tuning: Tuning,
    pub(crate) time_on: Duration,
    pub(crate) has_started: bool,
}

pub(crate) enum Request {
    Switch(usize, ModuleState),
    /// As `Switch`, but the module's fallback comes on.
    End(usize, ModuleState),
    Chain(Chain),
}

impl Modules {
    /// The modules in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &ModuleHandle> + Clone {
        self.entries.iter().map(|entry| &entry.handle)
    }

    /// The module of that name.
    pub fn get(&self, name: &str) -> Option<&ModuleHandle> {
        self.iter().find(|module| module.name() == name)
    }

    /// The state of the module of that name in this frame.
    pub fn state(&self, name: &str) -> Option<ModuleState> {
        self.get(name).map(ModuleHandle::state)
    }

    /// Asks for a change at the start of the next frame. Of several requests, the last one wins.
    /// Switching a failed module on gives it another try.
    pub fn switch(&mut self, name: &str, state: ModuleState) -> Result<(), UnknownModule> {
        self.index(name).map(|index| self.requests.push(Request::Switch(index, state)))
    }

    /// Switches a module off at the start of the next frame, and its fallback on. A module ends
    /// itself this way.
    pub fn end(&mut self, name: &str) -> Result<(), UnknownModule> {
        self.index(name).map(|index| self.requests.push(Request::End(index, ModuleState::Off)))
    }

    /// Gives the chain's modules their states and options at the start of the next frame. The
    /// other modules stay as they are.
    pub fn start_chain(&mut self, chain: &Chain) -> Result<(), UnknownModule> {
        chain.modules.iter().try_for_each(|link| self.index(&link.name).map(drop))?;
        self.requests.push(Request::Chain(chain.clone()));
        Ok(())
    }

    /// Pauses or resumes the whole game from the next frame on. While it is paused, virtual time
    /// stands still and no module takes input or processes, but their states stay as they are.
    pub fn pause_game(&mut self, is_paused: bool) {
        self.game_paused[1] = is_paused;
    }

    /// Whether the whole game is paused in this frame.
    pub fn is_game_paused(&self) -> bool {
        self.game_paused[0]
    }

    /// Has the next frame's systems timed. Call it in every frame in which you show [`ModuleHandle::times`].
    pub fn measure(&mut self) {
        self.measuring[1] = true;
    }

    /// The module that added a system.
    pub fn owner(&self, schedule: InternedScheduleLabel, key: SystemKey) -> Option<&ModuleHandle> {
        self.owners.get(&(schedule, key))
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.iter().position(|module| module.name() == name)
    }

    pub(crate) fn index(&self, name: &str) -> Result<usize, UnknownModule> {
        self.find(name).ok_or_else(|| {
            let mut known: Vec<_> = self.iter().map(|module| module.name().to_owned()).collect();
            known.sort();
            let distance =
                |other: &&String| strsim::damerau_levenshtein(&name.to_lowercase(), other);
            let nearest =
                known.iter().min_by_key(distance).filter(|other| distance(other) <= 2).cloned();
            UnknownModule { name: name.to_owned(), nearest, known }
        })
    }
}

/// A name that no module has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no module named {name:?}. {}", self.hint())]
pub struct UnknownModule {
    /// The name that was asked for.
    pub name: String,
    /// A known name that is spelled almost the same.
    pub nearest: Option<String>,
    /// Every known name, sorted.
    pub known: Vec<String>,
}

impl UnknownModule {
    pub(crate) fn hint(&self) -> String {
        let guess: String =
            self.nearest.iter().map(|name| format!("Did you mean {name:?}? ")).collect();
        format!("{guess}The modules are: {}.", self.known.join(", "))
    }
}
