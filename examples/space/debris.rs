//! An explosion is one object. Its sparks follow from its id and its age, so they rewind with it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_troupe::{prelude::*, referee::rand::SeedableRng};
use serde::{Deserialize, Serialize};

use super::{
    Side,
    view::{Canvas, GOLD, RED, color_of},
};

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw_debris);
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Explosion {
    Dust,
    /// Plates fly too, in the colour of a side.
    Wreck(Option<Side>),
}

impl Explosion {
    pub fn of(body: &Body) -> (Self, Body, Lifetime) {
        (Self::Dust, Body::new(body.center, body.radius).moving(body.velocity * 0.3), Lifetime(0.8))
    }

    pub fn of_hull(body: &Body, side: Option<Side>) -> (Self, Body, Lifetime) {
        (Self::Wreck(side), Self::of(body).1, Lifetime(1.6))
    }
}

fn draw_debris(
    mut canvas: Canvas,
    poses: Poses,
    explosions: Query<(&Id, &Explosion, &Body, &Elapsed, &Lifetime)>,
) {
    canvas.paint(|pen| {
        for (&id, explosion, body, elapsed, lifetime) in explosions {
            let left = 1.0 - (poses.age(elapsed) / lifetime.0).clamp(0.0, 1.0);
            let mut dice = Stream::seed_from_u64(id.into());
            let mut piece = |reach: f32, radius: f32| {
                let heading = dice.random_range(0.0..TAU);
                let flown = reach * dice.random_range(0.25..1.0) * (1.0 - left * left);
                let center = body.center + angle::direction(heading) * (0.4 * body.radius + flown);
                Body {
                    center,
                    radius,
                    angle: heading + dice.random_range(-6.0..6.0) * left,
                    ..*body
                }
            };
            for _ in 0..10 + (body.radius as u32 / 3).min(30) {
                pen.dot(&piece(34.0 + 1.3 * body.radius, 1.1), GOLD.with_alpha(left));
            }
            if let Explosion::Wreck(side) = explosion {
                let color = side.map_or(RED, color_of).with_alpha(left);
                (0..7)
                    .for_each(|_| pen.outline(&piece(56.0, 6.0), color, || [Vec2::NEG_X, Vec2::X]));
            }
        }
    });
}
