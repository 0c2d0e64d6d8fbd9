use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use serde::{Deserialize, Serialize};
use troupe_referee::Symbol;

/// The side that an entity is on. Behaviours notice only entities that have one. To change
/// sides, insert another.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable, on_insert = enlist, on_remove = discharge)]
pub struct Faction(pub Symbol);

impl Faction {
    /// The faction of that name.
    pub fn new(name: impl Into<Symbol>) -> Self {
        Self(name.into())
    }
}

/// Which factions are enemies. It is game state, so a rule can start a feud or end one.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feuds(Vec<[Faction; 2]>);

impl Feuds {
    /// Makes two factions each other's enemies, or not.
    pub fn set(&mut self, a: Faction, b: Faction, are_enemies: bool) {
        self.0.retain(|&pair| pair != [a, b] && pair != [b, a]);
        self.0.extend(are_enemies.then_some([a, b]));
    }

    /// Whether they are enemies.
    #[inline]
    pub fn between(&self, a: Faction, b: Faction) -> bool {
        self.0.iter().any(|&pair| pair == [a, b] || pair == [b, a])
    }
}

/// Each entity's [`Faction`] again, in a table that is small enough to stay in the processor's
/// cache. Every actor asks it about all its neighbours in every turn.
#[derive(Resource, Default)]
pub(crate) struct Roll {
    factions: Vec<Faction>,
    /// By the entity's index: a place among the factions, or else [`Self::NONE`].
    places: Vec<u32>,
}

impl Roll {
    const NONE: u32 = u32::MAX;

    /// The entity must exist.
    #[inline]
    pub(crate) fn of(&self, entity: Entity) -> Option<Faction> {
        self.factions.get(*self.places.get(entity.index_u32() as usize)? as usize).copied()
    }

    fn set(&mut self, entity: Entity, faction: Option<Faction>) {
        let place = faction.map(|faction| {
            self.factions.iter().position(|&known| known == faction).unwrap_or_else(|| {
                self.factions.push(faction);
                self.factions.len() - 1
            })
        });
        let index = entity.index_u32() as usize;
        self.places.resize(self.places.len().max(index + 1), Self::NONE);
        self.places[index] = place.map_or(Self::NONE, |place| place as u32);
    }
}

fn enlist(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let faction = world.get(entity).copied();
    if let Some(mut roll) = world.get_resource_mut::<Roll>() {
        roll.set(entity, faction);
    }
}

fn discharge(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut roll) = world.get_resource_mut::<Roll>() {
        roll.set(entity, None);
    }
}
