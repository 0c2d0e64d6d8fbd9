//! Has a batch of actors brought into the processor's cache together. In a large world, their
//! brains and rules would otherwise wait for memory several times for each of them.

use std::sync::Arc;

use bevy::{
    ecs::{component::ComponentId, storage::TableId},
    prelude::*,
};
use branches::prefetch_read_data;
use smallvec::SmallVec;

use crate::{
    StateRegistry,
    think::{BATCH, Due},
};

/// With fewer actors than this, there is too little to overlap.
const FEWEST: usize = 8;

#[derive(Resource, Clone, Default)]
pub(crate) struct Prefetch {
    /// Each component that is state, with its size.
    components: Arc<[(ComponentId, usize)]>,
    others: Arc<Vec<fn(&World, &[Entity])>>,
}

/// Has a function called with each batch of actors that are about to decide or to act. It is only
/// for speed: it should ask the processor for what brains and rules will read, and not wait for that.
pub fn add_prefetch(app: &mut App, prefetch: fn(&World, &[Entity])) {
    let mut all = app.add_plugins(crate::RefereePlugin).world_mut().resource_mut::<Prefetch>();
    Arc::make_mut(&mut all.others).push(prefetch);
}

pub(crate) fn install(world: &mut World) {
    let states = world.resource::<StateRegistry>().0.values().filter(|state| !state.is_resource);
    let size = |id| Some((id, world.components().get_info(id)?.layout().size()));
    let sized = states.filter_map(|state| size(state.component));
    world.resource_mut::<Prefetch>().components = sized.filter(|&(_, size)| size > 0).collect();
}

/// Where each column of a table starts, and how far apart its values are. Nothing is read through it.
type Columns = SmallVec<(*const u8, usize), 16>;

pub(crate) fn prefetch(world: &World, batch: &[Due]) {
    if batch.len() < FEWEST {
        return;
    }
    let Prefetch { components, others } = world.resource();
    let actors: SmallVec<_, BATCH> = batch.iter().map(|due| due.actor).collect();
    let mut tables = SmallVec::<(TableId, Columns), 4>::new();
    for actor in actors.iter().filter_map(|&actor| world.get_entity(actor).ok()) {
        let (table, row) = (actor.location().table_id, actor.location().table_row.index());
        let place = tables.iter().position(|known| known.0 == table).unwrap_or_else(|| {
            let column = |&(id, size): &(ComponentId, usize)| {
                let own = actor.get_by_id(id).ok()?.as_ptr();
                Some((own.wrapping_sub(row * size), size))
            };
            tables.push((table, components.iter().filter_map(column).collect()));
            tables.len() - 1
        });
        for &(start, size) in &tables[place].1 {
            let value = start.wrapping_add(row * size);
            prefetch_read_data::<_, 0>(value);
            if size > 16 {
                prefetch_read_data::<_, 0>(value.wrapping_add(size.min(64) - 1));
            }
        }
    }
    others.iter().for_each(|prefetch| prefetch(world, &actors));
}
