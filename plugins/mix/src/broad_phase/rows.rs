//! Boxes dealt into rows, and the sweep along each.

use std::ops::Range;

use wide::i16x8;

use super::torus::{Patch, Torus};

const LANES: usize = 8;

/// The boxes of all rows, one row after another, in arrays that can be read eight at a time.
#[derive(Default)]
pub(super) struct Rows {
    column_ends: Vec<u32>,
    by_column: Vec<Patch>,
    row_ends: Vec<u32>,
    patches: Vec<Patch>,
    lefts: Vec<i16>,
    bottoms: Vec<i16>,
    heights: Vec<i16>,
}

impl Rows {
    pub(super) fn deal(&mut self, patches: &[Patch], torus: &Torus) {
        let Torus { column_shift, row_shift, .. } = *torus;
        let last_row = usize::from(u16::MAX >> row_shift);
        let rows_of = |patch: &Patch| {
            let top = usize::from(patch.top);
            (top >> row_shift, (top + usize::from(patch.height)) >> row_shift)
        };
        self.column_ends.clear();
        self.column_ends.resize(1 << (16 - column_shift), 0);
        self.row_ends.clear();
        self.row_ends.resize(last_row + 1, 0);
        for patch in patches {
            self.column_ends[usize::from(patch.left >> column_shift)] += 1;
            let (first, last) = rows_of(patch);
            // Most boxes lie in one row or two, and a branch between those would be a coin toss.
            self.row_ends[first] += 1;
            self.row_ends[(first + 1) & last_row] += u32::from(last > first);
            (first + 2..last + 1).for_each(|row| self.row_ends[row & last_row] += 1);
        }
        counts_to_starts(&mut self.column_ends);
        let total = counts_to_starts(&mut self.row_ends);

        self.by_column.resize(patches.len(), Patch::default());
        for patch in patches {
            let end = &mut self.column_ends[usize::from(patch.left >> column_shift)];
            self.by_column[*end as usize] = *patch;
            *end += 1;
        }
        self.patches.resize(total + LANES, Patch::default());
        for patch in &self.by_column {
            let mut put = |row: usize, is_there: bool| {
                let end = &mut self.row_ends[row & last_row];
                self.patches[if is_there { *end as usize } else { total }] = *patch;
                *end += u32::from(is_there);
            };
            let (first, last) = rows_of(patch);
            put(first, true);
            put(first + 1, last > first);
            (first + 2..last + 1).for_each(|row| put(row, true));
        }
        let fill = |lanes: &mut Vec<i16>, value: fn(&Patch) -> u16| {
            lanes.clear();
            lanes.extend(self.patches.iter().map(|patch| value(patch).cast_signed()));
        };
        fill(&mut self.lefts, |patch| patch.left);
        fill(&mut self.bottoms, |patch| patch.top.wrapping_add(patch.height));
        fill(&mut self.heights, |patch| patch.height);
    }

    /// Lists each two boxes that overlap, once.
    pub(super) fn overlaps(&self, torus: &Torus, pairs: &mut Vec<[u32; 2]>) {
        let mut start = 0;
        for (row, &end) in self.row_ends.iter().enumerate() {
            let end = end as usize;
            let starts_here = |patch: &Patch| usize::from(patch.top >> torus.row_shift) == row;
            for (next, patch) in (start + 1..).zip(&self.patches[start..end]) {
                // Two boxes that both come from the row above have met there.
                let mut note = |other: &Patch| {
                    if starts_here(patch) | starts_here(other) {
                        pairs.push([patch.index, other.index]);
                    }
                };
                self.scan(patch, next..end, &mut note);
                if let (right, true) = patch.left.overflowing_add(patch.width) {
                    let reached =
                        self.patches[start..end].partition_point(|other| other.left <= right);
                    self.scan(patch, start..start + reached, &mut note);
                }
            }
            start = end;
        }
    }

    /// Finds the boxes that overlap `patch` among some that start no further left.
    #[inline(always)]
    fn scan(
        &self,
        patch: &Patch,
        Range { mut start, end }: Range<usize>,
        note: &mut impl FnMut(&Patch),
    ) {
        // With the top bit flipped, a signed comparison is an unsigned one.
        let flipped = |value: u16| i16x8::splat(value.cast_signed() ^ i16::MIN);
        let (left, width) = (flipped(patch.left), flipped(patch.width));
        let (top, height) = (flipped(patch.top), flipped(patch.height));
        loop {
            let lanes = |values: &[i16]| i16x8::from_slice_unaligned(&values[start..start + LANES]);
            let too_far_right = (lanes(&self.lefts) - left).simd_gt(width).to_bitmask();
            let apart =
                (lanes(&self.bottoms) - top).simd_gt(lanes(&self.heights) + height).to_bitmask();
            let in_reach = !too_far_right & ((1 << (end - start).min(LANES)) - 1);
            let mut hits = in_reach & !apart;
            while hits != 0 {
                note(&self.patches[start + hits.trailing_zeros() as usize]);
                hits &= hits - 1;
            }
            if in_reach >> (LANES - 1) == 0 {
                return;
            }
            start += LANES;
        }
    }
}

/// Returns the total.
fn counts_to_starts(counts: &mut [u32]) -> usize {
    counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start)) as usize
}
