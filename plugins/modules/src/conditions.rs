use bevy::prelude::*;

use crate::{ModuleState, Modules};

/// A run condition: the named module is in this state. One that is not in the app is off.
pub fn module_is(name: &'static str, state: ModuleState) -> impl Fn(Res<Modules>) -> bool + Clone {
    move |modules| modules.state(name).unwrap_or(ModuleState::Off) == state
}

/// A run condition: the named module is on, with no modal module above it and the game not paused.
/// Put it on a system that reads input in `Update`, where a modal module does not stop it.
pub fn module_has_input(name: &'static str) -> impl Fn(Res<Modules>) -> bool + Clone {
    move |modules| modules.get(name).is_some_and(|module| module.has_input())
}
