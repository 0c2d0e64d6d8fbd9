//! Applies the changes at the start of a frame, and tells everybody.

use std::{any::Any, borrow::Cow, collections::BTreeSet};

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use crate::{
    Faults, Findings,
    ModuleState::{self, Failed, Off, On, Paused},
    Modules, fault,
    handle::allowed,
    priority,
    registry::Request,
    startup,
};

/// The schedule in which queued switches land. It runs ahead of [`First`], so a module is in one
/// state for the whole of a frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch;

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

/// Despawns this entity when the named module goes off or fails.
#[derive(Component, Clone, Debug)]
pub struct OwnedBy(pub Cow<'static, str>);

impl OwnedBy {
    /// Ties an entity to the module of that name.
    pub fn module(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }
}

/// Says that work is unfinished, so a window that only redraws on input should run another frame.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct KeepAwake;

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
        let is_due = [
            !from.is_showing() && to.is_showing(),
            to == Paused,
            from == Paused,
            from.is_showing() && !to.is_showing(),
        ];
        for (hook, _) in [Hook::On, Hook::Pause, Hook::Resume, Hook::Off]
            .into_iter()
            .zip(is_due)
            .filter(|(_, is_due)| *is_due)
        {
            // A module need not have hooks.
            let _ = world.try_run_schedule(OnModule(module.module().name.clone(), hook));
        }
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

fn despawn_owned(world: &mut World, module: &str) {
    let mut owned = world.query::<(Entity, &OwnedBy)>();
    let owned = owned.iter(world).filter(|(_, owner)| owner.0 == module);
    for entity in owned.map(|(entity, _)| entity).collect::<Vec<_>>() {
        // A parent may have taken it along already.
        let _ = world.try_despawn(entity);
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

pub(crate) fn stay_awake(mut awake: MessageWriter<KeepAwake>) {
    awake.write(KeepAwake);
}

pub(crate) fn has_work_ahead(modules: Res<Modules>) -> bool {
    let is_counting = modules
        .entries
        .iter()
        .any(|entry| entry.tuning.timeout.is_some() && entry.handle.may(allowed::PROCESSING));
    is_counting || !modules.requests.is_empty() || modules.game_paused[0] != modules.game_paused[1]
}
