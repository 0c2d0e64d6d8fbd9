use bevy_math::IVec2;

use crate::Grid;

/// The cells between two others: at each depth one, or two where the line runs exactly between them.
#[derive(Clone, Copy)]
struct Line {
    from: IVec2,
    forward: IVec2,
    depth: i32,
    column: i32,
}

impl Line {
    fn new(grid: &Grid, from: IVec2, to: IVec2) -> Option<Self> {
        grid.index(from).and(grid.index(to))?;
        let offset = to - from;
        let depth = offset.abs().max_element();
        let forward =
            if offset.x.abs() == depth { offset.with_y(0) } else { offset.with_x(0) }.signum();
        Some(Self { from, forward, depth, column: offset.dot(forward.perp()) })
    }

    /// The left and the right cell, which are mostly the same.
    fn at(self, row: i32) -> [IVec2; 2] {
        let halves = 2 * self.column * row + self.depth;
        let right = self.from
            + self.forward * row
            + self.forward.perp() * halves.div_euclid(2 * self.depth);
        [right - self.forward.perp() * i32::from(halves % (2 * self.depth) == 0), right]
    }

    /// The line gets through on either side, but once it has grazed a wall, that side stays in shadow.
    fn lit_side(self, grid: &Grid) -> Option<usize> {
        let clear = &grid.lookup.transparent[0];
        let is_clear = |bit| clear.ahead(bit) & 1 != 0;
        let mut bit = clear.bit(self.from);
        let [forward, aside] =
            [self.forward, self.forward.perp()].map(|way| clear.bit(self.from + way) - bit);
        // It follows `at` from row to row, with no division.
        let (mut halves, whole, mut left, mut right) = (self.depth, 2 * self.depth, true, true);
        for _ in 1..self.depth {
            halves += 2 * self.column;
            let drift = i32::from(halves >= whole) - i32::from(halves < 0);
            halves -= drift * whole;
            bit += forward + drift * aside;
            left &= is_clear(bit - aside * i32::from(halves == 0));
            right &= is_clear(bit);
            (left | right).then_some(())?;
        }
        Some(usize::from(!left))
    }
}

/// Whether one cell can be seen from another, at any range. For a transparent `to` this is what a
/// [`FieldOfView`](crate::FieldOfView) says, at the cost of one line.
pub fn line_of_sight(grid: &Grid, from: IVec2, to: IVec2) -> bool {
    Line::new(grid, from, to).and_then(|line| line.lit_side(grid)).is_some()
}

/// The cells that a shot passes, after `from` and up to `to`, if and only if there is a
/// [`line_of_sight`]. All before the last are transparent.
pub fn line_of_fire(
    grid: &Grid,
    from: IVec2,
    to: IVec2,
) -> Option<impl Iterator<Item = IVec2> + use<>> {
    let line = Line::new(grid, from, to)?;
    let side = line.lit_side(grid)?;
    Some((1..=line.depth).map(move |row| line.at(row)[side]))
}
