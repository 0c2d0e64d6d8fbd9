//! The ship: it turns and burns as its pilot says, and explodes when it is removed.

use bevy::prelude::*;
use bevy_troupe::{prelude::*, referee::rand::SeedableRng};
use serde::{Deserialize, Serialize};

use super::{
    Side,
    debris::Explosion,
    news::News,
    pilot::Helm,
    tuning::ShipTuning,
    view::{Canvas, GOLD, color_of},
};

pub fn plugin(app: &mut App) {
    app.add_kind::<Ship>("ship")
        .add_kind::<Explosion>("explosion")
        .register_state::<Engine>("engine")
        .add_finaliser(explode)
        .add_systems(Step, steer.in_set(MixSystems::Update))
        .add_systems(EguiPrimaryContextPass, draw_ships);
}

/// The rules own it. It goes along through hyperspace.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ship {
    pub fired: u32,
    /// The tick of the last shot, and how many were fired in it.
    pub last_volley: Option<(u64, u32)>,
    pub jumps: u32,
    pub is_jumping: bool,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Engine {
    /// Seconds of thrust so far.
    pub burnt: f32,
    pub is_burning: bool,
}

fn steer(
    ships: Query<(&Id, &Side, &Body, &mut Engine)>,
    pilots: Query<(&Side, &Held<Helm>)>,
    tuning: Res<ShipTuning>,
    time: Res<Time>,
    mut pushes: MessageWriter<To<Push>>,
) {
    let secs = time.delta_secs();
    for (&id, side, body, mut engine) in ships {
        let Some((_, helm)) = pilots.iter().find(|&(other, _)| other == side) else { continue };
        engine.is_burning =
            helm.has(Helm::Thrust) && tuning.fuel.is_none_or(|fuel| engine.burnt < *fuel);
        let mut velocity = body.velocity * (1.0 - *tuning.drag * secs).max(0.0);
        if engine.is_burning {
            engine.burnt += secs;
            velocity += angle::direction(body.angle) * *tuning.thrust * secs;
        }
        let turn = f32::from(helm.has(Helm::Right)) - f32::from(helm.has(Helm::Left));
        let push = Push {
            velocity: velocity.clamp_length_max(*tuning.top_speed) - body.velocity,
            spin: turn * tuning.turn_rate.to_radians() - body.spin,
            ..default()
        };
        pushes.write(To(id, push));
    }
}

fn explode(
    ship: Removed<Ship>,
    ships: Query<(&Body, &Side)>,
    mut mix: Transact<Adds<Explosion>>,
    mut news: MessageWriter<News>,
) -> Result {
    let (body, &side) = ships.get(ship.entity)?;
    if !ship.is_jumping {
        mix.add(Explosion::of_hull(body, Some(side)));
        news.write(News::Burst(4.0 * body.radius));
    }
    Ok(())
}

/// The two sides' outlines, for a radius of 1 and pointing along x.
const HULLS: [&[[f32; 2]]; 2] = [
    &[[1.5, 0.0], [-1.0, 0.9], [-0.6, 0.0], [-1.0, -0.9]],
    &[
        [1.6, 0.0],
        [0.9, 0.3],
        [-0.3, 0.3],
        [-1.1, 0.9],
        [-0.7, 0.0],
        [-1.1, -0.9],
        [-0.3, -0.3],
        [0.9, -0.3],
    ],
];

fn draw_ships(mut canvas: Canvas, ships: Query<(&Body, &Side, &Engine)>, progress: Res<Progress>) {
    canvas.paint(|pen| {
        // Flames flicker by the step, so that they stand still with the game.
        let mut dice = Stream::seed_from_u64(progress.steps);
        for (body, &side, engine) in ships {
            pen.outline(body, color_of(side), || {
                HULLS[usize::from(side.0 % 2)].iter().copied().map(Vec2::from)
            });
            if engine.is_burning {
                let tip = -dice.random_range(1.6..2.5);
                pen.outline(body, GOLD, || {
                    [[-0.85, 0.35], [tip, 0.0], [-0.85, -0.35]].map(Vec2::from)
                });
            }
        }
    });
}
