use bevy_math::IVec2;

use crate::Grid;

/// Whether one cell can be seen from another, at any range. For a transparent `to` this is what a
/// [`FieldOfView`](crate::FieldOfView) says, at the cost of one line.
pub fn line_of_sight(grid: &Grid, from: IVec2, to: IVec2) -> bool {
    if grid.index(from).is_none() || grid.index(to).is_none() {
        return false;
    }
    let offset = to - from;
    let depth = offset.abs().max_element();
    let forward =
        if offset.x.abs() == depth { offset.with_y(0) } else { offset.with_x(0) }.signum();
    let column = offset.dot(forward.perp());

    // A line that runs exactly between two cells gets through on either side, but once it has
    // grazed a wall, that side stays in shadow.
    let (mut is_left_lit, mut is_right_lit) = (true, true);
    (1..depth).all(|row| {
        let halves = 2 * column * row + depth;
        let right = from + forward * row + forward.perp() * halves.div_euclid(2 * depth);
        if halves % (2 * depth) != 0 {
            return grid.is_transparent(right);
        }
        is_left_lit &= grid.is_transparent(right - forward.perp());
        is_right_lit &= grid.is_transparent(right);
        is_left_lit || is_right_lit
    })
}
