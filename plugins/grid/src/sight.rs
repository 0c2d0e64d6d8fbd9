//! Symmetric shadowcasting: if one open cell sees another, that one sees it too.

use bevy_math::IVec2;

use crate::{Direction, Grid, grid::index};

/// Whether an offset lies within a round range. The circle is half a cell wider than `range`,
/// which spares it four single-cell spikes.
#[inline]
pub fn in_range(offset: IVec2, range: u32) -> bool {
    let range = u64::from(range);
    let [x, y] = offset.to_array().map(|part| u64::from(part.unsigned_abs()));
    x * x + y * y <= range * range + range
}

/// The cells that can be seen from one cell, the walls that bound them included.
///
/// Keep one and [`compute`](Self::compute) it again: it then allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct FieldOfView {
    corner: IVec2,
    size: IVec2,
    seen: Vec<bool>,
    rows: Vec<Row>,
}

/// The part of one row of a quadrant that is not in shadow, between two slopes.
#[derive(Clone, Copy, Debug)]
struct Row {
    depth: i32,
    start: Slope,
    end: Slope,
}

/// Columns over depth, as an exact fraction with a positive denominator.
#[derive(Clone, Copy, Debug)]
struct Slope(i32, i32);

impl Slope {
    /// Through the middle of a cell's first edge.
    fn before(column: i32, depth: i32) -> Self {
        Self(2 * column - 1, 2 * depth)
    }
}

impl Row {
    /// The columns that the slopes pass through. A slope that only grazes a cell leaves it out.
    fn columns(self) -> std::ops::RangeInclusive<i32> {
        let Self { depth, start, end } = self;
        let first = (2 * depth * start.0 + start.1).div_euclid(2 * start.1);
        let last = -(end.1 - 2 * depth * end.0).div_euclid(2 * end.1);
        first..=last
    }

    /// Seeing an open cell only when its centre is lit is what makes sight symmetric.
    fn lights_centre(self, column: i32) -> bool {
        column * self.start.1 >= self.depth * self.start.0
            && column * self.end.1 <= self.depth * self.end.0
    }
}

impl FieldOfView {
    /// What can be seen from `origin` within a round `range`.
    pub fn new(grid: &Grid, origin: IVec2, range: u32) -> Self {
        let mut view = Self::default();
        view.compute(grid, origin, range);
        view
    }

    /// Replaces the contents with what can be seen from `origin` within a round `range`.
    pub fn compute(&mut self, grid: &Grid, origin: IVec2, range: u32) {
        self.seen.clear();
        self.size = IVec2::ZERO;
        if grid.index(origin).is_none() {
            return;
        }
        let reach = range.min(Grid::LARGEST as u32) as i32;
        self.corner = (origin - reach).max(IVec2::ZERO);
        self.size = (origin + reach + 1).min(grid.size()) - self.corner;
        self.seen.resize(self.size.element_product() as usize, false);
        self.reveal(origin);

        for forward in Direction::STRAIGHT.map(Direction::offset) {
            self.rows.push(Row { depth: 1, start: Slope(-1, 1), end: Slope(1, 1) });
            while let Some(row) = self.rows.pop() {
                if row.depth <= reach {
                    self.scan(grid, origin, forward, range, row);
                }
            }
        }
    }

    fn scan(&mut self, grid: &Grid, origin: IVec2, forward: IVec2, range: u32, mut row: Row) {
        let mut was_open = None;
        for column in row.columns() {
            let offset = forward * row.depth + forward.perp() * column;
            let is_open = grid.is_transparent(origin + offset);
            if (!is_open || row.lights_centre(column)) && in_range(offset, range) {
                self.reveal(origin + offset);
            }
            let edge = Slope::before(column, row.depth);
            match was_open {
                Some(false) if is_open => row.start = edge,
                Some(true) if !is_open => {
                    self.rows.push(Row { depth: row.depth + 1, end: edge, ..row })
                }
                _ => {}
            }
            was_open = Some(is_open);
        }
        if was_open == Some(true) {
            self.rows.push(Row { depth: row.depth + 1, ..row });
        }
    }

    fn reveal(&mut self, cell: IVec2) {
        if let Some(index) = index(self.size, cell - self.corner) {
            self.seen[index] = true;
        }
    }

    /// Whether the cell can be seen.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        index(self.size, cell.wrapping_sub(self.corner)).is_some_and(|index| self.seen[index])
    }

    /// Every cell that can be seen, row by row.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        let seen = (0..).zip(&self.seen).filter(|(_, seen)| **seen);
        seen.map(|(index, _)| self.corner + IVec2::new(index % self.size.x, index / self.size.x))
    }
}
