use std::{cmp::Reverse, collections::BinaryHeap};

use bevy_math::IVec2;

use crate::{Direction, Grid, Movement};

/// A cheapest way from one cell to another.
#[derive(Clone, Debug, PartialEq, Eq)]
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
}

/// Finds paths with A*. Keep one and use it again: it holds the search's memory.
#[derive(Default)]
pub struct Pathfinder {
    /// For each cell: the search that last reached it, and the step by which it did.
    visits: Vec<(u32, u8)>,
    costs: Vec<u64>,
    search: u32,
    /// The estimate of the whole path, the part of it that is left, and the cell.
    open: BinaryHeap<Reverse<(u64, u64, [i32; 2])>>,
}

impl Pathfinder {
    /// A cheapest path, if there is any.
    pub fn find(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        to: IVec2,
    ) -> Option<Path> {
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
    ) -> Option<Path> {
        let estimate = |cell| movement.estimate(cell, to);
        let is_open = |cell| cell == to || !is_taken(cell);
        if grid.index(from).is_none()
            || (from != to && !grid.is_walkable(to))
            || estimate(from) > limit
        {
            return None;
        }
        beeline(grid, movement, from, to, is_open).or_else(|| {
            self.search(grid, movement, from, limit, estimate, is_open, |cell| cell == to)
        })
    }

    /// A cheapest path to any cell for which `is_goal` holds, at a cost of at most `limit`.
    pub fn find_nearest(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        limit: u64,
        is_goal: impl Fn(IVec2) -> bool,
    ) -> Option<Path> {
        self.search(grid, movement, from, limit, |_| 0, |_| true, is_goal)
    }

    fn search(
        &mut self,
        grid: &Grid,
        movement: Movement,
        from: IVec2,
        limit: u64,
        estimate: impl Fn(IVec2) -> u64,
        is_open: impl Fn(IVec2) -> bool,
        is_goal: impl Fn(IVec2) -> bool,
    ) -> Option<Path> {
        let start = grid.index(from)?;
        self.begin(grid);
        (self.visits[start], self.costs[start]) = ((self.search, 0), 0);
        self.open.push(Reverse((estimate(from), estimate(from), from.into())));

        while let Some(Reverse((whole, left, cell))) = self.open.pop() {
            let (cell, cost) = (IVec2::from(cell), whole - left);
            if cost > self.costs[grid.index(cell)?] {
                continue;
            } else if is_goal(cell) {
                return self.walk_back(grid, from, cell).map(|steps| Path { steps, cost });
            }
            for &direction in movement.directions() {
                let Some(step) = movement.step_cost(grid, cell, direction) else { continue };
                let (next, cost) = (cell + direction.offset(), cost + step);
                let (index, left) = (grid.index(next)?, estimate(next));
                let is_better = self.visits[index].0 != self.search || cost < self.costs[index];
                if is_better && cost + left <= limit && is_open(next) {
                    (self.visits[index], self.costs[index]) =
                        ((self.search, direction as u8), cost);
                    self.open.push(Reverse((cost + left, left, next.into())));
                }
            }
        }
        None
    }

    fn begin(&mut self, grid: &Grid) {
        let cells = grid.size().element_product() as usize;
        self.search = self.search.wrapping_add(1);
        if self.visits.len() < cells || self.search == 0 {
            // Zeroed memory costs nothing until it is touched, so a short search stays cheap.
            (self.visits, self.costs, self.search) = (vec![(0, 0); cells], vec![0; cells], 1);
        }
        self.open.clear();
    }

    fn walk_back(&self, grid: &Grid, from: IVec2, mut cell: IVec2) -> Option<Vec<Direction>> {
        let mut steps = Vec::new();
        while cell != from {
            let step = Direction::ALL[usize::from(self.visits[grid.index(cell)?].1)];
            steps.push(step);
            cell -= step.offset();
        }
        steps.reverse();
        Some(steps)
    }
}

/// The direct way, if nothing blocks or slows it. Most short paths are one, and need no search.
fn beeline(
    grid: &Grid,
    movement: Movement,
    from: IVec2,
    to: IVec2,
    is_open: impl Fn(IVec2) -> bool,
) -> Option<Path> {
    let (mut cell, mut path) = (from, Path { steps: Vec::new(), cost: 0 });
    while let Some(step) = Direction::of(to - cell) {
        path.cost += movement.step_cost(grid, cell, step)?;
        cell += step.offset();
        path.steps.push(is_open(cell).then_some(step)?);
    }
    (path.cost == movement.estimate(from, to)).then_some(path)
}
