use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_grid::{Grid, Terrain};

use crate::Position;

/// Names a level. The first one added is the default.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct LevelId(pub(crate) u32);

impl LevelId {
    /// A cell of this level.
    pub fn at(self, cell: IVec2) -> Position {
        Position { level: self, cell }
    }
}

/// One map of the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    /// What to call it on screen.
    pub name: String,
    /// Its terrain.
    pub grid: Grid,
    /// Whether time stands still here. From the end of the step in which this changes, the actors
    /// on the level are [`Frozen`](troupe_referee::Frozen), or thawed. A seated one never is.
    pub frozen: bool,
}

/// Every level of the running game. Add the first in `Start`, and others whenever they are needed.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Levels(Vec<Level>);

impl Levels {
    /// Adds a level.
    pub fn add(&mut self, name: impl Into<String>, grid: Grid) -> LevelId {
        self.0.push(Level { name: name.into(), grid, frozen: false });
        LevelId(self.0.len() as u32 - 1)
    }

    /// Drops every level, so that the next one added is the first again. Despawn or move whoever
    /// is on them, and reset what they have [`Explored`](crate::Explored).
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The level, if the id is of this game.
    #[inline]
    pub fn get(&self, id: LevelId) -> Option<&Level> {
        self.0.get(id.0 as usize)
    }

    /// The level, to change its terrain or freeze it.
    pub fn get_mut(&mut self, id: LevelId) -> Option<&mut Level> {
        self.0.get_mut(id.0 as usize)
    }

    /// Every level, in the order of adding.
    pub fn iter(&self) -> impl Iterator<Item = (LevelId, &Level)> {
        (0..).map(LevelId).zip(&self.0)
    }

    /// The terrain at a position.
    #[inline]
    pub fn terrain(&self, position: Position) -> Option<&Terrain> {
        self.get(position.level)?.grid.get(position.cell)
    }

    /// Whether the position has this terrain.
    pub fn is(&self, position: Position, terrain: &Terrain) -> bool {
        self.terrain(position) == Some(terrain)
    }

    /// Changes the terrain at a position.
    pub fn set(
        &mut self,
        position: Position,
        terrain: &Terrain,
    ) -> Result<(), troupe_grid::GridError> {
        let level =
            self.get_mut(position.level).ok_or(troupe_grid::GridError::Outside(position.cell))?;
        level.grid.set(position.cell, terrain)
    }

    /// Freezes every level but one.
    pub fn freeze_all_but(&mut self, active: LevelId) {
        for (id, level) in (0..).map(LevelId).zip(&mut self.0) {
            level.frozen = id != active;
        }
    }
}
