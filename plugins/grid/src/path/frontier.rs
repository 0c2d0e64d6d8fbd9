//! What both searches keep: the best way to each cell so far.

use std::hint::select_unpredictable;

use bevy_math::IVec2;

use crate::{Direction, Grid, Movement};

/// Labelling a grid's regions takes about as long as expanding one cell in so many. A search that
/// has gone on for that long asks whether it can succeed at all.
const PATIENCE: usize = 96;

const STEP: u64 = 0b111;
const CLOSED: u64 = 0b1000;
/// Above the cost of any path on the largest grid.
const COSTS: u64 = (1 << 44) - 1;
const SEARCH_SHIFT: u32 = 48;

#[derive(Clone, Copy)]
pub(super) struct Quest<'a> {
    pub(super) grid: &'a Grid,
    pub(super) movement: Movement,
    pub(super) from: IVec2,
    pub(super) to: Option<IVec2>,
    pub(super) limit: u64,
}

/// A cell in one number. Offsets can be added to it in this form.
#[inline]
pub(super) fn pack(cell: IVec2) -> u32 {
    ((cell.y << 16) + cell.x) as u32
}

#[inline]
pub(super) fn unpack(packed: u32) -> IVec2 {
    IVec2::new((packed & 0xffff) as i32, (packed >> 16) as i32)
}

#[derive(Default)]
pub(super) struct Frontier {
    /// For each cell, from the top bit down: the search, its inverted cost, and notes. So a greater
    /// mark is a better one, old ones need no clearing, and zeroed memory is valid.
    marks: Vec<u64>,
    search: u16,
    /// The place of the first mark. So short searches all use the same memory, wherever they are.
    first: usize,
    /// How many more cells are expanded until the regions are asked.
    patience: usize,
}

impl Frontier {
    pub(super) fn begin(&mut self, Quest { grid, movement, from, limit, .. }: Quest) {
        self.search = self.search.wrapping_add(1);
        if self.marks.len() < grid.lookup.tolls.len() {
            // Zeroed memory costs nothing until it is touched, so a short search stays cheap.
            self.marks = vec![0; grid.lookup.tolls.len()];
        } else if self.search == 0 {
            self.marks.fill(0);
        }
        self.search = self.search.max(1);
        self.patience = if grid.knows_regions(movement) { 0 } else { grid.count() / PATIENCE };
        let (start, reach) = (grid.lookup.place(from), limit / Movement::STRAIGHT_COST + 1);
        let margin = reach.saturating_mul(grid.lookup.stride as u64 + 1);
        self.first = (start as u64).saturating_sub(margin) as usize;
        self.offer(start, 0, Direction::North);
    }

    /// Where this search keeps its notes on a place of the grid.
    #[inline]
    pub(super) fn slot(&self, place: usize) -> usize {
        place - self.first
    }

    /// Counts expanded cells, and says when it turns out that no path can exist.
    #[inline]
    pub(super) fn is_hopeless(&mut self, quest: &Quest, expanded: usize) -> bool {
        let Quest { grid, movement, from, to, .. } = *quest;
        let is_due;
        (self.patience, is_due) = self.patience.overflowing_sub(expanded);
        is_due
            && grid.is_walkable(from)
            && to.is_some_and(|to| grid.region(movement, from) != grid.region(movement, to))
    }

    /// Notes a way into a cell, and says whether it is the best so far.
    #[inline]
    pub(super) fn offer(&mut self, place: usize, cost: u64, way: Direction) -> bool {
        let mark = u64::from(self.search) << SEARCH_SHIFT | (COSTS - cost) << 4;
        let place = self.slot(place);
        let is_better = mark > self.marks[place];
        if is_better {
            self.marks[place] = mark | way as u64;
        }
        is_better
    }

    /// Offers the step from a cell to each neighbour that has a bit in `exits`. It has no branch,
    /// since which of them improve cannot be foreseen.
    #[inline]
    pub(super) fn offer_around(
        &mut self,
        place: usize,
        stride: usize,
        tolls: [u8; 8],
        exits: u8,
        mut answer: impl FnMut(Direction, bool),
    ) {
        use Direction::*;
        let place = self.slot(place);
        let ours = self.marks[place] & !(STEP | CLOSED);
        let mut offer = |mark: &mut u64, way: Direction| {
            let offered = ours - (Movement::base_cost(way) << 4) * u64::from(tolls[way as usize]);
            let is_better = (offered > *mark) & (exits >> way as u8 & 1 != 0);
            *mark = select_unpredictable(is_better, offered | way as u64, *mark);
            answer(way, is_better);
        };
        let above = &mut self.marks[place - stride - 1..][..3];
        offer(&mut above[0], NorthWest);
        offer(&mut above[1], North);
        offer(&mut above[2], NorthEast);
        let level = &mut self.marks[place - 1..][..3];
        offer(&mut level[0], West);
        offer(&mut level[2], East);
        let below = &mut self.marks[place + stride - 1..][..3];
        offer(&mut below[0], SouthWest);
        offer(&mut below[1], South);
        offer(&mut below[2], SouthEast);
    }

    /// Marks a cell as expanded at its present cost, and says whether that is news.
    #[inline]
    pub(super) fn close(&mut self, place: usize) -> bool {
        let place = self.slot(place);
        let was_open = self.marks[place] & CLOSED == 0;
        self.marks[place] |= CLOSED;
        was_open
    }

    #[inline]
    pub(super) fn cost(&self, place: usize) -> u64 {
        !self.marks[self.slot(place)] >> 4 & COSTS
    }

    /// The number of the direction in which the cell was entered.
    #[inline]
    pub(super) fn step_into(&self, place: usize) -> usize {
        (self.marks[self.slot(place)] & STEP) as usize
    }
}
