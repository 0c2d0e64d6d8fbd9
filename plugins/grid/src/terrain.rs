use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A kind of ground.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terrain {
    /// What the game and the map view know it by.
    pub name: Cow<'static, str>,
    /// Whether a path may cross it. A door that can be opened is walkable.
    pub walkable: bool,
    /// Whether sight passes through it.
    pub transparent: bool,
    /// How many ordinary steps it costs a path to enter it. 0 counts as 1.
    pub cost: u8,
}

impl Terrain {
    /// Ground to walk on and see across.
    pub const fn floor(name: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), walkable: true, transparent: true, cost: 1 }
    }

    /// Something that blocks both paths and sight.
    pub const fn wall(name: &'static str) -> Self {
        let mut wall = Self::floor(name).transparent(false);
        wall.walkable = false;
        wall
    }

    /// Sets whether sight passes through it.
    pub const fn transparent(mut self, transparent: bool) -> Self {
        self.transparent = transparent;
        self
    }

    /// Sets what it costs a path to enter it.
    pub const fn costing(mut self, cost: u8) -> Self {
        self.cost = cost;
        self
    }

    /// Its cost, or 0 if it cannot be entered.
    pub(crate) fn toll(&self) -> u8 {
        if self.walkable { self.cost.max(1) } else { 0 }
    }
}

/// A terrain's place in one grid's [palette](crate::Grid::palette). It never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TerrainId(pub u8);
