use bevy::prelude::*;

use crate::Field;

/// A circle, and the straight way that it has just come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sweep {
    /// Where it has arrived.
    pub center: Vec2,
    /// How far it has moved to get there.
    pub travel: Vec2,
    /// Its size.
    pub radius: f32,
}

impl Sweep {
    /// When the two first touched, from 0 at the start of their ways to 1 at the end.
    #[inline]
    pub fn first_touch(&self, other: &Self, field: Field) -> Option<f32> {
        let (travel, reach) = (self.travel - other.travel, self.radius + other.radius);
        let (gap, half) = (self.center - other.center, travel / 2.0);
        let (midway, room) = (field.offset(half, gap), half.abs() + reach);
        match field.size() {
            Some(size) if room.cmpge(size / 2.0).any() => {
                let copies = field.copies(midway, 0.0, Rect::from_corners(-room, room));
                copies.filter_map(|midway| entry(midway - half, travel, reach)).reduce(f32::min)
            }
            _ => entry(midway - half, travel, reach),
        }
    }

    /// The middle and the half size of a box around its whole way.
    #[inline]
    pub(crate) fn bounds(&self) -> (Vec2, Vec2) {
        let half = self.travel / 2.0;
        (self.center - half, half.abs() + self.radius.abs())
    }
}

/// When a point that leaves `start` first comes within `reach` of the origin.
#[inline]
fn entry(start: Vec2, travel: Vec2, reach: f32) -> Option<f32> {
    if start.length_squared() <= reach * reach {
        return Some(0.0);
    }
    let approach = -start.dot(travel);
    if approach <= 0.0 {
        return None;
    }
    // In this form a long way past a small target loses no precision.
    let (length, miss) = (travel.length_squared(), start.perp_dot(travel));
    let time = (approach - (length * reach * reach - miss * miss).sqrt()) / length;
    // The root is NaN if the line passes by.
    (time <= 1.0).then_some(time.max(0.0))
}
