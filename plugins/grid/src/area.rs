use bevy_math::{IRect, IVec2};
use serde::{Deserialize, Serialize};

use crate::{Grid, cells_in, in_range, line_of_fire, line_of_sight};

/// The cells that something affects when it is aimed at one. A rule and its preview can share it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spread {
    /// Only that cell.
    #[default]
    Cell,
    /// Every cell on the way there.
    Line,
    /// Those within this radius of it, as far as they can be seen from it.
    Burst(u8),
    /// A wedge of about 60 degrees, which ends as far off as that cell is.
    Cone,
}

impl Spread {
    /// The cells, nearest to `from` first. There are none without a [`line_of_sight`].
    pub fn cells(self, grid: &Grid, from: IVec2, target: IVec2) -> Vec<IVec2> {
        let Some(line) = line_of_fire(grid, from, target) else { return Vec::new() };
        let around = |middle, reach: u32| {
            let square = cells_in(IRect::from_center_half_size(middle, IVec2::splat(reach as i32)));
            square.filter(move |&cell| {
                in_range(cell - middle, reach) && line_of_sight(grid, middle, cell)
            })
        };
        let aim = (target - from).as_i64vec2();
        let is_in_cone = |cell: &IVec2| {
            let offset = (cell - from).as_i64vec2();
            let (along, length) = (offset.dot(aim), offset.length_squared());
            along > 0
                && length <= aim.length_squared()
                && 4 * along * along >= 3 * length * aim.length_squared()
        };
        let mut cells: Vec<_> = match self {
            Self::Cell => vec![target],
            Self::Line => line.collect(),
            Self::Burst(radius) => around(target, radius.into()).collect(),
            Self::Cone => {
                around(from, aim.length_squared().isqrt() as u32 + 1).filter(is_in_cone).collect()
            }
        };
        cells.sort_by_key(|cell| cell.distance_squared(from));
        cells
    }
}
