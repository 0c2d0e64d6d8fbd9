//! Catches, in debug builds, the writes to game state that no signature shows.

#![expect(unsafe_code, reason = "`System` can only be implemented with an unsafe method")]

use std::any::TypeId;

use bevy::{
    ecs::{
        change_detection::{CheckChangeTicks, Tick},
        entity_disabling::Disabled,
        query::QueryFilter,
        schedule::{InternedScheduleLabel, SystemWithAccess},
        system::{RunSystemError, SystemAccess, SystemStateFlags},
        world::{DeferredWorld, unsafe_world_cell::UnsafeWorldCell},
    },
    prelude::*,
};
use troupe_modules::{Findings, Modules};

use crate::{Node, Phase, short_name, signature::is_engine};

/// Counts the holders of one piece of state, and says whether any has changed since a tick.
type Probe = Box<dyn FnMut(&mut World, Option<Tick>) -> (usize, bool) + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct Watch {
    probes: Vec<(String, Probe)>,
    sanctions: u64,
}

impl Watch {
    pub(crate) fn add<T: Component, F: QueryFilter + 'static>(&mut self) {
        let mut query = None;
        let probe = move |world: &mut World, since: Option<Tick>| {
            let query =
                query.get_or_insert_with(|| world.query_filtered::<Ref<T>, (F, Allow<Disabled>)>());
            let now = world.change_tick();
            let changed = since.is_some_and(|since| {
                query.iter(world).any(|value| value.last_changed().is_newer_than(since, now))
            });
            (query.query(world).count(), changed)
        };
        self.probes.push((short_name(std::any::type_name::<T>()), Box::new(probe)));
    }
}

/// Says that the running system changes game state by right, as a step or a restore does.
pub fn sanction_writes(world: &mut World) {
    if cfg!(debug_assertions) {
        world.resource_mut::<Watch>().sanctions += 1;
    }
}

/// Wraps the game's systems that have `Commands` or the whole `World`.
pub(crate) fn wrap_opaque_systems(world: &World, schedule: &mut Schedule) {
    let label = schedule.label();
    let systems = &mut schedule.graph_mut().systems;
    let suspects: Vec<_> = systems
        .iter()
        .filter(|(_, system, _)| system.system_type() != TypeId::of::<ApplyDeferred>())
        .filter(|(_, system, _)| !is_engine(&system.name()))
        .map(|(key, ..)| key)
        .collect();
    for key in suspects {
        let Some(slot) = systems.get_mut(key) else { continue };
        let module = world.resource::<Modules>().owner(label, key);
        let culprit = Node::new(&slot.name(), module, Phase::Output).describe();
        let inner = std::mem::replace(slot, SystemWithAccess::new(Box::new(ApplyDeferred)));
        *slot =
            SystemWithAccess::new(Box::new(Watched { inner, is_exclusive: false, culprit, label }));
    }
}

struct Watched {
    inner: SystemWithAccess,
    is_exclusive: bool,
    culprit: String,
    label: InternedScheduleLabel,
}

impl Watched {
    fn observe<R>(
        &mut self,
        world: &mut World,
        run: impl FnOnce(&mut SystemWithAccess, &mut World) -> R,
    ) -> R {
        let sanctions = world.resource::<Watch>().sanctions;
        let before = probe(world, None);
        let since = world.increment_change_tick();
        let result = run(&mut self.inner, world);
        if world.resource::<Watch>().sanctions != sanctions {
            return result;
        }
        let after = probe(world, Some(since));
        let names = world.resource::<Watch>().probes.iter().map(|(name, _)| name);
        let changed: Vec<_> = names
            .zip(before.iter().zip(&after))
            .filter(|(_, (before, after))| before != after)
            .map(|(name, _)| format!("`{name}`"))
            .collect();
        if !changed.is_empty() {
            let means = if self.is_exclusive { "the `World`" } else { "`Commands`" };
            world.resource::<Findings>().error(
                format!(
                    "{} changed the game state {} through {means} in `{:?}`, outside any step",
                    self.culprit,
                    changed.join(", "),
                    self.label
                ),
                "Only a step may change game state. Submit an action through `Seats`, or move the \
                 system to `Step` or `Start`.",
            );
        }
        result
    }
}

fn probe(world: &mut World, since: Option<Tick>) -> Vec<(usize, bool)> {
    let mut probes = std::mem::take(&mut world.resource_mut::<Watch>().probes);
    let results = probes.iter_mut().map(|(_, probe)| probe(world, since)).collect();
    world.resource_mut::<Watch>().probes = probes;
    results
}

impl System for Watched {
    type In = ();
    type Out = ();

    unsafe fn run_unsafe(&mut self, (): (), world: UnsafeWorldCell) -> Result<(), RunSystemError> {
        if self.is_exclusive {
            // SAFETY: we report the inner system's access, so an exclusive one has the whole world.
            let world = unsafe { world.world_mut() };
            self.observe(world, |inner, world| inner.run_without_applying_deferred((), world))
        } else {
            // SAFETY: `initialize` declared the inner system's access as ours.
            unsafe { self.inner.run_unsafe((), world) }
        }
    }

    fn apply_deferred(&mut self, world: &mut World) {
        if self.inner.has_deferred() {
            self.observe(world, SystemWithAccess::apply_deferred);
        } else {
            self.inner.apply_deferred(world);
        }
    }

    fn initialize(&mut self, world: &mut World) -> SystemAccess {
        let access = self.inner.initialize(world);
        self.is_exclusive = access.is_exclusive();
        access
    }

    troupe_modules::forward_to_inner!();
}
