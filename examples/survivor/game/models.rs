//! What kinds of terrain, creature and item there are. They are data, in `assets/survivor`.

mod read;
mod reload;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::minds::Habit;
pub use read::FILES;
pub use reload::keep_what_is_in_use;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Models {
    pub terrain: Catalog<Ground>,
    pub creatures: Catalog<Creature>,
    pub items: Catalog<Thing>,
    pub minds: Catalog<Vec<Habit>>,
    pub factions: Catalog<Side>,
    pub crowds: Catalog<Table>,
    pub loot: Catalog<Table>,
}

/// Names, each with its share.
pub type Table = Catalog<u16>;

pub fn pick(table: &Table, dice: &mut Stream) -> Option<Symbol> {
    let entries: Vec<_> = table.iter().collect();
    entries.choose_weighted(dice, |&(_, &share)| u32::from(share)).ok().map(|&(name, _)| name)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    pub glyph: char,
    #[serde(default)]
    pub color: u32,
    #[serde(default)]
    pub sprite: Option<u16>,
    #[serde(default)]
    pub glow: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ground {
    pub look: Sign,
    pub paper: u32,
    pub grain: u8,
    pub mark: Option<char>,
    pub solid: bool,
    pub opaque: bool,
    pub indoors: bool,
    pub movable: bool,
    pub bed: bool,
    pub ladder: bool,
    pub shock: u16,
    pub opens: Option<Symbol>,
    pub closes: Option<Symbol>,
    pub barricades: Option<Symbol>,
    pub breaks: Option<(u16, Symbol)>,
    pub searched: Option<(Symbol, Symbol)>,
}

/// Whether one can stand on a terrain. What is shut costs a path more than 1.
pub fn is_open(terrain: &Terrain) -> bool {
    terrain.walkable && (terrain.transparent || terrain.cost <= 1)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Creature {
    pub look: Sign,
    #[serde(default)]
    pub mark: Option<char>,
    pub faction: Symbol,
    pub mind: Symbol,
    pub health: u16,
    pub damage: (u16, u16),
    pub speed: u16,
    pub sight: u8,
    #[serde(default)]
    pub alive: bool,
    #[serde(default)]
    pub infects: u8,
    #[serde(default)]
    pub bounty: u16,
    #[serde(default)]
    pub carries: Vec<Symbol>,
    #[serde(default)]
    pub rises_as: Option<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thing {
    pub look: Sign,
    #[serde(default)]
    pub mark: Option<char>,
    #[serde(default)]
    pub charges: u16,
    pub does: Does,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Does {
    Feed(u16),
    Heal(u16),
    Cure,
    Load,
    Barricade,
    Explode { damage: (u16, u16), range: u8, radius: u8 },
    Strike(u16),
    Shoot { damage: (u16, u16), range: u8, spread: Spread, ammo: Symbol },
    Protect(u16),
    Insulate,
    Shine(u8),
}

impl Does {
    /// Of each sort of equipment, one can be in use.
    pub fn is_equipment(self) -> bool {
        matches!(
            self,
            Self::Strike(_)
                | Self::Shoot { .. }
                | Self::Protect(_)
                | Self::Insulate
                | Self::Shine(_)
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Side {
    pub enemies: Vec<Symbol>,
}

impl Models {
    /// A map file may have terrain that has no model.
    pub fn ground(&self, terrain: &Terrain) -> Option<&Ground> {
        self.terrain.get(&terrain.name)
    }

    /// The terrain of this name as a grid holds it.
    pub fn lay(&self, name: &str) -> Terrain {
        // The catalog is quickest to find a symbol's own text.
        let name = Symbol::from(name).as_str();
        let ground = &self.terrain[name];
        let is_shut = !ground.solid && (ground.opens.is_some() || ground.breaks.is_some());
        let terrain = if ground.solid { Terrain::wall(name) } else { Terrain::floor(name) };
        terrain.transparent(!ground.opaque && !is_shut).costing(if is_shut { 3 } else { 1 })
    }

    /// What the characters of a text map mean.
    pub fn legend(&self) -> Legend {
        let terrain =
            self.terrain.iter().filter_map(|(name, ground)| Some((ground.mark?, self.lay(&name))));
        let legend =
            terrain.fold(Legend::empty(), |legend, (mark, terrain)| legend.with(mark, terrain));
        let creatures =
            self.creatures.iter().map(|(name, creature)| (name.as_str(), creature.mark));
        let items = self.items.iter().map(|(name, thing)| (name.as_str(), thing.mark));
        let marks =
            creatures.chain(items).chain(["hero", "player", "start"].map(|name| (name, Some('@'))));
        marks.filter_map(|(name, mark)| Some((name, mark?))).fold(legend, |legend, (name, mark)| {
            legend.with_mark(mark, self.lay("floor")).with_name(name, mark)
        })
    }

    pub fn feuds(&self) -> Feuds {
        let mut feuds = Feuds::default();
        for (name, side) in self.factions.iter() {
            side.enemies.iter().for_each(|&enemy| feuds.set(Faction(name), Faction(enemy), true));
        }
        feuds
    }
}
