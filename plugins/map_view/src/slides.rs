//! Lets figures glide to their cells. The game is already there, so nothing waits for this.

use std::time::Duration;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use troupe_levels::Position;

/// A longer move is shown as a jump.
const LONGEST: u32 = 2;

#[derive(Clone, Copy)]
struct Slide {
    to: Position,
    from: Vec2,
    began: Duration,
}

#[derive(Default)]
pub(crate) struct Slides {
    now: Duration,
    length: Duration,
    before: EntityHashMap<Slide>,
    shown: EntityHashMap<Slide>,
}

impl Slides {
    pub(crate) fn begin_frame(&mut self, now: Duration, length: Duration) {
        std::mem::swap(&mut self.before, &mut self.shown);
        self.shown.clear();
        (self.now, self.length) = (now, length);
    }

    /// How many cells off its own an entity is drawn.
    pub(crate) fn offset(&mut self, entity: Entity, to: Position) -> Vec2 {
        let offset = |slide: Slide| match self.length.checked_sub(self.now - slide.began) {
            Some(left) if !left.is_zero() => slide.from * left.div_duration_f32(self.length),
            _ => Vec2::ZERO,
        };
        let slide = match self.before.get(&entity).copied() {
            Some(old) if old.to == to => old,
            Some(old)
                if old.to.level == to.level
                    && old.to.cell.chebyshev_distance(to.cell) <= LONGEST =>
            {
                Slide { to, from: (old.to.cell - to.cell).as_vec2() + offset(old), began: self.now }
            }
            _ => Slide { to, from: Vec2::ZERO, began: self.now },
        };
        let offset = offset(slide);
        self.shown.insert(entity, slide);
        offset
    }
}
