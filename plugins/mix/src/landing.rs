//! The one moment at which the mix changes.

use std::collections::BTreeMap;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use serde::{Deserialize, Serialize};
use troupe_modules::Findings;
use troupe_referee::{GameEvent, Id, Ids, Progress, StoredState};

use crate::{
    Elapsed, LifetimeClock,
    finaliser::Finalisers,
    transaction::{Addition, DelayedTransaction},
};

pub(crate) enum Arrival {
    Fresh(Box<dyn Addition>),
    /// From a delayed transaction, with whether that clears the mix itself.
    Stored(Vec<StoredState>, bool),
}

/// All of this cycle's transactions. It is empty between steps.
#[derive(Resource, Default)]
pub(crate) struct Pending {
    pub(crate) arrivals: Vec<Arrival>,
    pub(crate) removals: Vec<Id>,
    pub(crate) clears: bool,
}

impl Pending {
    pub(crate) fn append(&mut self, mut other: Self) {
        self.arrivals.append(&mut other.arrivals);
        self.removals.append(&mut other.removals);
        self.clears |= other.clears;
    }
}

/// The step in which the mix was last cleared.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct LastClear(u64);

pub(crate) fn take_due_transactions(
    mut due: MessageReader<DelayedTransaction>,
    last_clear: Res<LastClear>,
    mut pending: ResMut<Pending>,
) {
    for delayed in due.read().filter(|delayed| delayed.since >= last_clear.0) {
        let DelayedTransaction { additions, removals, clears, .. } = delayed.clone();
        let arrivals = additions.into_iter().map(|parts| Arrival::Stored(parts, clears)).collect();
        pending.append(Pending { arrivals, removals, clears });
    }
}

pub(crate) fn forget_abandoned(world: &mut World, event: GameEvent) {
    if let GameEvent::Abandoned | GameEvent::Restored = event {
        *world.resource_mut() = Pending::default();
    }
}

/// The checks before the first frame do not see every schedule.
pub(crate) fn refuse_strays(mut pending: ResMut<Pending>, findings: Res<Findings>) {
    let Pending { arrivals, removals, clears } = std::mem::take(&mut *pending);
    if clears || !arrivals.is_empty() || !removals.is_empty() {
        findings.error(
            "the mix was changed outside a step, as in `Startup`",
            "Add a game's first objects in `Start`, and all others in `Step`.",
        );
    }
}

pub(crate) fn land_first_objects(world: &mut World) {
    if !world.resource::<Pending>().clears {
        world.spawn(LifetimeClock);
    }
    land_transactions(world);
}

pub(crate) fn land_transactions(world: &mut World) {
    let mut removed = BTreeMap::new();
    // This ends, since finalisers can only remove what was there before.
    while !world.resource::<Pending>().removals.is_empty() {
        let mut removals = std::mem::take(&mut world.resource_mut::<Pending>().removals);
        removals.sort_unstable();
        world.resource_scope(|world, mut finalisers: Mut<Finalisers>| {
            for id in removals {
                if let Some(entity) = world.resource::<Ids>().entity(id)
                    && removed.insert(id, entity).is_none()
                {
                    finalisers.run(world, id, entity);
                }
            }
        });
    }
    let Pending { arrivals, clears, .. } = std::mem::take(&mut *world.resource_mut());
    if clears {
        let mut all = world.query_filtered::<(&Id, Entity), (With<Elapsed>, Allow<Disabled>)>();
        removed.extend(all.iter(world).map(|(&id, entity)| (id, entity)));
        world.resource_mut::<LastClear>().0 = world.resource::<Progress>().steps;
    }
    for entity in removed.into_values() {
        // A parent may have taken it along already.
        let _ = world.try_despawn(entity);
    }
    if clears {
        world.spawn(LifetimeClock);
    }
    for arrival in arrivals {
        match arrival {
            Arrival::Fresh(object) => object.spawn(world),
            Arrival::Stored(_, false) if clears => {}
            Arrival::Stored(parts, _) => spawn_stored(world, &parts),
        }
    }
}

fn spawn_stored(world: &mut World, parts: &[StoredState]) {
    let mut object = world.spawn_empty();
    // The kind goes last, so that its observers find the rest.
    if let Some(error) = parts.iter().rev().find_map(|part| part.insert_into(&mut object).err()) {
        object.despawn();
        world.resource::<Findings>().error(
            format!("an object of a delayed transaction cannot be read back: {error}"),
            "Keep that type readable, with `#[serde(default)]` on new fields.",
        );
    }
}
