use bevy::{ecs::system::SystemParam, prelude::*};
use troupe_referee::{Clock, Pace};

use crate::{Body, Elapsed};

/// Shows objects between their last two steps, so that they move smoothly at any frame rate.
/// It is for Output only.
#[derive(SystemParam)]
pub struct Poses<'w> {
    pace: Res<'w, Pace>,
    clock: Res<'w, Clock>,
}

impl Poses<'_> {
    /// How many seconds the picture is behind the game: less than a step, and 0 while that stands.
    fn lag(&self) -> f32 {
        self.clock.duration(1).as_secs_f32() * (1.0 - self.pace.step_shown)
    }

    /// The body as it is to be drawn. It can lie just outside a wrapping field, which
    /// [`Field::copies`](crate::Field::copies) allows for.
    pub fn body(&self, body: &Body) -> Body {
        let lag = self.lag();
        Body {
            center: body.center - body.velocity * lag,
            angle: body.angle - body.spin * lag,
            ..*body
        }
    }

    /// The object's age in the picture, in seconds.
    pub fn age(&self, elapsed: &Elapsed) -> f32 {
        elapsed.secs() - self.lag()
    }
}
