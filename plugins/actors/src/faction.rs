use bevy::{
    ecs::{change_detection::Tick, lifecycle::HookContext, world::DeferredWorld},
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
        self.factions.get(self.place(entity) as usize).copied()
    }

    #[inline]
    fn place(&self, entity: Entity) -> u32 {
        *self.places.get(entity.index_u32() as usize).unwrap_or(&Self::NONE)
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

/// The [`Feuds`] again, as bits that rule most neighbours out with no search.
#[derive(Default)]
pub(crate) struct Grudges {
    feuds_changed: Tick,
    /// By place on the roll: a bit for the place of each enemy. Places 64 apart share one.
    enemies: Vec<u64>,
}

impl Grudges {
    #[inline]
    pub(crate) fn follow(&mut self, feuds: &Res<Feuds>, roll: &Roll) {
        if (self.feuds_changed, self.enemies.len()) != (feuds.last_changed(), roll.factions.len()) {
            *self = Self::new(feuds, roll);
        }
    }

    #[cold]
    fn new(feuds: &Res<Feuds>, roll: &Roll) -> Self {
        let mut enemies = vec![0; roll.factions.len()];
        for pair in &feuds.0 {
            let places = pair.map(|side| roll.factions.iter().position(|&known| known == side));
            if let [Some(a), Some(b)] = places {
                enemies[a] |= 1 << (b % 64);
                enemies[b] |= 1 << (a % 64);
            }
        }
        Self { feuds_changed: feuds.last_changed(), enemies }
    }

    /// Whether each faction has a bit of its own, and the last is left for those with none.
    pub(crate) fn are_exact(&self) -> bool {
        self.enemies.len() < 64
    }

    /// A test that all of an entity's enemies pass, and few others.
    #[inline]
    pub(crate) fn of(&self, entity: Entity, roll: &Roll) -> impl Fn(Entity) -> bool {
        let enemies = self.enemies.get(roll.place(entity) as usize).copied().unwrap_or(0);
        move |other| enemies >> (roll.place(other) % 64) & 1 == 1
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
