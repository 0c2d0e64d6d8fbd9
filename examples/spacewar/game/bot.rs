//! A pilot who keeps clear of the star, leads its shots, and jumps at the last moment.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;

use super::star::Star;
use crate::space::{
    Side,
    aim::{Bearing, handle, wobble},
    guns::{Fire, Missile},
    hyperspace::Jump,
    pilot::{Fleet, Helm, Robot},
    ship::Ship,
    tuning::ShipTuning,
};

pub fn plugin(app: &mut App) {
    app.add_bot(fly_seat).add_brain("robot", fly_robot);
}

fn fly_seat(think: Think, senses: Senses) -> Option<AnyAction> {
    senses.decide(think.actor, think.dice("nerve"))
}

fn fly_robot(think: Think<Robot>, senses: Senses) -> Decision<Robot> {
    Decision { action: senses.decide(think.actor, think.dice("nerve")), memory: Robot }
}

#[derive(SystemParam)]
struct Senses<'w, 's> {
    fleet: Fleet<'w, 's>,
    helms: Query<'w, 's, &'static Held<Helm>>,
    ships: Query<'w, 's, (&'static Side, &'static Body), With<Ship>>,
    torpedoes: Query<'w, 's, (&'static Side, &'static Body), With<Missile>>,
    star: Single<'w, 's, &'static Body, With<Star>>,
    field: Res<'w, Field>,
    time: Res<'w, Time>,
    tuning: Res<'w, ShipTuning>,
}

impl Senses<'_, '_> {
    fn decide(&self, pilot: Entity, mut dice: Stream) -> Option<AnyAction> {
        let (helm, (entity, side)) = (self.helms.get(pilot).ok()?, self.fleet.ship_of(pilot).ok()?);
        let (_, ship) = self.ships.get(entity).ok()?;
        let bearing = |body| Bearing::new(*self.field, ship, body);
        let hostile = |(&other, body)| (other != side).then(|| bearing(body));
        let turn_to = |way| angle::turn(ship.angle, angle::of(way));

        let star = bearing(*self.star);
        let is_doomed = self
            .torpedoes
            .iter()
            .filter_map(hostile)
            .chain([star])
            .any(|threat| threat.will_hit(0.15, 0.0));
        if is_doomed && dice.random_bool(0.1) {
            return Some(Jump.into());
        }
        // Too slow a pass ends in the star, and speed along the orbit is the cure.
        let swing = star.offset.perp_dot(star.drift);
        if swing.abs() < 11_000.0 && star.offset.length() < 300.0 {
            let turn = turn_to(star.offset.perp() * -swing.signum());
            return handle(helm, turn, turn.abs() < 0.6);
        }
        let Some(enemy) = self.ships.iter().find_map(hostile) else {
            return handle(helm, 0.0, false);
        };
        let gun = &self.tuning.gun;
        let (meeting, range) = (enemy.lead(*gun.speed), *gun.speed * *gun.lifetime);
        let turn = turn_to(meeting) + wobble(side, &self.time);
        let wants_thrust =
            turn.abs() < 0.3 && meeting.length() > 0.7 * range && ship.velocity.length() < 90.0;
        let may_fire = turn.abs() < 0.12 && meeting.length() < range && dice.random_bool(0.04);
        handle(helm, turn, wants_thrust).or_else(|| may_fire.then(|| Fire.into()))
    }
}
