use bevy::{
    ecs::schedule::{InternedScheduleLabel, SystemKey},
    platform::collections::HashMap,
    prelude::*,
};

use crate::{Findings, ModuleHandle, ModuleState};

/// Every module of the app, and the switches that wait for the next frame.
#[derive(Resource, Default)]
pub struct Modules {
    pub(crate) all: Vec<ModuleHandle>,
    pub(crate) requests: Vec<(usize, ModuleState)>,
    pub(crate) owners: HashMap<(InternedScheduleLabel, SystemKey), ModuleHandle>,
}

impl Modules {
    /// The modules in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &ModuleHandle> {
        self.all.iter()
    }

    /// The module of that name.
    pub fn get(&self, name: &str) -> Option<&ModuleHandle> {
        self.all.iter().find(|module| module.name() == name)
    }

    /// The state of the module of that name in this frame.
    pub fn state(&self, name: &str) -> Option<ModuleState> {
        self.get(name).map(ModuleHandle::state)
    }

    /// Asks for a change at the start of the next frame. Of several requests, the last one wins.
    pub fn switch(&mut self, name: &str, state: ModuleState) -> Result<(), UnknownModule> {
        let index = self.all.iter().position(|module| module.name() == name);
        let index = index.ok_or_else(|| self.unknown(name))?;
        self.requests.push((index, state));
        Ok(())
    }

    /// The module that added a system.
    pub fn owner(&self, schedule: InternedScheduleLabel, key: SystemKey) -> Option<&ModuleHandle> {
        self.owners.get(&(schedule, key))
    }

    fn unknown(&self, name: &str) -> UnknownModule {
        let mut known: Vec<_> = self.iter().map(|module| module.name().to_owned()).collect();
        known.sort();
        let distance = |other: &&String| strsim::damerau_levenshtein(&name.to_lowercase(), other);
        let nearest = known.iter().min_by_key(distance);
        UnknownModule {
            name: name.to_owned(),
            nearest: nearest.filter(|other| distance(other) <= 2).cloned(),
            known,
        }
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
    fn hint(&self) -> String {
        let guess = self.nearest.iter();
        let guess: String = guess.map(|name| format!("Did you mean {name:?}? ")).collect();
        format!("{guess}The modules are: {}.", self.known.join(", "))
    }
}

pub(crate) fn check_alternatives(modules: Res<Modules>, findings: Res<Findings>) {
    for (index, module) in modules.iter().enumerate() {
        let name = module.name();
        let family = module.family();
        match modules.get(family) {
            None => findings.error(
                format!("module `{name}` is an alternative to `{family}`, which is not in the app"),
                modules.unknown(family).hint(),
            ),
            Some(head) if head.family() != family => findings.error(
                format!("module `{name}` is an alternative to `{family}`, itself an alternative"),
                format!("Make it an alternative to `{}`.", head.family()),
            ),
            Some(_) => {}
        }
        let rival = modules.all[..index]
            .iter()
            .find(|other| other.family() == family && other.is_showing() && module.is_showing());
        if let Some(rival) = rival {
            findings.error(
                format!("the alternatives `{}` and `{name}` both start on", rival.name()),
                "Add `.starting(ModuleState::Off)` to one of them.",
            );
        }
    }
}
