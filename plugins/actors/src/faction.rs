use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::Symbol;

/// The side that an entity is on. Behaviours notice only entities that have one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
