//! One bit for each cell, laid out so that one load gives the cells that lie ahead.

use bevy_math::IVec2;

use crate::Direction;

/// How many bits of [`Lanes::ahead`] are meant.
pub(crate) const WINDOW: i32 = 57;

/// The grid as lanes that all run in one direction, with a border of unset cells.
#[derive(Clone, Debug)]
pub(crate) struct Lanes {
    bytes: Vec<u8>,
    origin: i32,
    steps: IVec2,
    /// From a cell to the one beside it in the next lane.
    pub(crate) stride: i32,
}

impl Lanes {
    /// `is_set` goes by the values of `cells`, which are in rows.
    pub(crate) fn new(
        size: IVec2,
        direction: Direction,
        cells: &[u8],
        is_set: &[bool; 256],
    ) -> Self {
        let along = direction.offset();
        let across = IVec2::ONE - along.abs();
        let (length, count) = (size.dot(along.abs()), size.dot(across));
        let first = (size - 1) * (-along).max(IVec2::ZERO);
        let (stride, mut lanes) = (length + 2, Vec::new());
        lanes.resize((stride * (count + 2)) as usize / 8 + 16, 0);
        let [first_cell, next_lane, next_cell] =
            [first, across, along].map(|cell| cell.y * size.x + cell.x);
        for lane in 0..count {
            let (start, bit) = (first_cell + next_lane * lane, stride * (lane + 1) + 1);
            // Gathering a word in a register is several times as fast as setting each bit in memory.
            for from in (0..length).step_by(WINDOW as usize) {
                let word = (from..length.min(from + WINDOW)).rev().fold(0, |word, place| {
                    word << 1
                        | u64::from(
                            is_set[usize::from(cells[(start + next_cell * place) as usize])],
                        )
                });
                let bit = (bit + from) as usize;
                let parts = (word << (bit % 8)).to_le_bytes();
                lanes[bit / 8..][..8].iter_mut().zip(parts).for_each(|(byte, part)| *byte |= part);
            }
        }
        Self {
            bytes: lanes,
            origin: stride + 1 - first.dot(along),
            steps: along + across * stride,
            stride,
        }
    }

    /// The cell may be on the border.
    #[inline]
    pub(crate) fn bit(&self, cell: IVec2) -> i32 {
        self.origin + cell.x * self.steps.x + cell.y * self.steps.y
    }

    /// The lowest bit is this one, and the others are those that follow it.
    #[inline]
    pub(crate) fn ahead(&self, bit: i32) -> u64 {
        let bit = bit as u32 as usize;
        let word = self.bytes.get(bit / 8..bit / 8 + 8).and_then(|bytes| bytes.try_into().ok());
        u64::from_le_bytes(word.unwrap_or_default()) >> (bit % 8)
    }

    #[inline]
    pub(crate) fn has(&self, cell: IVec2) -> bool {
        self.ahead(self.bit(cell)) & 1 != 0
    }

    pub(crate) fn flip(&mut self, cell: IVec2) {
        let bit = self.bit(cell) as usize;
        self.bytes[bit / 8] ^= 1 << (bit % 8);
    }
}
