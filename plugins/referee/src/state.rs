//! The list of state types, and how each is copied out of the world and back.

use std::{any::TypeId, collections::BTreeMap, vec::IntoIter};

use bevy::{
    ecs::{entity_disabling::Disabled, resource::IS_RESOURCE},
    prelude::*,
};
use serde::{Serialize, de::DeserializeOwned};
use troupe_flow::{FlowGraph, Writers};
use troupe_modules::{Findings, short_name};

use crate::{
    Id, Ids,
    codec::{self, CodecError},
    table::{self, Table},
};

/// A component or resource that can be game state. Any that has serde's two derives is one.
///
/// Equal values must serialise to equal bytes, so hold a `BTreeMap` and never a `HashMap`.
pub trait GameState: Component + Serialize + DeserializeOwned {}

impl<T: Component + Serialize + DeserializeOwned> GameState for T {}

/// One type's values from a snapshot, on their way into the world.
pub(crate) trait Decoded {
    /// Inserts what is left for these entities, which are the first of all in the order of ids.
    fn insert(&mut self, world: &mut World, entities: &[Entity]);
    /// Takes the type off whatever holds it and should not.
    fn prune(&self, world: &mut World);
}

#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub(crate) type_id: TypeId,
    type_name: &'static str,
    /// Gives no bytes if the world holds no value.
    pub(crate) encode: fn(&World) -> Result<Vec<u8>, CodecError>,
    /// Also takes the ids of all entities.
    pub(crate) decode: fn(&[u8], &[Id]) -> Result<Box<dyn Decoded>, CodecError>,
    pub(crate) insert_one: fn(&mut EntityWorldMut, &[u8]) -> Result<(), CodecError>,
    pub(crate) is_resource: bool,
    pub(crate) component: bevy::ecs::component::ComponentId,
    #[cfg(feature = "inspect")]
    pub(crate) scribe: crate::inspect::Scribe,
}

/// The types that are registered as game state.
#[derive(Resource, Default)]
pub struct StateRegistry(pub(crate) BTreeMap<&'static str, StateType>);

pub(crate) fn register<T: GameState>(app: &mut App, name: &'static str, writers: Writers) {
    let world = app.world_mut();
    let type_name = std::any::type_name::<T>();
    let is_clash = |&(&other, state): &(&&str, &StateType)| {
        other == name || state.type_id == TypeId::of::<T>()
    };
    if let Some((&other, state)) = world.resource::<StateRegistry>().0.iter().find(is_clash) {
        if (other, state.type_id) != (name, TypeId::of::<T>()) {
            world.resource::<Findings>().error(
                format!(
                    "the state `{}` is registered as {other:?}, and `{}` as {name:?}",
                    short_name(state.type_name),
                    short_name(type_name)
                ),
                "Give each type of state exactly one name of its own.",
            );
        }
        return;
    }

    let id = world.register_component::<T>();
    let required = world.get_required_components_by_id(id);
    let is_resource = required.is_some_and(|all| all.iter_ids().any(|id| id == IS_RESOURCE));
    let needs_id =
        required.is_none_or(|all| !all.iter_ids().any(|id| Some(id) == world.component_id::<Id>()));
    if !is_resource && needs_id && world.try_register_required_components::<T, Id>().is_err() {
        world.resource::<Findings>().error(
            format!("`{}` was spawned before it was registered as state", short_name(type_name)),
            "Spawn game entities in the `Start` schedule.",
        );
    }
    let state = StateType {
        type_id: TypeId::of::<T>(),
        type_name,
        is_resource,
        component: id,
        #[cfg(feature = "inspect")]
        scribe: crate::inspect::Scribe::of::<T>(),
        insert_one: |entity, bytes| codec::decode::<T>(bytes).map(|value| _ = entity.insert(value)),
        encode: if is_resource { encode_resource::<T> } else { encode_rows::<T> },
        decode: if is_resource { decode_resource::<T> } else { decode_rows::<T> },
    };
    world.resource_mut::<StateRegistry>().0.insert(name, state);
    if is_resource {
        FlowGraph::guard_resource::<T>(app, writers);
    } else {
        FlowGraph::guard_component::<T, Id>(app, writers);
    }
}

fn resource_entity<T: GameState>(world: &World) -> Option<Entity> {
    world.resource_entities().get(world.component_id::<T>()?)
}

fn encode_resource<T: GameState>(world: &World) -> Result<Vec<u8>, CodecError> {
    let value = resource_entity::<T>(world).and_then(|entity| world.get::<T>(entity));
    table::encode(std::iter::empty(), value.into_iter())
}

fn decode_resource<T: GameState>(bytes: &[u8], _: &[Id]) -> Result<Box<dyn Decoded>, CodecError> {
    let Table { ids, mut values } = Table::<T>::decode(bytes)?;
    if !ids.is_empty() || values.len() != usize::from(!bytes.is_empty()) {
        return Err(CodecError::new("it was a component, and is now a resource"));
    }
    Ok(Box::new(Lone { is_held: !values.is_empty(), value: values.pop() }))
}

struct Lone<T> {
    value: Option<T>,
    is_held: bool,
}

impl<T: GameState> Decoded for Lone<T> {
    fn insert(&mut self, world: &mut World, _: &[Entity]) {
        match (self.value.take(), resource_entity::<T>(world)) {
            (Some(value), Some(entity)) => _ = world.entity_mut(entity).insert(value),
            (Some(value), None) => _ = world.spawn(value),
            (None, _) => {}
        }
    }

    fn prune(&self, world: &mut World) {
        if let Some(entity) = resource_entity::<T>(world).filter(|_| !self.is_held) {
            world.entity_mut(entity).remove::<T>();
        }
    }
}

fn encode_rows<T: GameState>(world: &World) -> Result<Vec<u8>, CodecError> {
    let Some(mut query) = world.try_query_filtered::<(&Id, &T), Allow<Disabled>>() else {
        return Ok(Vec::new());
    };
    let query = query.query(world);
    let (count, last) = (query.count(), world.resource::<Ids>().last as usize);
    let mut rows = Vec::with_capacity(count);
    // Where most ids are in use, giving each a slot is quicker than sorting.
    if last <= 2 * count {
        let mut slots = vec![None; last + 1];
        query.iter().for_each(|(id, value)| match slots.get_mut(id.0 as usize) {
            Some(slot) => *slot = Some(value),
            None => rows.push((*id, value)),
        });
        rows.extend((0..).zip(slots).filter_map(|(id, slot)| Some((Id(id), slot?))));
    } else {
        query.iter().for_each(|(&id, value)| rows.push((id, value)));
    }
    // Each archetype is mostly in order already, which this sort makes use of.
    if !rows.is_sorted_by_key(|&(id, _)| id) {
        rows.sort_by_key(|&(id, _)| id);
    }
    table::encode(rows.iter().map(|&(id, _)| id), rows.iter().map(|&(_, value)| value))
}

fn decode_rows<T: GameState>(
    bytes: &[u8],
    entities: &[Id],
) -> Result<Box<dyn Decoded>, CodecError> {
    let Table { ids, values } = Table::<T>::decode(bytes)?;
    if ids.len() != values.len() {
        return Err(CodecError::new("it was a resource, and is now a component"));
    }
    let mut all = entities.iter().enumerate();
    let places = ids.iter().map(|id| all.find(|(_, other)| *other == id).map(|(place, _)| place));
    let places: Vec<_> = places.collect::<Option<_>>().ok_or_else(CodecError::damaged)?;
    Ok(Box::new(Rows { ids, places: places.into_iter(), values: values.into_iter() }))
}

struct Rows<T> {
    ids: Vec<Id>,
    /// Where each holder is among all entities.
    places: IntoIter<usize>,
    values: IntoIter<T>,
}

impl<T: GameState> Decoded for Rows<T> {
    fn insert(&mut self, world: &mut World, entities: &[Entity]) {
        let count = self.places.as_slice().partition_point(|&place| place < entities.len());
        let holders = self.places.by_ref().take(count).map(|place| entities[place]);
        // It fails only for entities that an observer has despawned meanwhile.
        let _ = world.try_insert_batch(holders.zip(self.values.by_ref()));
        world.flush();
    }

    fn prune(&self, world: &mut World) {
        let mut query = world.query_filtered::<(Entity, &Id), (With<T>, Allow<Disabled>)>();
        if query.query(world).count() == self.ids.len() {
            return;
        }
        let strays = query.iter(world).filter(|(_, id)| self.ids.binary_search(id).is_err());
        for entity in strays.map(|(entity, _)| entity).collect::<Vec<_>>() {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<T>();
            }
        }
    }
}
