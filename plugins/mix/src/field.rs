use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// No more copies of a circle than this lie side by side.
const MOST_COPIES: f32 = 64.0;

/// The space that bodies move in. It is game state, and has no edges until you insert another.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    size: Option<Vec2>,
}

impl Field {
    /// A plane with no edges.
    pub const OPEN: Self = Self { size: None };

    /// A rectangle from zero to `size`, whose opposite edges are joined. Unless both sides are
    /// finite and above zero, it is [open](Self::OPEN).
    pub fn wrapping(size: Vec2) -> Self {
        Self { size: (size.is_finite() && size.min_element() > 0.0).then_some(size) }
    }

    /// Its size, if it wraps.
    #[inline]
    pub fn size(self) -> Option<Vec2> {
        self.size
    }

    /// The same place, inside the field.
    #[inline]
    pub fn wrap(self, place: Vec2) -> Vec2 {
        match self.size {
            Some(size) if place.cmplt(Vec2::ZERO).any() || place.cmpge(size).any() => {
                wrapped(place, size)
            }
            _ => place,
        }
    }

    /// The shortest way from one place to another, which may cross an edge.
    #[inline]
    pub fn offset(self, from: Vec2, to: Vec2) -> Vec2 {
        let offset = to - from;
        match self.size {
            Some(size) if offset.abs().cmpgt(size / 2.0).any() => {
                offset - size * (offset / size).round()
            }
            _ => offset,
        }
    }

    /// Each centre at which a circle shows in an area. On an edge it shows at both sides.
    pub fn copies(self, center: Vec2, radius: f32, area: Rect) -> impl Iterator<Item = Vec2> {
        let (middle, reach) = (area.center(), area.half_size() + radius);
        let nearest = self.offset(middle, center);
        let (size, first, last) = match self.size {
            _ if !nearest.abs().cmple(reach).all() => (Vec2::ZERO, IVec2::ONE, IVec2::ZERO),
            None => (Vec2::ZERO, IVec2::ZERO, IVec2::ZERO),
            Some(size) => {
                let laps =
                    |room: Vec2| (room / size).min(Vec2::splat(MOST_COPIES / 2.0)).as_ivec2();
                (size, -laps(reach + nearest), laps(reach - nearest))
            }
        };
        let row = move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y));
        (first.y..=last.y).flat_map(row).map(move |lap| middle + nearest + size * lap.as_vec2())
    }
}

/// Out of line, or the compiler works the slow remainders out for every place, needed or not.
#[cold]
#[inline(never)]
fn wrapped(place: Vec2, size: Vec2) -> Vec2 {
    // Just below zero, the first remainder rounds up to the size itself.
    place.rem_euclid(size) % size
}
