use bevy_math::IVec2;
use serde::{Deserialize, Serialize};

use crate::{Direction, Grid};

/// Which steps a path may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Movement {
    /// To the four straight neighbours.
    Straight,
    /// To all eight neighbours.
    #[default]
    Diagonal,
    /// To all eight, but diagonally only if both cells beside the step are walkable.
    DiagonalAroundCorners,
}

impl Movement {
    /// The cost of a straight step on ordinary ground. Costs are integers, so that every platform
    /// finds the same path.
    pub const STRAIGHT_COST: u64 = 408;
    /// The cost of a diagonal step: 577/408 is the square root of two to six digits.
    pub const DIAGONAL_COST: u64 = 577;

    /// The directions that it uses.
    pub fn directions(self) -> &'static [Direction] {
        match self {
            Self::Straight => &Direction::STRAIGHT,
            Self::Diagonal | Self::DiagonalAroundCorners => &Direction::ALL,
        }
    }

    /// What the step from a cell costs, or `None` if it is not allowed.
    #[inline]
    pub fn step_cost(self, grid: &Grid, from: IVec2, direction: Direction) -> Option<u64> {
        let toll = grid.toll(from.wrapping_add(direction.offset()));
        (toll > 0 && self.has_room(grid, from, direction))
            .then_some(Self::base_cost(direction) * toll)
    }

    /// Whether a step can be taken. It reads an eighth of the memory that its cost does.
    #[inline]
    pub fn allows(self, grid: &Grid, from: IVec2, direction: Direction) -> bool {
        let to = from.wrapping_add(direction.offset());
        grid.index(to).is_some()
            && grid.lookup.rows().has(to)
            && self.has_room(grid, from, direction)
    }

    #[inline]
    fn has_room(self, grid: &Grid, from: IVec2, direction: Direction) -> bool {
        let sides = [direction.offset().with_x(0), direction.offset().with_y(0)];
        !direction.is_diagonal()
            || self == Self::Diagonal
            || (self == Self::DiagonalAroundCorners
                && sides.iter().all(|&side| grid.is_walkable(from + side)))
    }

    #[inline]
    pub(crate) const fn base_cost(direction: Direction) -> u64 {
        if direction.is_diagonal() { Self::DIAGONAL_COST } else { Self::STRAIGHT_COST }
    }

    /// The cost between two cells if nothing were in the way.
    #[inline]
    pub fn estimate(self, from: IVec2, to: IVec2) -> u64 {
        let (dx, dy) = (u64::from(from.x.abs_diff(to.x)), u64::from(from.y.abs_diff(to.y)));
        match self {
            Self::Straight => (dx + dy) * Self::STRAIGHT_COST,
            _ => dx.abs_diff(dy) * Self::STRAIGHT_COST + dx.min(dy) * Self::DIAGONAL_COST,
        }
    }
}
