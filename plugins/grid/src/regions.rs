//! Which walkable cells are joined, worked out over runs of cells and only when somebody asks.

use std::sync::{Mutex, OnceLock, PoisonError};

use bevy_math::IVec2;

use crate::lanes::{Lanes, WINDOW};

#[derive(Debug, Default)]
pub(crate) struct LazyRegions {
    known: OnceLock<Regions>,
    /// The memory of the last ones.
    spare: Mutex<Regions>,
}

impl Clone for LazyRegions {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl LazyRegions {
    pub(crate) fn is_known(&self) -> bool {
        self.known.get().is_some()
    }

    pub(crate) fn get(&self, rows: &Lanes, size: IVec2, joins_corners: bool) -> &Regions {
        self.known.get_or_init(|| {
            let mut regions =
                std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
            regions.label(rows, size, joins_corners);
            regions
        })
    }

    pub(crate) fn forget(&mut self) {
        if let Some(old) = self.known.take() {
            self.spare = Mutex::new(old);
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Regions {
    /// Where each row's runs begin, and where the last row's end.
    rows: Vec<u32>,
    /// Each run's first cell, and the one after its last.
    edges: Vec<u16>,
    /// For each run, an earlier one of its region. In the end it is the first.
    leaders: Vec<u32>,
}

impl Regions {
    pub(crate) fn of(&self, cell: IVec2) -> u32 {
        let [first, end] = [0, 1].map(|row| self.rows[(cell.y + row) as usize] as usize);
        let run = self.runs()[first..end].partition_point(|&[_, end]| i32::from(end) <= cell.x);
        self.leaders[first + run]
    }

    fn runs(&self) -> &[[u16; 2]] {
        self.edges.as_chunks().0
    }

    fn label(&mut self, lanes: &Lanes, size: IVec2, joins_corners: bool) {
        self.rows.clear();
        self.edges.clear();
        self.leaders.clear();
        for y in 0..size.y {
            self.rows.push(self.edges.len() as u32 / 2);
            for x in (0..=size.x).step_by(WINDOW as usize - 1) {
                let bits = lanes.ahead(lanes.bit(IVec2::new(x - 1, y)));
                let mut changes =
                    (bits ^ bits >> 1) & ((1 << (size.x + 1 - x).min(WINDOW - 1)) - 1);
                while changes != 0 {
                    self.edges.push(x as u16 + changes.trailing_zeros() as u16);
                    changes &= changes - 1;
                }
            }
        }
        let count = self.edges.len() as u32 / 2;
        self.rows.push(count);
        self.leaders.extend(0..count);

        let slack = u16::from(joins_corners);
        for y in 1..size.y as usize {
            let (mut upper, mut lower) = (self.rows[y - 1], self.rows[y]);
            while upper < self.rows[y] && lower < self.rows[y + 1] {
                let ([a, a_end], [b, b_end]) =
                    (self.runs()[upper as usize], self.runs()[lower as usize]);
                if a < b_end + slack && b < a_end + slack {
                    let (ours, theirs) = (self.root(upper), self.root(lower));
                    self.leaders[ours.max(theirs) as usize] = ours.min(theirs);
                }
                (upper, lower) =
                    (upper + u32::from(a_end <= b_end), lower + u32::from(a_end > b_end));
            }
        }
        for run in 0..self.leaders.len() {
            self.leaders[run] = self.leaders[self.leaders[run] as usize];
        }
    }

    fn root(&mut self, mut run: u32) -> u32 {
        while self.leaders[run as usize] != run {
            self.leaders[run as usize] = self.leaders[self.leaders[run as usize] as usize];
            run = self.leaders[run as usize];
        }
        run
    }
}
