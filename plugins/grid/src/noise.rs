use bevy_math::IVec2;

use crate::{Direction, DistanceMap, Goal, Grid, Movement};

/// How loud some noises are in each cell. Sound goes round corners and loses 1 for each cell that
/// it travels, or more where it cannot be seen through.
///
/// Keep one and [`spread`](Self::spread) it again: it then allocates nothing.
#[derive(Clone, Debug)]
pub struct Noise {
    /// What it loses in a walkable cell that blocks sight, such as a closed door. It is 4 by default.
    pub door_loss: u8,
    /// What it loses in a wall, or `None` if it does not get through. It is 10 by default.
    pub wall_loss: Option<u8>,
    loudest: u64,
    map: DistanceMap,
}

impl Default for Noise {
    fn default() -> Self {
        Self { door_loss: 4, wall_loss: Some(10), loudest: 0, map: DistanceMap::default() }
    }
}

impl Noise {
    /// Replaces the contents with the noise from these cells, each with its loudness. Where two
    /// meet, the louder counts.
    pub fn spread(&mut self, grid: &Grid, sources: &[(IVec2, u32)]) {
        let cost = |loudness: u32| u64::from(loudness) * Movement::STRAIGHT_COST;
        let loudest = sources.iter().map(|&(_, loudness)| cost(loudness)).max().unwrap_or(0);
        let losses = std::array::from_fn(|id| match grid.palette().get(id) {
            Some(terrain) if terrain.transparent => 1,
            Some(terrain) if terrain.walkable => self.door_loss.max(1),
            _ => self.wall_loss.map_or(0, |loss| loss.max(1)),
        });
        let goals = sources
            .iter()
            .map(|&(cell, loudness)| Goal { cell, handicap: loudest - cost(loudness) });
        self.map.spread(grid, Movement::DiagonalAroundCorners, &losses, goals, loudest);
        self.loudest = loudest;
    }

    /// How loud it is in a cell, rounded up. At 0 nothing is heard.
    pub fn loudness(&self, cell: IVec2) -> u32 {
        self.map
            .get(cell)
            .map_or(0, |lost| (self.loudest - lost).div_ceil(Movement::STRAIGHT_COST) as u32)
    }

    /// The direction from which it is heard in a cell.
    pub fn comes_from(&self, cell: IVec2) -> Option<Direction> {
        self.map.step_from(cell).filter(|_| self.loudness(cell) > 0)
    }
}
