use std::fmt;

use bevy::{
    ecs::{entity::EntityHash, lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashMap,
    prelude::*,
};
use serde::{Deserialize, Serialize};
use troupe_flow::{FlowGraph, Writers};

use crate::RefereeRefusal;

/// An entity's name in game state. Unlike `Entity`, it is the same in every run of a seed and
/// after a restore, and it is never used twice.
///
/// An entity gets one as soon as it has any registered component. Sort by it wherever order matters.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
)]
#[component(on_add = assign, on_insert = index, on_discard = unindex, clone_behavior = Ignore)]
pub struct Id(pub(crate) u64);

impl From<Id> for u64 {
    fn from(id: Id) -> Self {
        id.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Finds the entity that has an [`Id`].
#[derive(Resource, Default)]
pub struct Ids {
    pub(crate) last: u64,
    /// This hasher keeps neighbouring ids together in memory.
    pub(crate) entities: HashMap<Id, Entity, EntityHash>,
}

impl Ids {
    /// The entity, unless it has been despawned.
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// The same for a rule, which can pass the error on with `?`.
    pub fn get(&self, id: Id) -> Result<Entity, RefereeRefusal> {
        self.entity(id).ok_or(RefereeRefusal::Gone)
    }

    /// A new id to spawn an entity with, for when other state has to name it at once.
    pub fn reserve(&mut self) -> Id {
        self.last += 1;
        Id(self.last)
    }

    /// How many entities the game has.
    pub fn count(&self) -> usize {
        self.entities.len()
    }
}

pub(crate) fn guard(app: &mut App) {
    FlowGraph::guard_resource::<Ids>(app, Writers::Any);
    FlowGraph::guard_component::<Id, Id>(app, Writers::One);
}

/// Add hooks run ahead of all insert hooks, so other components' indexes see the real id.
fn assign(mut world: DeferredWorld, context: HookContext) {
    if world.get::<Id>(context.entity) == Some(&Id::default()) {
        let fresh = world.resource_mut::<Ids>().reserve();
        if let Some(mut id) = world.get_mut::<Id>(context.entity) {
            *id = fresh;
        }
    }
}

fn index(mut world: DeferredWorld, context: HookContext) {
    if let Some(&id) = world.get::<Id>(context.entity) {
        world.resource_mut::<Ids>().entities.insert(id, context.entity);
    }
}

fn unindex(mut world: DeferredWorld, context: HookContext) {
    if let Some(&id) = world.get::<Id>(context.entity) {
        world.resource_mut::<Ids>().entities.remove(&id);
    }
}
