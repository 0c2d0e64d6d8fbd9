//! The map from the field to 16-bit coordinates.

use bevy::{math::DVec2, prelude::*};

use crate::{Field, Sweep};

const UNITS: f64 = 65536.0;
/// A box may cover a quarter of the torus, so that two of them overlap in one place at most.
const LARGEST: f64 = UNITS / 4.0;
/// A wider field is folded onto itself, which only adds candidates.
const MOST_WIDTHS: f32 = 8192.0;
/// A row's height, in typical widths.
const ROW_HEIGHT: f32 = 8.0;
const SAMPLES: usize = 48;

/// A box on the torus. It covers both of its ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub(super) left: u16,
    pub(super) width: u16,
    pub(super) top: u16,
    pub(super) height: u16,
    pub(super) index: u32,
}

pub(super) struct Torus {
    scale: DVec2,
    /// A coordinate shifted right by this much is a column, or a row.
    pub(super) column_shift: u32,
    pub(super) row_shift: u32,
}

impl Torus {
    /// Any torus gives the same pairs. This one, from a sample, gives them quickly.
    pub(super) fn fitting(sweeps: &[Sweep], field: Field) -> Self {
        let (mut widths, mut count, mut spread) = ([0.0; SAMPLES], 0, Rect::EMPTY);
        for number in 0..SAMPLES {
            // The odd offsets keep a pattern in the list from hiding a kind of body.
            let index = (number * sweeps.len() / SAMPLES + number * number % 7) % sweeps.len();
            let (middle, half) = sweeps[index].bounds();
            spread = if middle.is_finite() { spread.union_point(middle) } else { spread };
            widths[count] = half.element_sum();
            count += usize::from(widths[count].is_normal());
        }
        let widths = &mut widths[..count];
        let typical = if widths.is_empty() {
            spread.size().max_element() / sweeps.len() as f32
        } else {
            let median = *widths.select_nth_unstable_by(count / 2, f32::total_cmp).1;
            widths.iter().map(|width| width.min(64.0 * median)).sum::<f32>() / count as f32
        };
        // A unit has to stay coarser than the rounding of a way across an edge.
        let finest = field.size().map_or(1e-20, |size| size.max_element() / (32.0 * MOST_WIDTHS));
        let typical = typical.max(finest).min(1e20);
        let period = match field.size() {
            Some(size) => {
                size.as_dvec2() / (size / (MOST_WIDTHS * typical)).ceil().max(Vec2::ONE).as_dvec2()
            }
            None => ((1.5 * spread.size() / typical)
                .max(Vec2::splat(64.0))
                .min(Vec2::splat(MOST_WIDTHS))
                * typical)
                .as_dvec2(),
        };
        let shift =
            |wanted: f64, most: usize| 16 - (wanted as usize).min(most).clamp(16, 1 << 14).ilog2();
        Self {
            scale: UNITS / period,
            column_shift: shift(2.0 * period.x / f64::from(typical), 4 * sweeps.len()),
            row_shift: shift(period.y / f64::from(ROW_HEIGHT * typical), sweeps.len() / 4),
        }
    }

    /// A box around the whole sweep that starts at the edge of a column, unless it is too large.
    #[inline]
    pub(super) fn patch(&self, sweep: &Sweep, index: u32) -> Option<Patch> {
        let half_travel = sweep.travel.as_dvec2() * 0.5;
        let middle = (sweep.center.as_dvec2() - half_travel) * self.scale;
        // The extra unit covers all rounding.
        let half = (half_travel.abs() + f64::from(sweep.radius.abs())) * self.scale + 1.0;
        let fits = half.cmple(DVec2::splat(LARGEST / 2.0)) & middle.abs().cmplt(DVec2::splat(1e15));
        let (low, high) = (middle - half, middle + half);
        let left = wrapped(low.x) >> self.column_shift << self.column_shift;
        let top = wrapped(low.y);
        fits.all().then_some(Patch {
            left,
            width: wrapped(high.x).wrapping_sub(left),
            top,
            height: wrapped(high.y).wrapping_sub(top),
            index,
        })
    }
}

/// The low bits of the nearest whole number, which this sum moves to the low bits of the float.
#[inline]
fn wrapped(coordinate: f64) -> u16 {
    (coordinate + (3_u64 << 51) as f64).to_bits() as u16
}
