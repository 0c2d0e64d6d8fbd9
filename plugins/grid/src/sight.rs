//! Symmetric shadowcasting: if one open cell sees another, that one sees it too.
//!
//! Each quadrant is lit a row at a time, with all the cells of a beam in one word.

use bevy_math::IVec2;
use serde::{Deserialize, Serialize};

use crate::{
    Grid,
    lanes::{Lanes, WINDOW},
};

/// How far sight goes. A plain number is a round reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// A circle. It is half a cell wider than its radius, which spares it four single-cell spikes.
    Round(u32),
    /// So many cells along each axis.
    Square(u32),
}

impl From<u32> for Reach {
    fn from(radius: u32) -> Self {
        Self::Round(radius)
    }
}

/// Whether an offset lies within a reach.
#[inline]
pub fn in_range(offset: IVec2, reach: impl Into<Reach>) -> bool {
    let [x, y] = offset.to_array().map(|part| u64::from(part.unsigned_abs()));
    match reach.into() {
        Reach::Round(radius) => x * x + y * y <= u64::from(radius) * (u64::from(radius) + 1),
        Reach::Square(radius) => x.max(y) <= radius.into(),
    }
}

/// Slopes are fixed-point numbers. On the largest grid their error stays far below `TIE`, and
/// `TIE` below the least gap between a slope and a cell's edge or centre, so results are exact.
const POINT: u32 = 48;
const ONE: i64 = 1 << POINT;
const TIE: i64 = ONE >> 18;

/// Each quadrant's way forward. Its columns run east, or south.
const QUADRANTS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::Y, IVec2::NEG_X, IVec2::X];

/// The cells that can be seen from one cell, the walls that bound them included.
///
/// Keep one and [`compute`](Self::compute) it again: it then allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct FieldOfView {
    origin: IVec2,
    /// The grid's, or zero if nothing is seen.
    size: IVec2,
    reach: Option<Reach>,
    /// For each depth from 0: the last column within reach, and the slope of half a column.
    depths: Vec<(i32, i64)>,
    /// For each quadrant and depth, `words` words with a bit for each column.
    seen: Vec<u64>,
    words: usize,
    /// The bit of column 0.
    middle: i32,
    beams: Vec<Beam>,
}

/// The light between two slopes, from a depth on.
#[derive(Clone, Copy, Debug)]
struct Beam {
    depth: usize,
    start: i64,
    end: i64,
}

impl FieldOfView {
    /// What can be seen from `origin`.
    pub fn new(grid: &Grid, origin: IVec2, reach: impl Into<Reach>) -> Self {
        let mut view = Self::default();
        view.compute(grid, origin, reach);
        view
    }

    /// Replaces the contents with what can be seen from `origin`.
    pub fn compute(&mut self, grid: &Grid, origin: IVec2, reach: impl Into<Reach>) {
        self.cast(grid, origin, reach.into());
    }

    fn cast(&mut self, grid: &Grid, origin: IVec2, reach: Reach) {
        let (Reach::Round(radius) | Reach::Square(radius)) = reach;
        let rows = radius.min(grid.size().max_element() as u32) as usize + 1;
        if (self.reach, self.depths.len()) != (Some(reach), rows) {
            self.measure(reach, rows);
        }
        self.seen.clear();
        self.seen.resize(4 * rows * self.words, 0);
        (self.origin, self.size) = (origin, IVec2::ZERO);
        if grid.index(origin).is_none() {
            return;
        }
        self.size = grid.size();
        for (quadrant, seen) in self.seen.chunks_exact_mut(rows * self.words).enumerate() {
            let lanes = &grid.lookup.transparent[quadrant / 2];
            let forward = lanes.stride * QUADRANTS[quadrant].element_sum();
            let (origin, depths, words, middle) =
                (lanes.bit(origin), &*self.depths, self.words, self.middle);
            Quadrant { lanes, origin, forward, depths, words, middle }.light(seen, &mut self.beams);
        }
    }

    fn measure(&mut self, reach: Reach, rows: usize) {
        let last_column = |depth: u64| match reach {
            Reach::Round(radius) => {
                (u64::from(radius) * (u64::from(radius) + 1) - depth * depth).isqrt().min(depth)
            }
            Reach::Square(_) => depth,
        };
        self.depths.clear();
        self.depths.extend(
            (0..rows as u64)
                .map(|depth| (last_column(depth) as i32, ONE / 2 / depth.max(1) as i64)),
        );
        self.middle = self.depths.iter().map(|&(last, _)| last).max().unwrap_or(0);
        (self.reach, self.words) = (Some(reach), self.middle as usize * 2 / 64 + 1);
    }

    /// Whether the cell can be seen.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        let IVec2 { x, y } = cell.wrapping_sub(self.origin);
        crate::grid::index(self.size, cell).is_some()
            && (cell == self.origin
                || self.has(usize::from(y > 0), y.abs(), x)
                || self.has(2 + usize::from(x > 0), x.abs(), y))
    }

    #[inline]
    fn has(&self, quadrant: usize, depth: i32, column: i32) -> bool {
        let (depth, bit) = (depth as usize, (column + self.middle) as usize);
        let is_within = self.depths.get(depth).is_some_and(|&(last, _)| column.abs() <= last);
        is_within
            && self.seen[(quadrant * self.depths.len() + depth) * self.words + bit / 64]
                >> (bit % 64)
                & 1
                != 0
    }

    /// Every cell that can be seen, once.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        let rows = self.depths.len();
        let quadrants = self.seen.chunks_exact((rows * self.words).max(1)).enumerate();
        let others = quadrants.flat_map(move |(quadrant, seen)| {
            let (forward, across) = (QUADRANTS[quadrant], IVec2::ONE - QUADRANTS[quadrant].abs());
            let words = (0..)
                .zip(seen.chunks_exact(self.words))
                .flat_map(|(depth, row)| (0..).zip(row).map(move |word| (depth, word)));
            words.flat_map(move |(depth, (number, &word))| {
                let bits =
                    std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
                let columns = bits
                    .take_while(|&bits| bits != 0)
                    .map(move |bits| 64 * number + bits.trailing_zeros() as i32 - self.middle);
                // A diagonal belongs to two quadrants.
                let is_new = move |&column: &i32| {
                    quadrant < 2
                        || column.abs() != depth
                        || !self.has(usize::from(column > 0), depth, forward.x * depth)
                };
                columns
                    .filter(is_new)
                    .map(move |column| self.origin + forward * depth + across * column)
            })
        });
        std::iter::once(self.origin)
            .chain(others)
            .filter(|&cell| crate::grid::index(self.size, cell).is_some())
    }
}

struct Quadrant<'a> {
    lanes: &'a Lanes,
    origin: i32,
    forward: i32,
    depths: &'a [(i32, i64)],
    words: usize,
    middle: i32,
}

impl Quadrant<'_> {
    /// The border of the lanes is opaque, and so keeps every beam on the grid.
    #[inline]
    fn light(&self, seen: &mut [u64], beams: &mut Vec<Beam>) {
        let mut next = Some(Beam { depth: 1, start: -ONE, end: ONE });
        while let Some(Beam { mut depth, mut start, mut end }) = next {
            while let Some(&(last_column, half)) = self.depths.get(depth) {
                let (low, high) = (start * depth as i64, end * depth as i64);
                // A slope that only grazes a cell leaves it out.
                let first = (((low + ONE / 2 + TIE) >> POINT) as i32).max(-last_column);
                let mut last = (((high + ONE / 2 - TIE) >> POINT) as i32).min(last_column);
                let edge = |column: i32| i64::from(2 * column - 1) * half;
                if last < first {
                    break;
                } else if last - first >= WINDOW {
                    last = first + WINDOW - 1;
                    beams.push(Beam { depth, start: edge(last + 1), end });
                    end = edge(last + 1);
                }
                let all = u64::MAX >> (63 - (last - first));
                let mut open =
                    self.lanes.ahead(self.origin + self.forward * depth as i32 + first) & all;
                // Seeing an open cell only when its centre is lit is what makes sight symmetric.
                let dim = u64::from(i64::from(first) << POINT < low - TIE)
                    | u64::from(i64::from(last) << POINT > high + TIE) << (last - first);
                let (lit, bit) = (all & !(open & dim), (first + self.middle) as usize);
                let word = depth * self.words + bit / 64;
                seen[word] |= lit << (bit % 64);
                if self.words > 1 && lit >> 1 >> (63 - bit % 64) != 0 {
                    seen[word + 1] |= lit >> 1 >> (63 - bit % 64);
                }

                depth += 1;
                if open == all {
                    continue;
                } else if open == 0 {
                    break;
                }
                loop {
                    let after_run = open + open.isolate_lowest_one();
                    let (from, to) = (
                        first + open.trailing_zeros() as i32,
                        first + after_run.trailing_zeros() as i32,
                    );
                    start = if from > first { edge(from) } else { start };
                    open &= after_run;
                    if open == 0 {
                        end = if to <= last { edge(to) } else { end };
                        break;
                    }
                    beams.push(Beam { depth, start, end: edge(to) });
                }
            }
            next = beams.pop();
        }
    }
}
