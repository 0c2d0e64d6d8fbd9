//! What only two ships can do to each other, and a hyperdrive that wears out.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{Tuning, name_of};
use crate::space::{
    Side,
    debris::Explosion,
    guns::Missile,
    news::News,
    respawn::{Emerged, ShipDestroyer},
    ship::Ship,
};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        ((ram, intercept).in_set(MixSystems::Meet), risk_jumps.in_set(MixSystems::Finish)),
    );
}

fn ram(mut touches: Touching<Ship, Ship>, mut mix: Transact<Removes<Ship>>) {
    for Touch { a, b, .. } in touches.all() {
        mix.remove(a.id).remove(b.id);
    }
}

fn intercept(
    mut touches: Touching<Missile, Missile>,
    sides: Query<&Side>,
    mut mix: Transact<(Removes<Missile>, Adds<Explosion>)>,
    mut news: MessageWriter<News>,
) {
    for Touch { a, b, .. } in touches.all() {
        if sides.get(a.entity).ok() != sides.get(b.entity).ok() {
            mix.remove(a.id).remove(b.id).add(Explosion::of(&a.body));
            news.write(News::Burst(a.body.radius));
        }
    }
}

fn risk_jumps(
    mut emerged: MessageReader<Emerged>,
    tuning: Res<Tuning>,
    dice: Res<Dice>,
    mut mix: Transact<Adds<ShipDestroyer>>,
    mut news: MessageWriter<News>,
) {
    for &Emerged { side, ship, place } in emerged.read() {
        let percent = *tuning.risk_per_jump * ship.jumps as f32;
        if dice.stream_for("hyperspace", side.0).random_range(0.0..100.0) < percent {
            mix.add(ShipDestroyer::at(place));
            news.write(News::Mishap(format!("{}'s hyperdrive has failed.", name_of(side))));
        }
    }
}
