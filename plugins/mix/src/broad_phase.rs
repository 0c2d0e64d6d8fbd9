//! Finds the pairs that touch without trying every pair.
//!
//! Boxes are put on a 16-bit torus, where wrapping is overflow. Two counting sorts deal them into
//! rows, each in order from left to right, and each box is then compared with eight neighbours at
//! a time. A large box lies in several rows, and one too large for the torus is tried against all.

mod rows;
mod torus;

use bevy::prelude::*;

use crate::{Field, Sweep};
use rows::Rows;
use torus::{Patch, Torus};

/// Up to so many circles are quicker to try against all others than to sort.
const FEW: usize = 12;

/// The search for touching pairs, as plain data with no `App`. Keep it, to reuse its memory.
///
/// It finds exactly the pairs for which [`Sweep::first_touch`] gives a time, in no special order.
#[derive(Default)]
pub struct BroadPhase {
    patches: Vec<Patch>,
    giants: Vec<usize>,
    rows: Rows,
    candidates: Vec<[u32; 2]>,
}

impl BroadPhase {
    /// Calls `found` once for each two circles that touch, with their indices and the time.
    pub fn among(&mut self, sweeps: &[Sweep], field: Field, found: impl FnMut(usize, usize, f32)) {
        self.search(sweeps, field, |_, _| true, found);
    }

    /// The same for each pair of one circle before `split` and one from there on, in that order.
    pub fn between(
        &mut self,
        sweeps: &[Sweep],
        split: usize,
        field: Field,
        mut found: impl FnMut(usize, usize, f32),
    ) {
        let (left, right) = (0..split.min(sweeps.len()), split..sweeps.len());
        let found = &mut |a: usize, b: usize, time| found(a.min(b), a.max(b), time);
        let (few, many) = if left.len() < right.len() { (left, right) } else { (right, left) };
        if few.len() <= FEW {
            few.for_each(|one| against(sweeps, one, many.clone(), field, &mut *found));
        } else {
            self.search(sweeps, field, |a, b| (a < split) != (b < split), found);
        }
    }

    fn search(
        &mut self,
        sweeps: &[Sweep],
        field: Field,
        is_wanted: impl Fn(usize, usize) -> bool,
        mut found: impl FnMut(usize, usize, f32),
    ) {
        self.giants.clear();
        self.candidates.clear();
        if sweeps.len() <= FEW {
            self.giants.extend(0..sweeps.len());
        } else {
            let torus = Torus::fitting(sweeps, field);
            self.patches.clear();
            for (index, sweep) in sweeps.iter().enumerate() {
                match torus.patch(sweep, index as u32) {
                    Some(patch) => self.patches.push(patch),
                    None => self.giants.push(index),
                }
            }
            self.rows.deal(&self.patches, &torus);
            self.rows.overlaps(&torus, &mut self.candidates);
        }
        // Sifted with no branch, since whether two boxes' circles meet is a coin toss.
        let (sieve, mut kept) = (Sieve::new(field), 0);
        for next in 0..self.candidates.len() {
            let pair @ [a, b] = self.candidates[next];
            self.candidates[kept] = pair;
            kept += usize::from(sieve.passes(&sweeps[a as usize], &sweeps[b as usize]));
        }
        for [a, b] in self.candidates[..kept].iter().map(|pair| pair.map(|index| index as usize)) {
            if is_wanted(a, b)
                && let Some(time) = sweeps[a].first_touch(&sweeps[b], field)
            {
                found(a, b, time);
            }
        }
        for &giant in &self.giants {
            against(sweeps, giant, 0..sweeps.len(), field, |giant, other, time| {
                let is_new = other > giant || self.giants.binary_search(&other).is_err();
                if is_new && is_wanted(giant, other) {
                    found(giant, other, time);
                }
            });
        }
    }
}

/// Tries one circle against a run of others.
fn against(
    sweeps: &[Sweep],
    one: usize,
    others: std::ops::Range<usize>,
    field: Field,
    mut found: impl FnMut(usize, usize, f32),
) {
    let (ours, sieve) = (sweeps[one], Sieve::new(field));
    for (other, theirs) in others.clone().zip(&sweeps[others]) {
        if sieve.passes(&ours, theirs)
            && let Some(time) = ours.first_touch(theirs, field)
        {
            found(one, other, time);
        }
    }
}

/// A quick test that lets through every pair which touches, and few others.
struct Sieve {
    size: Vec2,
    rounding: f32,
}

impl Sieve {
    fn new(field: Field) -> Self {
        let rounding = field.size().map_or(0.0, |size| size.max_element() * 4.0 * f32::EPSILON);
        Self { size: field.size().unwrap_or(Vec2::INFINITY), rounding }
    }

    #[inline]
    fn passes(&self, a: &Sweep, b: &Sweep) -> bool {
        let gap = (a.center - b.center).abs();
        let gap = gap.min((self.size - gap).max(Vec2::ZERO));
        let room =
            (a.radius + b.radius).abs() + (a.travel - b.travel).abs().element_sum() + self.rounding;
        gap.length_squared() <= room * room * 1.001
    }
}
