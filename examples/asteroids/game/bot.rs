//! The autopilot, who also flies in attract mode. It shoots at whatever is most pressing.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;

use crate::space::{
    Hazard, Side,
    aim::{Bearing, handle, wobble},
    guns::{Fire, Missile},
    hyperspace::Jump,
    pilot::{Fleet, Helm, Robot},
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
    bodies: Query<'w, 's, &'static Body>,
    hazards:
        Query<'w, 's, (&'static Id, &'static Body, Has<Missile>), (With<Hazard>, Without<Side>)>,
    field: Res<'w, Field>,
    tuning: Res<'w, ShipTuning>,
    time: Res<'w, Time>,
}

impl Senses<'_, '_> {
    fn decide(&self, pilot: Entity, mut dice: Stream) -> Option<AnyAction> {
        let helm = self.helms.get(pilot).ok()?;
        let (ship, side) = self.fleet.ship_of(pilot).ok()?;
        let ship = self.bodies.get(ship).ok()?;
        let gun = &self.tuning.gun;
        let range = *gun.speed * *gun.lifetime;

        let (mut target, mut is_doomed) = (None, false);
        for (&id, body, is_missile) in self.hazards {
            let bearing = Bearing::new(*self.field, ship, body);
            if bearing.offset.abs().max_element() < 1.5 * range {
                is_doomed |= bearing.will_hit(0.08, 0.0);
                let rank = (!bearing.will_hit(2.5, 20.0), bearing.offset.length() as u32, id);
                if !is_missile && target.is_none_or(|(best, _)| rank < best) {
                    target = Some((rank, bearing));
                }
            }
        }
        if is_doomed && dice.random_bool(0.05) {
            return Some(Jump.into());
        }
        let Some((_, target)) = target else { return handle(helm, 0.0, false) };
        let meeting = target.lead(*gun.speed);
        let turn = angle::turn(ship.angle, angle::of(meeting) + wobble(side, &self.time));
        let (is_aimed, is_far) = (turn.abs() < 0.1, meeting.length() > 0.6 * range);
        let wants_thrust = is_aimed && is_far && ship.velocity.length() < 70.0;
        let may_fire = is_aimed && meeting.length() < range && dice.random_bool(0.08);
        handle(helm, turn, wants_thrust).or_else(|| may_fire.then(|| Fire.into()))
    }
}
