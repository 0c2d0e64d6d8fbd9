//! The schedules that run when a module changes state.

use std::{any::Any, borrow::Cow, collections::BTreeSet};

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use crate::{Findings, ModuleHandle, ModuleState, Modules};

/// A schedule that runs when the named module changes state, as `OnEnter` does for a Bevy state.
///
/// They come in pairs: each `on` is followed by an `off`, also after a failure, and between those
/// each `pause` by a `resume`. A module that starts on gets its `on` in the first frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct OnModule(Cow<'static, str>, Hook);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Hook {
    On,
    Pause,
    Resume,
    Off,
}

impl OnModule {
    /// It comes on, after its start-up systems if this is the first time.
    pub fn on(module: impl Into<Cow<'static, str>>) -> Self {
        Self(module.into(), Hook::On)
    }

    /// It is paused.
    pub fn pause(module: impl Into<Cow<'static, str>>) -> Self {
        Self(module.into(), Hook::Pause)
    }

    /// Its pause ends.
    pub fn resume(module: impl Into<Cow<'static, str>>) -> Self {
        Self(module.into(), Hook::Resume)
    }

    /// It goes off or fails, before the entities that it owns are despawned.
    pub fn off(module: impl Into<Cow<'static, str>>) -> Self {
        Self(module.into(), Hook::Off)
    }
}

pub(crate) fn run_hooks(
    world: &mut World,
    module: &ModuleHandle,
    from: ModuleState,
    to: ModuleState,
) {
    for (hook, is_due) in [
        (Hook::On, !from.is_showing() && to.is_showing()),
        (Hook::Pause, to == ModuleState::Paused),
        (Hook::Resume, from == ModuleState::Paused),
        (Hook::Off, from.is_showing() && !to.is_showing()),
    ] {
        if is_due {
            // A module need not have hooks.
            let _ = world.try_run_schedule(OnModule(module.module().name.clone(), hook));
        }
    }
}

/// Only a warning, since a hook may be meant for a module that this app leaves out.
pub(crate) fn check_hooks(
    schedules: Res<Schedules>,
    modules: Res<Modules>,
    findings: Res<Findings>,
) {
    let hooks = schedules.iter().filter_map(|(label, _)| (label as &dyn Any).downcast_ref());
    let names: BTreeSet<_> = hooks.map(|OnModule(name, _)| name).collect();
    for name in names {
        if let Err(unknown) = modules.index(name) {
            let problem = format!("there is a hook for `{name}`, which is not in the app");
            findings.warning(problem, unknown.hint());
        }
    }
}
