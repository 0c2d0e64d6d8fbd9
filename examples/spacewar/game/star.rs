//! The star pulls ships but not torpedoes, and burns both.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::Tuning;
use crate::space::{
    guns::Missile,
    ship::Ship,
    view::{Canvas, GOLD},
};

/// The distance at which the pull is the tuning's `gravity`.
const YARDSTICK: f32 = 100.0;

pub fn plugin(app: &mut App) {
    app.add_kind::<Star>("star")
        .add_systems(Step, (pull_ships.in_set(MixSystems::Update), burn.in_set(MixSystems::Meet)))
        .add_systems(EguiPrimaryContextPass, draw_star);
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Star;

fn pull_ships(
    star: Single<&Body, With<Star>>,
    ships: Query<(&Id, &Body), With<Ship>>,
    tuning: Res<Tuning>,
    time: Res<Time>,
    mut pushes: MessageWriter<To<Push>>,
) {
    for (&id, ship) in ships {
        let way = star.center - ship.center;
        let pull = *tuning.gravity * YARDSTICK * YARDSTICK / way.length_squared().max(YARDSTICK);
        pushes.write(To(
            id,
            Push { velocity: way.normalize_or_zero() * pull * time.delta_secs(), ..default() },
        ));
    }
}

fn burn(
    mut ships: Touching<Star, Ship>,
    mut torpedoes: Touching<Star, Missile>,
    mut mix: Transact<(Removes<Ship>, Removes<Missile>)>,
) {
    for touch in ships.all().chain(torpedoes.all()) {
        mix.remove(touch.b.id);
    }
}

fn draw_star(mut canvas: Canvas, star: Single<&Body, With<Star>>) {
    canvas.paint(|pen| {
        pen.dot(&Body { radius: 0.7 * star.radius, ..**star }, GOLD);
        let corner = |number: u8| {
            angle::direction(f32::from(number) * TAU / 16.0) * [2.0, 1.1][usize::from(number % 2)]
        };
        pen.outline(&star, GOLD.with_alpha(0.7), || (0..16).map(corner));
    });
}
