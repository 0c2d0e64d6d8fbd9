use std::{cmp::Reverse, collections::BinaryHeap};

use bevy_math::IVec2;

use crate::{Direction, Grid, Movement, grid::index};

/// For every cell, the cost of the cheapest path from there to the nearest of some goals. One map
/// guides any number of actors.
#[derive(Clone, Debug)]
pub struct DistanceMap {
    size: IVec2,
    /// Each cell's cost and its first step.
    cells: Vec<(u64, Option<Direction>)>,
}

const UNREACHED: u64 = u64::MAX;

impl DistanceMap {
    /// The map for the whole grid. A goal that is not walkable is passed over.
    pub fn new(grid: &Grid, movement: Movement, goals: impl IntoIterator<Item = IVec2>) -> Self {
        Self::within(grid, movement, goals, UNREACHED - 1)
    }

    /// The map for the cells from which a goal costs at most `limit`.
    pub fn within(
        grid: &Grid,
        movement: Movement,
        goals: impl IntoIterator<Item = IVec2>,
        limit: u64,
    ) -> Self {
        let size = grid.size();
        let mut cells = vec![(UNREACHED, None); size.element_product() as usize];
        let mut open = BinaryHeap::new();
        let mut reach = |open: &mut BinaryHeap<_>, cell: IVec2, cost: u64, step| {
            if let Some(index) = grid.index(cell).filter(|_| grid.is_walkable(cell))
                && cost <= limit
                && cost < cells[index].0
            {
                cells[index] = (cost, step);
                open.push(Reverse((cost, index, cell.to_array())));
            }
        };
        goals.into_iter().for_each(|goal| reach(&mut open, goal, 0, None));

        let mut is_final = vec![false; size.element_product() as usize];
        while let Some(Reverse((cost, index, cell))) = open.pop() {
            if std::mem::replace(&mut is_final[index], true) {
                continue;
            }
            for &step in movement.directions() {
                // The cost is that of entering `cell`, since the walker comes the other way.
                let from = IVec2::from(cell) - step.offset();
                if let Some(extra) = movement.step_cost(grid, from, step) {
                    reach(&mut open, from, cost + extra, Some(step));
                }
            }
        }
        Self { size, cells }
    }

    /// The cost from this cell, in the units of [`Movement::STRAIGHT_COST`]. A goal's is 0.
    pub fn get(&self, cell: IVec2) -> Option<u64> {
        Some(self.cells[index(self.size, cell)?].0).filter(|&cost| cost != UNREACHED)
    }

    /// The first step from this cell towards the nearest goal.
    pub fn step_from(&self, cell: IVec2) -> Option<Direction> {
        self.cells[index(self.size, cell)?].1
    }
}
