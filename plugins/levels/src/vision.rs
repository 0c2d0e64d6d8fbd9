use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_grid::{FieldOfView, Grid, TerrainId};

use crate::{LevelId, Levels, Position};

/// How many cells far an entity sees.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sight(pub u32);

impl Default for Sight {
    fn default() -> Self {
        Self(8)
    }
}

/// Gives an entity, usually the hero, a memory of the cells that it has seen, as they were then.
/// It grows with every step, whether or not anything draws it.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[require(Sight, InView)]
pub struct Explored {
    levels: BTreeMap<LevelId, Memory>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Memory {
    width: i32,
    /// One more than the terrain's id, or 0 for a cell not seen.
    cells: Vec<u8>,
}

impl Explored {
    /// The terrain that was at a position when it was last seen.
    pub fn remembered(&self, position: Position) -> Option<TerrainId> {
        let memory = self.levels.get(&position.level)?;
        let Position { cell, .. } = position;
        let row = usize::try_from(cell.y).ok().filter(|_| (0..memory.width).contains(&cell.x))?;
        let known = memory.cells.get(row * memory.width as usize + cell.x as usize)?;
        known.checked_sub(1).map(TerrainId)
    }

    /// Remembers cells as they are now, as after reading a map. `grid` is that level's.
    pub fn learn(&mut self, level: LevelId, grid: &Grid, cells: impl IntoIterator<Item = IVec2>) {
        let (width, count) = (grid.size().x, grid.size().element_product() as usize);
        let blank = || Memory { width, cells: vec![0; count] };
        let memory = self.levels.entry(level).or_insert_with(blank);
        if (memory.width, memory.cells.len()) != (width, count) {
            *memory = blank();
        }
        for cell in cells {
            if let (Some(index), Some(id)) = (grid.index(cell), grid.id(cell)) {
                memory.cells[index] = id.0 + 1;
            }
        }
    }

    /// How many cells of a level have been seen.
    pub fn count(&self, level: LevelId) -> usize {
        let cells = self.levels.get(&level).into_iter().flat_map(|memory| &memory.cells);
        cells.filter(|&&known| known != 0).count()
    }
}

/// What an entity with [`Sight`] saw at the end of the last step. It is computed, never saved.
#[derive(Component, Clone, Debug, Default)]
pub struct InView {
    level: LevelId,
    view: FieldOfView,
}

impl InView {
    /// Whether the position is in sight.
    pub fn contains(&self, position: Position) -> bool {
        position.level == self.level && self.view.contains(position.cell)
    }
}

pub(crate) fn look(
    levels: Res<Levels>,
    viewers: Query<(Option<&Position>, Option<&Sight>, &mut InView)>,
) {
    for (position, sight, mut seen) in viewers {
        if let (Some(position), Some(sight)) = (position, sight)
            && let Some(level) = levels.get(position.level)
        {
            seen.level = position.level;
            seen.view.compute(&level.grid, position.cell, sight.0);
        } else {
            *seen = InView::default();
        }
    }
}

pub(crate) fn remember(
    levels: Res<Levels>,
    explorers: Query<(&InView, &mut Explored), With<Position>>,
) {
    for (seen, mut explored) in explorers {
        let Some(level) = levels.get(seen.level) else { continue };
        explored.learn(seen.level, &level.grid, seen.view.cells());
    }
}
