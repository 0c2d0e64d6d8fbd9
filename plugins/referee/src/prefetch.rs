//! Has a batch of actors brought into the processor's cache together. In a large world, their
//! rules would otherwise wait for memory several times for each of them.

use std::sync::Arc;

use bevy::{ecs::component::ComponentId, prelude::*};
use branches::prefetch_read_data;
use smallvec::SmallVec;

use crate::think::Due;

/// How many actors are asked for at a time.
pub(crate) const BATCH: usize = 32;

#[derive(Resource, Clone, Default)]
pub(crate) struct Prefetch {
    pub(crate) components: Arc<Vec<ComponentId>>,
    others: Arc<Vec<fn(&World, &[EntityRef])>>,
}

/// Has a function called with each batch of actors whose actions are about to be applied. It is
/// only for speed: it should ask the processor for what the rules will read, and not wait for that.
pub fn add_prefetch(app: &mut App, prefetch: fn(&World, &[EntityRef])) {
    let mut all = app.add_plugins(crate::RefereePlugin).world_mut().resource_mut::<Prefetch>();
    Arc::make_mut(&mut all.others).push(prefetch);
}

pub(crate) fn prefetch(world: &World, batch: &[Due]) {
    let Prefetch { components, others } = world.resource();
    let actors: SmallVec<_, BATCH> =
        batch.iter().filter_map(|due| world.get_entity(due.actor).ok()).collect();
    for actor in &actors {
        for value in components.iter().filter_map(|&id| actor.get_by_id(id).ok()) {
            prefetch_value(value.as_ptr());
        }
    }
    others.iter().for_each(|prefetch| prefetch(world, &actors));
}

/// Asks for a value's first 64 bytes, which may lie in two lines of the cache.
#[inline]
pub(crate) fn prefetch_value<T>(value: *const T) {
    prefetch_read_data::<_, 0>(value);
    prefetch_read_data::<_, 0>(value.wrapping_byte_add(63));
}
