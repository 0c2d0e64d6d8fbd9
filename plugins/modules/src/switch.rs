//! Applies the changes at the start of a frame, and tells everybody.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use crate::{
    Faults, KeepAwake,
    ModuleState::{self, Failed, Off, On},
    Modules, fault,
    handle::allowed,
    hooks::run_hooks,
    owned::despawn_owned,
    priority,
    registry::Request,
    startup,
};

/// The schedule in which queued switches land. It runs ahead of [`First`], so a module is in one
/// state for the whole of a frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch;

/// A module has changed state. This is both written as a message and triggered for observers.
#[derive(Message, Event, Clone, Debug, PartialEq, Eq)]
pub struct ModuleSwitched {
    /// The module's name.
    pub name: String,
    /// Its state until now.
    pub from: ModuleState,
    /// Its state from now on.
    pub to: ModuleState,
}

pub(crate) fn apply_switches(world: &mut World) {
    let delta = world.get_resource::<Time<Real>>().map(Time::delta).unwrap_or_default();
    let faults = world.resource::<Faults>().clone();
    if faults.count() > 0 && fault::ends_the_app(world) {
        world.write_message(AppExit::error());
    }
    let modules = world.resource_mut::<Modules>().into_inner();
    modules.keep_time();

    let failed = faults.take_new_failures().into_iter().filter_map(|name| modules.find(&name));
    let mut requests: Vec<_> = failed.map(|index| Request::End(index, Failed)).collect();
    for (index, entry) in modules.entries.iter_mut().enumerate() {
        if let Some(timeout) =
            entry.tuning.timeout.filter(|_| entry.handle.may(allowed::PROCESSING))
        {
            entry.time_on += delta;
            requests.extend((entry.time_on >= timeout).then_some(Request::End(index, Off)));
        }
    }
    requests.append(&mut modules.requests);
    let [was_paused, is_paused] = modules.game_paused;
    if requests.is_empty() && was_paused == is_paused && modules.has_announced {
        return;
    }
    (modules.game_paused[0], modules.has_announced) = (is_paused, true);
    requests.into_iter().for_each(|request| modules.grant(request));
    if let Some(mut time) =
        world.get_resource_mut::<Time<Virtual>>().filter(|_| was_paused != is_paused)
    {
        if is_paused { time.pause() } else { time.unpause() }
    }
    announce(world);
    priority::refresh(world);
}

/// Switches modules at once, and passes over names that the app does not have. This is for
/// repeating what a game did before; everything else should use [`Modules::switch`].
pub fn switch_now<'a>(world: &mut World, states: impl IntoIterator<Item = (&'a str, ModuleState)>) {
    let modules = world.resource_mut::<Modules>().into_inner();
    let changes = states.into_iter().filter_map(|(name, state)| Some((modules.find(name)?, state)));
    let changes: Vec<_> =
        changes.filter(|&(index, state)| modules.entries[index].handle.state() != state).collect();
    if !changes.is_empty() {
        changes.into_iter().for_each(|(index, state)| modules.want(index, state));
        announce(world);
    }
}

pub(crate) fn announce(world: &mut World) {
    for (index, to) in world.resource::<Modules>().resolved() {
        let entry = &mut world.resource_mut::<Modules>().into_inner().entries[index];
        let (module, from) = (entry.handle.clone(), std::mem::replace(&mut entry.announced, to));
        module.set_state(to);
        if from == to {
            continue;
        } else if !from.is_showing() {
            entry.time_on = default();
        }
        let is_unstarted = !entry.has_started || module.may(allowed::STARTUP_AGAIN);
        if to.is_showing() && !from.is_showing() && is_unstarted {
            entry.has_started = true;
            startup::run_for(world, &module);
        }
        if from == Failed {
            world.resource::<Faults>().forget(module.name());
        }
        run_hooks(world, &module, from, to);
        if !to.is_showing() {
            despawn_owned(world, module.name());
        }
        let switched = ModuleSwitched { name: module.name().to_owned(), from, to };
        world.write_message(switched.clone());
        world.trigger(switched);
    }
    world.resource::<Modules>().open_gates();
    world.write_message(KeepAwake);
}

impl Modules {
    pub(crate) fn open_gates(&self) {
        let modals = self
            .entries
            .iter()
            .filter(|entry| entry.handle.module().is_modal && entry.handle.is_running());
        let highest_modal = modals.map(|entry| entry.tuning.priority).max();
        for entry in &self.entries {
            let module = &entry.handle;
            let processes = module.state() == On
                && (!self.is_game_paused() || module.module().ignores_game_pause);
            module.allow(allowed::PROCESSING, processes);
            module.allow(allowed::INPUT, processes && Some(entry.tuning.priority) >= highest_modal);
        }
    }

    fn keep_time(&mut self) {
        let [was_measuring, is_measuring] = self.measuring;
        self.measuring = [is_measuring, false];
        for module in self.iter().filter(|_| was_measuring || is_measuring) {
            module.lap();
            module.allow(allowed::TIMING, is_measuring);
        }
    }
}
