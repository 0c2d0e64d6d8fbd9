//! The kinds of object, and a view of all objects of one.

use std::any::TypeId;

use bevy::{
    ecs::{component::ComponentId, system::SystemParam},
    prelude::*,
};
use troupe_modules::short_name;
use troupe_referee::{GameState, Id, RefereeAppExt};

use crate::Elapsed;

/// A type that is, or is taken for, a kind of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KindOf {
    id: TypeId,
    path: &'static str,
}

impl KindOf {
    pub(crate) fn of<K: 'static>() -> Self {
        Self { id: TypeId::of::<K>(), path: std::any::type_name::<K>() }
    }

    pub(crate) fn name(self) -> String {
        short_name(self.path)
    }
}

#[derive(Resource, Default)]
pub(crate) struct Kinds {
    added: Vec<(KindOf, ComponentId)>,
    /// What signatures and finalisers name as kinds.
    pub(crate) mentioned: Vec<KindOf>,
}

impl Kinds {
    pub(crate) fn contains(&self, kind: KindOf) -> bool {
        self.added.iter().any(|(added, _)| added.id == kind.id)
    }

    pub(crate) fn of_object(&self, object: EntityRef) -> Option<KindOf> {
        self.added.iter().find(|&&(_, id)| object.contains_id(id)).map(|&(kind, _)| kind)
    }
}

pub(crate) fn register<K: GameState>(app: &mut App, name: &'static str) {
    let world = app.register_state::<K>(name).world_mut();
    let id = world.register_component::<K>();
    // It fails if `K` requires it already, or was spawned too early, which the referee reports.
    let _ = world.try_register_required_components::<K, Elapsed>();
    world.resource_mut::<Kinds>().added.push((KindOf::of::<K>(), id));
}

/// Sees every object of a kind, wherever it is, and with no cost for each pair.
#[derive(SystemParam)]
pub struct Watch<'w, 's, K: Component> {
    objects: Query<'w, 's, (&'static Id, &'static K)>,
}

impl<K: Component> Watch<'_, '_, K> {
    /// How many there are. It takes no longer for many than for few.
    pub fn count(&self) -> usize {
        self.objects.count()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// All of them, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &K)> {
        self.objects.iter().sort::<&Id>().map(|(&id, object)| (id, object))
    }
}
