use std::borrow::Cow;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use crate::{ModuleState, Modules};

/// The schedule in which queued switches land. It runs ahead of [`First`], so a module is in one
/// state for the whole of a frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch;

/// A module has changed state. This is both written as a message and triggered for observers;
/// a module's own observers hear of it being switched off, when its systems no longer can.
#[derive(Message, Event, Clone, Debug, PartialEq, Eq)]
pub struct ModuleSwitched {
    /// The module's name.
    pub name: String,
    /// Its state until now.
    pub from: ModuleState,
    /// Its state from now on.
    pub to: ModuleState,
}

/// Despawns this entity when the named module is switched off.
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
    let mut modules = world.resource_mut::<Modules>();
    if modules.requests.is_empty() {
        return;
    }
    let requests = std::mem::take(&mut modules.requests);
    apply(world, requests);
}

/// Switches modules at once, and passes over names that the app does not have. This is for
/// repeating what a game did before; everything else should use [`Modules::switch`].
pub fn switch_now<'a>(world: &mut World, states: impl IntoIterator<Item = (&'a str, ModuleState)>) {
    let modules = &world.resource::<Modules>().all;
    let request =
        |(name, state)| Some((modules.iter().position(|module| module.name() == name)?, state));
    let requests: Vec<_> = states.into_iter().filter_map(request).collect();
    if requests.iter().any(|&(index, state)| modules[index].state() != state) {
        apply(world, requests);
    }
}

fn apply(world: &mut World, requests: Vec<(usize, ModuleState)>) {
    let modules = world.resource::<Modules>();
    let mut wanted: Vec<_> = modules.iter().map(|m| (m.clone(), m.state())).collect();
    for (index, state) in requests {
        if state != ModuleState::Off {
            let family = modules.all[index].family();
            for (_, rival) in wanted.iter_mut().filter(|(m, _)| m.family() == family) {
                *rival = ModuleState::Off;
            }
        }
        wanted[index].1 = state;
    }
    wanted.retain(|(module, state)| module.state() != *state);
    // Off before on, so that two alternatives never overlap.
    wanted.sort_by_key(|&(_, state)| state as u8);

    for (module, to) in wanted {
        let switched = ModuleSwitched { name: module.name().to_owned(), from: module.state(), to };
        module.set_state(to);
        if to == ModuleState::Off {
            despawn_owned(world, module.name());
        }
        world.write_message(switched.clone());
        world.trigger(switched);
    }
    world.write_message(KeepAwake);
}

fn despawn_owned(world: &mut World, module: &str) {
    let mut owned = world.query::<(Entity, &OwnedBy)>();
    let owned = owned.iter(world).filter(|(_, owner)| owner.0 == module);
    for entity in owned.map(|(entity, _)| entity).collect::<Vec<_>>() {
        // A parent may have taken it along already.
        let _ = world.try_despawn(entity);
    }
}

pub(crate) fn stay_awake_for_switches(modules: Res<Modules>, mut awake: MessageWriter<KeepAwake>) {
    if !modules.requests.is_empty() {
        awake.write(KeepAwake);
    }
}
