//! Which neighbours a search has to look at. On even ground most are reached as cheaply by another
//! way, so of equal paths only those are followed that slant first and then go straight.

use crate::Movement;

/// In place of a direction: nothing is known about how the cell was reached.
pub(crate) const ANY_WAY: usize = 8;
const STRAIGHT: u8 = 0b0101_0101;

/// By the direction of arrival and the open neighbours. Each set has a bit for each of `Direction::ALL`.
pub(crate) type Onward = [[u8; 256]; 9];

static TABLES: [Onward; 3] =
    [table(Movement::Straight), table(Movement::Diagonal), table(Movement::DiagonalAroundCorners)];

impl Movement {
    #[inline]
    pub(crate) fn onward(self) -> &'static Onward {
        &TABLES[self as usize]
    }
}

const fn table(movement: Movement) -> Onward {
    let (mut table, mut entry) = ([[0; 256]; 9], 0);
    while entry < 9 * 256 {
        let (came, open) = (entry / 256, entry as u8);
        let allowed = open
            & match movement {
                Movement::Straight => STRAIGHT,
                Movement::Diagonal => u8::MAX,
                Movement::DiagonalAroundCorners => {
                    STRAIGHT | open.rotate_left(1) & open.rotate_right(1)
                }
            };
        // Turned so that bit 0 is straight on, and mirrored for the left side.
        let right = open.rotate_right(came as u32);
        let turns = 1
            | turns_right(movement, came, right)
            | mirrored(turns_right(movement, came, mirrored(right)));
        table[came][open as usize] =
            allowed & if came == ANY_WAY { u8::MAX } else { turns.rotate_left(came as u32) };
        entry += 1;
    }
    table
}

const fn mirrored(ways: u8) -> u8 {
    ways.reverse_bits().rotate_left(1)
}

/// Bit 1 is half right, bit 2 right, and bit 3 right behind.
const fn turns_right(movement: Movement, came: usize, open: u8) -> u8 {
    let (is_slant, is_beside_open, is_behind_open) =
        (came % 2 == 1, open & 0b100 != 0, open & 0b1000 != 0);
    match movement {
        Movement::Diagonal if is_slant && !is_behind_open => 0b110,
        Movement::Diagonal if !is_beside_open => 0b10,
        Movement::Diagonal | Movement::DiagonalAroundCorners if is_slant => 0b10,
        Movement::DiagonalAroundCorners if !is_behind_open => 0b110,
        // North and south play the part of the slants.
        Movement::Straight if came.is_multiple_of(4) || !is_behind_open => 0b100,
        _ => 0,
    }
}
