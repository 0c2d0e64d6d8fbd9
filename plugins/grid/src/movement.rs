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
        let offset = direction.offset();
        let toll = grid.toll(from.wrapping_add(offset));
        let has_room = || {
            [offset.with_x(0), offset.with_y(0)].iter().all(|&side| grid.is_walkable(from + side))
        };
        let is_allowed = toll > 0
            && (!direction.is_diagonal()
                || self == Self::Diagonal
                || (self == Self::DiagonalAroundCorners && has_room()));
        is_allowed.then_some(Self::base_cost(direction) * toll)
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
