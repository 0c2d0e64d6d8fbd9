//! Has a few actors brought into the processor's cache together. In a large world, their brains
//! and rules would otherwise wait for memory several times for each of them.

use bevy::{
    ecs::{archetype::Archetype, component::StorageType},
    prelude::*,
};
use branches::prefetch_read_data;
use smallvec::SmallVec;

use crate::{StateRegistry, brain::HasBrain, think::Due};

/// So many actors are asked for at a time. With fewer, there is too little to overlap.
pub(crate) const HANDFUL: usize = 32;
/// So many rows of a table are asked for together, since they share cache lines.
const ROWS: usize = 4;
const LINE: usize = 64;

/// An address in a column's first rows, and how far apart the column's values are. Nothing is read
/// through it, so it does no harm if the table has moved.
type Spot = (usize, usize);

#[derive(Resource, Default)]
pub(crate) struct Prefetch {
    /// By table: a spot for each cache line of state in its first [`ROWS`] rows.
    tables: Vec<Vec<Spot>>,
    others: Vec<fn(&World, &[Entity])>,
}

/// Has a function called with each few actors that are about to decide or to act. It is only for
/// speed: it should ask the processor for what brains and rules will read, and not wait for that.
pub fn add_prefetch(app: &mut App, prefetch: fn(&World, &[Entity])) {
    let world = app.add_plugins(crate::RefereePlugin).world_mut();
    world.resource_mut::<Prefetch>().others.push(prefetch);
}

/// Finds where the state of those with a brain is kept, if enough of them are due.
pub(crate) fn survey(world: &mut World, due: &[Due]) {
    let brain = world.component_id::<HasBrain>().filter(|_| due.len() >= HANDFUL);
    let Some(brain) = brain else { return };
    let mut tables = vec![Vec::new(); world.storages().tables.len()];
    let is_peopled = |archetype: &&Archetype| archetype.contains(brain) && !archetype.is_empty();
    for archetype in world.archetypes().iter().filter(is_peopled) {
        tables[archetype.table_id().as_usize()] = spots(world, archetype);
    }
    world.resource_mut::<Prefetch>().tables = tables;
}

fn spots(world: &World, archetype: &Archetype) -> Vec<Spot> {
    let first = &archetype.entities()[0];
    let (actor, row) = (world.entity(first.id()), first.table_row().index());
    let column = |id| {
        archetype.get_storage_type(id).filter(|&storage| storage == StorageType::Table)?;
        let size = world.components().get_info(id)?.layout().size();
        let start = actor.get_by_id(id).ok()?.as_ptr().addr() - row * size;
        // Of a large value, only the beginning is asked for.
        let lines = (ROWS * size.min(LINE)).div_ceil(LINE);
        Some((0..lines).map(move |line| (start + line * size.max(LINE), size)))
    };
    let states = world.resource::<StateRegistry>().0.values();
    states.filter_map(|state| column(state.component)).flatten().collect()
}

pub(crate) fn prefetch(world: &World, due: &[Due]) {
    if due.len() < HANDFUL {
        return;
    }
    for next in due.iter().map(|due| std::ptr::from_ref(due).wrapping_add(HANDFUL)) {
        prefetch_read_data::<_, 0>(next);
        prefetch_read_data::<_, 0>(next.wrapping_byte_add(LINE));
    }
    let Prefetch { tables, others } = world.resource();
    let actors: SmallVec<_, HANDFUL> = due.iter().map(|due| due.actor).collect();
    let mut last_rows = [usize::MAX; 16];
    for location in actors.iter().filter_map(|&actor| world.entities().get_spawned(actor).ok()) {
        let (table, row) = (location.table_id.as_usize(), location.table_row.index() / ROWS * ROWS);
        if std::mem::replace(&mut last_rows[table % last_rows.len()], row) != row {
            for &(start, size) in tables.get(table).map_or_default(Vec::as_slice) {
                prefetch_read_data::<u8, 0>(std::ptr::without_provenance(start + row * size));
            }
        }
    }
    others.iter().for_each(|prefetch| prefetch(world, &actors));
}
