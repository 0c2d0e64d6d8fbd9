//! The list of state types, and how each is copied out of the world and back.

use std::{any::TypeId, collections::BTreeMap};

use bevy::{
    ecs::{entity_disabling::Disabled, resource::IS_RESOURCE},
    prelude::*,
};
use serde::{Serialize, de::DeserializeOwned};
use troupe_flow::{FlowGraph, Writers};
use troupe_modules::{Findings, short_name};

use crate::{
    Id,
    codec::CodecError,
    table::{self, Table},
};

/// A component or resource that can be game state. Any that has serde's two derives is one.
///
/// Equal values must serialise to equal bytes, so hold a `BTreeMap` and never a `HashMap`.
pub trait GameState: Component + Serialize + DeserializeOwned {}

impl<T: Component + Serialize + DeserializeOwned> GameState for T {}

/// Puts decoded values into the world, given the entity of each id, and returns what takes the type off all other entities.
pub(crate) type Insert = Box<dyn FnOnce(&mut World, &[Entity]) -> Prune>;
pub(crate) type Prune = Box<dyn FnOnce(&mut World)>;

#[derive(Clone, Copy)]
pub(crate) struct StateType {
    type_id: TypeId,
    type_name: &'static str,
    /// Gives no bytes if the world holds no value.
    pub(crate) encode: fn(&World) -> Result<Vec<u8>, CodecError>,
    /// Also takes the ids of all entities.
    pub(crate) decode: fn(&[u8], &[Id]) -> Result<Insert, CodecError>,
    pub(crate) is_resource: bool,
}

#[derive(Resource, Default, Deref)]
pub(crate) struct Registry(BTreeMap<&'static str, StateType>);

pub(crate) fn register<T: GameState>(app: &mut App, name: &'static str, writers: Writers) {
    let world = app.world_mut();
    let type_name = std::any::type_name::<T>();
    let is_clash = |&(&other, state): &(&&str, &StateType)| {
        other == name || state.type_id == TypeId::of::<T>()
    };
    if let Some((&other, state)) = world.resource::<Registry>().iter().find(is_clash) {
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
        encode: if is_resource { encode_resource::<T> } else { encode_rows::<T> },
        decode: if is_resource { decode_resource::<T> } else { decode_rows::<T> },
    };
    world.resource_mut::<Registry>().0.insert(name, state);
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

fn decode_resource<T: GameState>(bytes: &[u8], _: &[Id]) -> Result<Insert, CodecError> {
    let Table { ids, mut values } = Table::<T>::decode(bytes)?;
    if !ids.is_empty() || values.len() != usize::from(!bytes.is_empty()) {
        return Err(CodecError::new("it was a component, and is now a resource"));
    }
    Ok(Box::new(move |world, _| {
        match (values.pop(), resource_entity::<T>(world)) {
            (Some(value), Some(entity)) => _ = world.entity_mut(entity).insert(value),
            (Some(value), None) => _ = world.spawn(value),
            (None, Some(entity)) => _ = world.entity_mut(entity).remove::<T>(),
            (None, None) => {}
        }
        Box::new(|_| {})
    }))
}

fn encode_rows<T: GameState>(world: &World) -> Result<Vec<u8>, CodecError> {
    let Some(mut query) = world.try_query_filtered::<(&Id, &T), Allow<Disabled>>() else {
        return Ok(Vec::new());
    };
    let query = query.query(world);
    let mut rows = Vec::with_capacity(query.count());
    query.iter().for_each(|(&id, value)| rows.push((id, value)));
    // Each archetype is mostly in order already, which this sort makes use of.
    if !rows.is_sorted_by_key(|&(id, _)| id) {
        rows.sort_by_key(|&(id, _)| id);
    }
    table::encode(rows.iter().map(|&(id, _)| id), rows.iter().map(|&(_, value)| value))
}

fn decode_rows<T: GameState>(bytes: &[u8], entities: &[Id]) -> Result<Insert, CodecError> {
    let Table { ids, values } = Table::<T>::decode(bytes)?;
    if ids.len() != values.len() {
        return Err(CodecError::new("it was a resource, and is now a component"));
    }
    let mut all = entities.iter().enumerate();
    let places = ids.iter().map(|id| all.find(|(_, other)| *other == id).map(|(place, _)| place));
    let places: Vec<_> = places.collect::<Option<_>>().ok_or_else(CodecError::damaged)?;
    Ok(Box::new(move |world, entities| {
        // It fails only for entities that an observer has despawned meanwhile.
        let _ = world.try_insert_batch(places.into_iter().map(|place| entities[place]).zip(values));
        world.flush();
        Box::new(move |world| {
            let mut query = world.query_filtered::<(Entity, &Id), (With<T>, Allow<Disabled>)>();
            if query.query(world).count() == ids.len() {
                return;
            }
            let strays = query.iter(world).filter(|(_, id)| ids.binary_search(id).is_err());
            for entity in strays.map(|(entity, _)| entity).collect::<Vec<_>>() {
                if let Ok(mut entity) = world.get_entity_mut(entity) {
                    entity.remove::<T>();
                }
            }
        })
    }))
}
