//! Runs each module's start-up systems once, when it first comes on.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, NodeId, ScheduleLabel},
    prelude::*,
};

use crate::{
    Faults, Module, ModuleHandle, Modules,
    capture::{Capture, gate},
    guard::guard,
    handle::allowed,
    tie::Ties,
};

/// Runs ahead of `PreStartup`.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BeforeStartup;

/// Stands for all the start-up systems that are in no module, so that those do not run again.
#[derive(Resource)]
struct Outsiders(ModuleHandle);

pub(crate) fn schedules() -> [InternedScheduleLabel; 3] {
    [PreStartup.intern(), Startup.intern(), PostStartup.intern()]
}

/// Settles who starts on, with no hook run yet, and lets only their start-up systems through.
pub(crate) fn prepare(world: &mut World) {
    let tied: Vec<_> = world.resource::<Ties>().modules().collect();
    let modules = world.resource_mut::<Modules>().into_inner();
    for index in 0..modules.entries.len() {
        let Module { ref name, initial, .. } = *modules.entries[index].handle.module();
        if initial.is_showing() && !tied.contains(&&**name) {
            modules.want(index, initial);
        }
    }
    std::mem::take(&mut modules.requests).into_iter().for_each(|request| modules.grant(request));
    settle(modules);

    let outsiders = ModuleHandle::new(Module::new("the app"));
    outsiders.allow(allowed::STARTUP, true);
    let (contained, faults) =
        (world.resource::<Capture>().contained.clone(), world.resource::<Faults>().clone());
    for label in schedules().into_iter().chain(contained.iter().copied()) {
        // The app need not have all of these.
        let _ = world.try_schedule_scope(label, |world, schedule| {
            let (graph, owners) = (schedule.graph_mut(), &world.resource::<Modules>().owners);
            let keys = graph.systems.iter().map(|(key, ..)| key);
            for key in keys.filter(|&key| !owners.contains_key(&(label, key))).collect::<Vec<_>>() {
                if contained.contains(&label) {
                    guard(graph, key, label, None, &faults);
                } else {
                    gate(graph, NodeId::System(key), label, &outsiders, None);
                }
            }
        });
    }
    world.insert_resource(Outsiders(outsiders));
}

pub(crate) fn settle(modules: &mut Modules) {
    for (index, state) in modules.resolved() {
        let entry = &mut modules.entries[index];
        entry.has_started = state.is_showing();
        entry.handle.set_state(state);
        entry.handle.allow(allowed::STARTUP, entry.has_started);
    }
    modules.open_gates();
}

pub(crate) fn finish(world: &mut World) {
    let outsiders = world.remove_resource::<Outsiders>();
    let all =
        world.resource::<Modules>().iter().chain(outsiders.iter().map(|outsiders| &outsiders.0));
    all.for_each(|module| module.allow(allowed::STARTUP, false));
}

pub(crate) fn run_for(world: &mut World, module: &ModuleHandle) {
    module.allow(allowed::STARTUP_AGAIN, false);
    module.allow(allowed::STARTUP, true);
    schedules().into_iter().for_each(|label| _ = world.try_run_schedule(label));
    module.allow(allowed::STARTUP, false);
}
