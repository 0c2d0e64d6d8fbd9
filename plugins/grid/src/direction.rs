use bevy_math::IVec2;
use serde::{Deserialize, Serialize};

/// The way to one of a cell's eight neighbours. North is up, towards row 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the points of the compass")]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Direction {
    /// All eight, clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// The four that are not diagonal, clockwise from north.
    pub(crate) const STRAIGHT: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// What to add to a cell to get its neighbour.
    #[inline]
    pub const fn offset(self) -> IVec2 {
        const X: [i32; 8] = [0, 1, 1, 1, 0, -1, -1, -1];
        const Y: [i32; 8] = [-1, -1, 0, 1, 1, 1, 0, -1];
        IVec2::new(X[self as usize], Y[self as usize])
    }

    /// The direction that has the same signs as `offset`. Zero has none.
    #[inline]
    pub fn of(offset: IVec2) -> Option<Self> {
        use Direction::*;
        const NUMBERS: [Option<Direction>; 9] = [
            Some(NorthWest),
            Some(North),
            Some(NorthEast),
            Some(West),
            None,
            Some(East),
            Some(SouthWest),
            Some(South),
            Some(SouthEast),
        ];
        NUMBERS[(3 * offset.y.signum() + offset.x.signum() + 4) as usize]
    }

    /// Whether it changes both coordinates.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self as usize % 2 == 1
    }

    /// This direction turned clockwise by some eighths of a circle.
    #[inline]
    pub const fn turned(self, eighths: i32) -> Self {
        Self::ALL[((self as i32).wrapping_add(eighths) & 7) as usize]
    }
}
