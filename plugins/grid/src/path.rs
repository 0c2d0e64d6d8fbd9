//! Cheapest paths: jump point search on even ground, and A* wherever that is not enough.

mod astar;
mod frontier;
mod jump;
mod queue;

use bevy_math::IVec2;

use crate::{Direction, Grid, Movement};
use frontier::{Frontier, Quest};

/// Jumping is tried first as long as at most one cell in so many is weighted.
const MOSTLY_EVEN: usize = 32;

/// A cheapest way from one cell to another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path {
    /// The steps to take, in order.
    pub steps: Vec<Direction>,
    /// Their cost, in the units of [`Movement::STRAIGHT_COST`].
    pub cost: u64,
}

impl Path {
    /// Its length in cells, with a diagonal step as the square root of two.
    pub fn length(&self) -> f64 {
        let diagonal = self.steps.iter().filter(|step| step.is_diagonal()).count() as f64;
        self.steps.len() as f64 + diagonal * (std::f64::consts::SQRT_2 - 1.0)
    }

    /// The cells that it enters on its way from `start`.
    pub fn cells(&self, start: IVec2) -> impl Iterator<Item = IVec2> {
        self.steps.iter().scan(start, |cell, step| {
            *cell += step.offset();
            Some(*cell)
        })
    }
}

/// Finds paths. Keep one for each thread: it holds the search's memory and the last path, so it
/// allocates nothing once it is warm. It can serve any number of grids.
#[derive(Default)]
pub struct Pathfinder {
    frontier: Frontier,
    jumps: jump::Jumps,
    buckets: astar::Buckets,
    path: Path,
}

impl Pathfinder {
    /// A cheapest path, if there is any. The start need not be walkable.
    pub fn find(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        to: IVec2,
    ) -> Option<&Path> {
        self.find_within(grid, movement, from, to, u64::MAX, |_| false)
    }

    /// A cheapest path that costs at most `limit`, and on the way to the goal enters no cell for
    /// which `is_taken` holds.
    pub fn find_within(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        to: IVec2,
        limit: u64,
        is_taken: impl Fn(IVec2) -> bool,
    ) -> Option<&Path> {
        let estimate = |cell| movement.estimate(cell, to);
        let is_open = |cell| cell == to || !is_taken(cell);
        if grid.index(from).is_none()
            || (from != to && !grid.is_walkable(to))
            || estimate(from) > limit
        {
            return None;
        } else if self.beeline(grid, movement, from, to, is_open).is_some() {
            return Some(&self.path);
        }
        let quest = Quest { grid, movement, from, to: Some(to), limit };
        let weighted = grid.lookup.weighted;
        // A cheapest path that ignores weights and crowds, and then meets none, is the answer.
        if weighted * MOSTLY_EVEN <= grid.count() && grid.is_walkable(from) {
            jump::search(&mut self.frontier, &mut self.jumps, quest, to, &mut self.path)?;
            let is_plain = |cell| weighted == 0 || grid.toll(cell) == 1;
            if self.path.cells(from).all(|cell| is_open(cell) && is_plain(cell)) {
                return Some(&self.path);
            }
        }
        astar::search(
            &mut self.frontier,
            &mut self.buckets,
            quest,
            estimate,
            is_open,
            |cell| cell == to,
            &mut self.path,
        )?;
        Some(&self.path)
    }

    /// A cheapest path to any cell for which `is_goal` holds, at a cost of at most `limit`.
    pub fn find_nearest(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        limit: u64,
        is_goal: impl Fn(IVec2) -> bool,
    ) -> Option<&Path> {
        self.find_nearest_around(grid, movement, from, limit, |_| false, is_goal)
    }

    /// The same, but it enters no cell for which `is_taken` holds.
    pub fn find_nearest_around(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        limit: u64,
        is_taken: impl Fn(IVec2) -> bool,
        is_goal: impl Fn(IVec2) -> bool,
    ) -> Option<&Path> {
        grid.index(from)?;
        let quest = Quest { grid, movement, from, to: None, limit };
        astar::search(
            &mut self.frontier,
            &mut self.buckets,
            quest,
            |_| 0,
            |cell| !is_taken(cell),
            is_goal,
            &mut self.path,
        )?;
        Some(&self.path)
    }

    /// The direct way, if nothing blocks or slows it. Most short paths are one, and need no search.
    fn beeline(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        to: IVec2,
        is_open: impl Fn(IVec2) -> bool,
    ) -> Option<()> {
        let (mut cell, steps) = (from, &mut self.path.steps);
        steps.clear();
        while let Some(step) = Direction::of(to - cell) {
            movement.step_cost(grid, cell, step)?;
            cell += step.offset();
            steps.push((grid.toll(cell) == 1 && is_open(cell)).then_some(step)?);
        }
        self.path.cost = movement.estimate(from, to);
        Some(())
    }
}
