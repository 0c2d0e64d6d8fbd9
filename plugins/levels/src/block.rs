//! The occupants of one square of cells.

use std::ops::Range;

use bevy::prelude::*;
use branches::prefetch_read_data;
use troupe_referee::Id;

use crate::Occupant;

/// A cell's block is the cell shifted right by this. Blocks are large, so that a look round reads
/// a few runs of memory and not many scattered ones.
pub(crate) const BITS: i32 = 5;
const SIDE: usize = 1 << BITS;

pub(crate) struct Block {
    /// By row, column and id.
    occupants: Vec<Occupant>,
    /// Where each row starts among them, and where the last ends.
    starts: [u32; SIDE + 1],
}

impl Default for Block {
    fn default() -> Self {
        Self { occupants: Vec::new(), starts: [0; _] }
    }
}

impl Block {
    /// The occupants of some rows, which are counted from its top.
    #[inline]
    fn places(&self, first: usize, last: usize) -> Range<usize> {
        self.starts[first] as usize..self.starts[last + 1] as usize
    }

    /// Those in the rows of an area that overlaps this block, which is at `place` among the blocks.
    #[inline]
    pub(crate) fn rows(&self, place: IVec2, area: IRect) -> &[Occupant] {
        let top = place.y << BITS;
        let (first, last) = (area.min.y.max(top), area.max.y.min(top | (SIDE as i32 - 1)));
        self.occupants.get(self.places(row(first), row(last))).unwrap_or_default()
    }

    /// The occupants of a cell, and the rest of its row.
    #[inline]
    pub(crate) fn from(&self, cell: IVec2) -> &[Occupant] {
        let row = &self.occupants[self.places(row(cell.y), row(cell.y))];
        &row[row.partition_point(|other| other.cell.x < cell.x)..]
    }

    #[inline]
    pub(crate) fn find(&self, cell: IVec2, entity: Entity) -> Option<usize> {
        let start = self.starts[row(cell.y)] as usize;
        Some(start + self.occupants[start..].iter().position(|other| other.entity == entity)?)
    }

    pub(crate) fn set_solid(&mut self, place: usize, is_solid: bool) {
        self.occupants[place].is_solid = is_solid;
    }

    pub(crate) fn insert(&mut self, occupant: Occupant) {
        let place = self.occupants.partition_point(|other| order(other) < order(&occupant));
        self.occupants.insert(place, occupant);
        self.starts[row(occupant.cell.y) + 1..].iter_mut().for_each(|start| *start += 1);
    }

    pub(crate) fn remove(&mut self, place: usize) -> Occupant {
        let occupant = self.occupants.remove(place);
        self.starts[row(occupant.cell.y) + 1..].iter_mut().for_each(|start| *start -= 1);
        occupant
    }

    /// Moves an occupant to another of its cells. A step passes few others, if any.
    #[inline]
    pub(crate) fn shift(&mut self, mut place: usize, cell: IVec2) {
        let all = &mut self.occupants[..];
        let (from, to) = (row(all[place].cell.y), row(cell.y));
        let occupant = Occupant { cell, ..all[place] };
        while place > 0 && order(&all[place - 1]) > order(&occupant) {
            all[place] = all[place - 1];
            place -= 1;
        }
        while let Some(&next) = all.get(place + 1).filter(|next| order(next) < order(&occupant)) {
            all[place] = next;
            place += 1;
        }
        all[place] = occupant;
        for start in &mut self.starts[from.min(to) + 1..from.max(to) + 1] {
            *start = start.wrapping_add_signed(if to < from { 1 } else { -1 });
        }
    }

    /// Asks for the occupants in and around a cell's row.
    #[inline]
    pub(crate) fn prefetch(&self, cell: IVec2) {
        let own = self.occupants.as_ptr().wrapping_add(self.starts[row(cell.y)] as usize);
        for line in -2..=2 {
            prefetch_read_data::<_, 0>(own.wrapping_byte_offset(64 * line));
        }
    }
}

#[inline]
fn row(y: i32) -> usize {
    y as usize % SIDE
}

#[inline]
fn order(occupant: &Occupant) -> (i64, Id) {
    let IVec2 { x, y } = occupant.cell;
    ((i64::from(y) << BITS) + i64::from(x & (SIDE as i32 - 1)), occupant.id)
}
