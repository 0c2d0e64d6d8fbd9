use std::collections::BTreeMap;

use bevy_math::IVec2;
use serde::{Deserialize, Serialize};

use crate::{Direction, Grid, Movement};

/// Trails that fade by 1 for each unit of time, with no work as time passes. It can be game state.
///
/// Time is whatever count you pass as `now`, such as turns or ticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scent {
    /// When the scent in each cell will be gone.
    until: BTreeMap<[i32; 2], u64>,
    /// What has faded is forgotten once there are this many cells.
    crowded_at: u64,
}

impl Scent {
    /// Marks a cell, unless it smells more strongly already.
    pub fn leave(&mut self, cell: IVec2, strength: u32, now: u64) {
        if self.until.len() as u64 >= self.crowded_at {
            self.until.retain(|_, until| *until > now);
            self.crowded_at = 2 * self.until.len() as u64 + 64;
        }
        let until = self.until.entry(cell.into()).or_default();
        *until = now.saturating_add(strength.into()).max(*until);
    }

    /// How strongly a cell smells.
    pub fn strength(&self, cell: IVec2, now: u64) -> u32 {
        let left = self.until.get(&cell.to_array()).map_or(0, |until| until.saturating_sub(now));
        left.try_into().unwrap_or(u32::MAX)
    }

    /// The step to the neighbour that smells most, if that is more than this cell does.
    pub fn follow(
        &self,
        grid: &Grid,
        movement: Movement,
        cell: IVec2,
        now: u64,
    ) -> Option<Direction> {
        grid.index(cell)?;
        let ways = movement
            .directions()
            .iter()
            .filter(|&&way| movement.step_cost(grid, cell, way).is_some());
        let (strength, &way) =
            ways.map(|way| (self.strength(cell + way.offset(), now), way)).max()?;
        (strength > self.strength(cell, now)).then_some(way)
    }
}
