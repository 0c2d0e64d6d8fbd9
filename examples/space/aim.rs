//! What a bot does with its hands, once it knows where it wants to go.

use bevy::prelude::*;
use bevy_troupe::{mix::Sweep, prelude::*};

use super::{Side, pilot::Helm};

/// A turn smaller than this is not worth making.
const DEAD_ZONE: f32 = 0.05;

/// Another body as a ship sees it.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub offset: Vec2,
    pub drift: Vec2,
    reach: f32,
}

impl Bearing {
    pub fn new(field: Field, ship: &Body, other: &Body) -> Self {
        let offset = field.offset(ship.center, other.center);
        Self { offset, drift: other.velocity - ship.velocity, reach: ship.radius + other.radius }
    }

    /// Whether it will come within `margin` of the hull in so many seconds, if neither swerves.
    pub fn will_hit(self, secs: f32, margin: f32) -> bool {
        let travel = self.drift * secs;
        let theirs = Sweep { center: self.offset + travel, travel, radius: self.reach + margin };
        theirs.first_touch(&default(), Field::OPEN).is_some()
    }

    /// Where a missile of this speed would meet it.
    pub fn lead(self, speed: f32) -> Vec2 {
        (0..3).fold(self.offset, |meeting, _| {
            self.offset + self.drift * meeting.length() / speed.max(1.0)
        })
    }
}

/// How far off a bot's aim is, so that it can be beaten. It sways slowly, and for each side differently.
pub fn wobble(side: Side, time: &Time) -> f32 {
    0.16 * angle::direction(time.elapsed_secs() * (1.3 + 0.5 * f32::from(side.0))).y
}

/// The next change at the helm that makes this turn, with or without thrust.
pub fn handle(held: &Held<Helm>, turn: f32, thrust: bool) -> Option<AnyAction> {
    let wanted =
        [(Helm::Left, turn < -DEAD_ZONE), (Helm::Right, turn > DEAD_ZONE), (Helm::Thrust, thrust)];
    let changes = wanted.into_iter().filter(|&(control, is_down)| held.has(control) != is_down);
    changes
        .min_by_key(|&(_, is_down)| is_down)
        .map(|(control, is_down)| Hold(control, is_down).into())
}
