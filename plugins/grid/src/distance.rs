//! Dijkstra's search with buckets one step wide, within which the order does not matter.

use bevy_math::{IRect, IVec2};

use crate::{
    Direction, Grid, Movement, cells_in,
    grid::{hops, index},
    index::padded,
    onward::{ANY_WAY, Onward},
};

/// An entry is a cost above four bits, which hold the way by which the search came, or `NO_STEP`.
const NO_STEP: u64 = 0b1111;
const UNREACHED: u64 = u64::MAX;
const HIGHEST_COST: u64 = 1 << 56;
const BUCKET: u64 = Movement::STRAIGHT_COST << 4;
/// More than the dearest step spans.
const BUCKETS: usize = 512;

/// A cell to head for. A plain `IVec2` is a goal with no handicap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Where it is.
    pub cell: IVec2,
    /// Is added to the cost of every path to it, so that a goal with less draws from further away.
    pub handicap: u64,
}

impl From<IVec2> for Goal {
    fn from(cell: IVec2) -> Self {
        Self { cell, handicap: 0 }
    }
}

/// For every cell, the cost of the cheapest path from there to any of some goals. One map guides
/// any number of actors.
///
/// Keep one and [`compute`](Self::compute) it again: it then allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct DistanceMap {
    /// The part of the grid that the limit allows, with a border of walls.
    corner: IVec2,
    size: IVec2,
    entries: Vec<u64>,
    tolls: Vec<u8>,
    open: Vec<u8>,
    uneven: Vec<u8>,
    goals: Vec<Goal>,
    buckets: Vec<Vec<u32>>,
}

impl DistanceMap {
    /// The map for the whole grid. A goal that is not walkable is passed over.
    pub fn new(
        grid: &Grid,
        movement: Movement,
        goals: impl IntoIterator<Item: Into<Goal>>,
    ) -> Self {
        let mut map = Self::default();
        map.compute(grid, movement, goals, u64::MAX);
        map
    }

    /// Replaces the contents with the cells from which a goal costs at most `limit`. The work
    /// follows the box around the goals and that limit, whatever the grid's size.
    pub fn compute(
        &mut self,
        grid: &Grid,
        movement: Movement,
        goals: impl IntoIterator<Item: Into<Goal>>,
        limit: u64,
    ) {
        self.spread(grid, movement, &grid.lookup.costs, goals.into_iter().map(Into::into), limit);
    }

    /// Replaces the contents with a map whose steps lead away from the goals of `threats`, as far
    /// as that map goes. They lead past a threat and out of a dead end, if there is much more room
    /// beyond it, but never through its cell.
    pub fn flee(&mut self, grid: &Grid, movement: Movement, threats: &Self) {
        let farthest = threats.iter().map(|(_, cost)| cost).max().unwrap_or(0);
        // A step of distance is worth more than the step that it takes.
        let refuge = |(cell, cost)| Goal { cell, handicap: (farthest - cost) * 3 / 2 };
        self.goals.clear();
        self.goals.extend(threats.iter().map(refuge));
        self.lay_out(
            grid,
            &grid.lookup.costs,
            IRect { min: threats.corner + 1, max: threats.corner + threats.size - 2 },
        );
        let cells = cells_in(self.area());
        for (cell, toll) in cells.zip(&mut self.tolls) {
            if threats.step_from(cell).is_none() {
                *toll = 0;
            }
        }
        self.search(movement, HIGHEST_COST);
    }

    /// The cost from this cell, in the units of [`Movement::STRAIGHT_COST`]. A goal's is its
    /// handicap, unless another is cheaper from there.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<u64> {
        self.entry(cell).map(|entry| entry >> 4)
    }

    /// The first step from this cell towards the best goal. On that goal there is none.
    #[inline]
    pub fn step_from(&self, cell: IVec2) -> Option<Direction> {
        Direction::ALL.get((self.entry(cell)? & NO_STEP) as usize).map(|came| came.turned(4))
    }

    /// Every cell that has a cost, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, u64)> {
        cells_in(self.area()).filter_map(|cell| Some((cell, self.get(cell)?)))
    }

    fn area(&self) -> IRect {
        IRect { min: self.corner, max: self.corner + self.size - 1 }
    }

    #[inline]
    fn entry(&self, cell: IVec2) -> Option<u64> {
        let entry = self.entries[index(self.size, cell.wrapping_sub(self.corner))?];
        (entry != UNREACHED).then_some(entry)
    }

    /// `tolls` has the cost of each terrain, or 0 for a wall.
    pub(crate) fn spread(
        &mut self,
        grid: &Grid,
        movement: Movement,
        tolls: &[u8; 256],
        goals: impl Iterator<Item = Goal>,
        limit: u64,
    ) {
        let limit = limit.min(HIGHEST_COST);
        self.goals.clear();
        self.goals
            .extend(goals.filter(|goal| goal.handicap <= limit && grid.index(goal.cell).is_some()));
        let reach = (limit / Movement::STRAIGHT_COST).min(Grid::LARGEST as u64) as i32;
        let around = |goal: &Goal| IRect::from_center_half_size(goal.cell, IVec2::splat(reach));
        let area = self.goals.iter().map(around).reduce(|a, b| a.union(b));
        self.lay_out(grid, tolls, area.unwrap_or_default());
        self.search(movement, limit);
    }

    fn lay_out(&mut self, grid: &Grid, tolls: &[u8; 256], area: IRect) {
        let last = grid.size() - 1;
        let min = area.min.clamp(IVec2::ZERO, last);
        let max = area.max.clamp(min, last);
        self.corner = min - 1;
        self.size = IVec2::new(padded(max.x - min.x + 1), max.y - min.y + 3);
        let width = self.size.x as usize;
        self.tolls.clear();
        self.tolls.resize(width + 1, 0);
        for y in min.y..=max.y {
            self.tolls.extend(
                grid.row(y)[min.x as usize..=max.x as usize]
                    .iter()
                    .map(|&id| tolls[usize::from(id)]),
            );
            self.tolls.resize(width * (y - min.y + 2) as usize + 1, 0);
        }
        self.tolls.resize(width * self.size.y as usize, 0);
    }

    fn search(&mut self, movement: Movement, limit: u64) {
        self.survey();
        self.entries.clear();
        self.entries.resize(self.tolls.len(), UNREACHED);
        self.buckets.resize_with(BUCKETS, Vec::new);
        self.goals.sort_unstable_by_key(|goal| std::cmp::Reverse(goal.handicap));
        let (mut bucket, mut waiting) = (0, 0);
        while waiting > 0 || !self.goals.is_empty() {
            let entry_of = |goal: &Goal| goal.handicap << 4 | NO_STEP;
            bucket = match self.goals.last() {
                Some(goal) if waiting == 0 => entry_of(goal) / BUCKET,
                _ => bucket + 1,
            };
            let mut due = std::mem::take(&mut self.buckets[bucket as usize % BUCKETS]);
            waiting -= due.len();
            while let Some(goal) = self.goals.pop_if(|goal| entry_of(goal) / BUCKET <= bucket) {
                let place = index(self.size, goal.cell - self.corner);
                if let Some(place) = place.filter(|&place| {
                    entry_of(&goal) <= self.entries[place] | NO_STEP && self.tolls[place] != 0
                }) {
                    self.entries[place] = entry_of(&goal);
                    due.push(place as u32);
                }
            }
            waiting += self.relax(&due, bucket, movement.onward(), limit);
            due.clear();
            self.buckets[bucket as usize % BUCKETS] = due;
        }
    }

    /// Offers the way through these cells to their neighbours, and says how many took it.
    fn relax(&mut self, due: &[u32], bucket: u64, onward: &Onward, limit: u64) -> usize {
        let (hops, buckets, mut count) = (hops(self.size.x), &mut self.buckets[..BUCKETS], 0);
        let entries = &mut *self.entries;
        let [tolls, open, uneven] =
            [&self.tolls, &self.open, &self.uneven].map(|notes| &notes[..entries.len()]);
        for place in due.iter().map(|&place| place as usize) {
            // The toll is that of this cell, since the walker comes the other way.
            let (entry, toll) = (entries[place], u64::from(tolls[place]));
            let came = ((entry & NO_STEP) as usize | usize::from(uneven[place]) << 3).min(ANY_WAY);
            // A cell that was improved since it came here is done already.
            let mut ways =
                if entry < bucket * BUCKET { 0 } else { onward[came][usize::from(open[place])] };
            while ways != 0 {
                let way = ways.trailing_zeros() as usize;
                ways &= ways - 1;
                let next = place.wrapping_add_signed(hops[way]);
                let cost = (entry >> 4) + Movement::base_cost(Direction::ALL[way]) * toll;
                if cost < entries[next] >> 4 && cost <= limit {
                    entries[next] = cost << 4 | way as u64;
                    buckets[((cost << 4) / BUCKET) as usize % BUCKETS].push(next as u32);
                    count += 1;
                }
            }
        }
        count
    }

    /// Notes for each cell which neighbours are open, and whether any has another toll.
    fn survey(&mut self) {
        let (first, count) = (self.size.x as usize + 1, self.tolls.len());
        for notes in [&mut self.open, &mut self.uneven] {
            notes.clear();
            notes.resize(count, 0);
        }
        for (way, hop) in hops(self.size.x).into_iter().enumerate() {
            let pairs = self.tolls[first..count - first]
                .iter()
                .zip(&self.tolls[first.wrapping_add_signed(hop)..]);
            for ((&ours, &theirs), (open, uneven)) in
                pairs.zip(self.open[first..].iter_mut().zip(&mut self.uneven[first..]))
            {
                *open |= if theirs == 0 { 0 } else { 1 << way };
                *uneven |= u8::from((theirs != 0) & (theirs != ours));
            }
        }
    }
}
