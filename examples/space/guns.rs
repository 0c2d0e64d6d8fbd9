//! Firing is an action, so the referee says whether a ship may. The missile leaves once it has moved.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Hazard, Side,
    news::News,
    pilot::Fleet,
    ship::Ship,
    tuning::ShipTuning,
    view::{Canvas, RED, color_of},
};

pub fn plugin(app: &mut App) {
    app.add_kind::<Missile>("missile")
        .add_channel::<Fired>()
        .add_rule("fire", can_fire, fire)
        .add_systems(
            Step,
            (hit_ships.in_set(MixSystems::Meet), launch_missiles.in_set(MixSystems::Finish)),
        )
        .add_systems(EguiPrimaryContextPass, draw_missiles);
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fire;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum GunRefusal {
    #[error("Too many shots are in flight.")]
    Crowded,
    #[error("The tube is reloading.")]
    Reloading,
    #[error("Nothing is left to fire.")]
    Empty,
}

/// It has the [`Side`] of the ship that fired it, if one did.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[require(Hazard)]
pub struct Missile;

impl Missile {
    pub const RADIUS: f32 = 2.0;

    /// The body of one that leaves `gun` in a direction, on top of the gun's own speed.
    pub fn leaving(gun: &Body, direction: Vec2, speed: f32) -> Body {
        Body::new(gun.center + direction * 1.4 * gun.radius, Self::RADIUS)
            .moving(gun.velocity + direction * speed)
    }
}

#[derive(Message, Debug)]
struct Fired(Entity);

fn can_fire(
    act: Act<Fire>,
    fleet: Fleet,
    ships: Query<&Ship>,
    missiles: Query<&Side, With<Missile>>,
    tuning: Res<ShipTuning>,
    clock: Res<Clock>,
    progress: Res<Progress>,
) -> Result<(), Refusal> {
    let (ship, side) = fleet.ship_of(act.actor()?)?;
    let (ship, gun) = (ships.get(ship)?, &tuning.gun);
    let in_flight = missiles.iter().filter(|&&other| other == side).count() as u32;
    let is_reloading =
        |(tick, _)| clock.duration(progress.ticks - tick).as_secs_f32() < *gun.reload;
    if gun.rounds.is_some_and(|rounds| ship.fired >= rounds) {
        Err(GunRefusal::Empty.into())
    } else if ship.last_volley.is_some_and(is_reloading) {
        Err(GunRefusal::Reloading.into())
    } else if gun.most_in_flight.is_some_and(|most| in_flight + leaving(ship, &progress) >= most) {
        Err(GunRefusal::Crowded.into())
    } else {
        Ok(())
    }
}

/// The shots of this step, which are not in the mix yet.
fn leaving(ship: &Ship, progress: &Progress) -> u32 {
    ship.last_volley.filter(|&(tick, _)| tick == progress.ticks).map_or(0, |(_, shots)| shots)
}

fn fire(
    act: Act<Fire>,
    fleet: Fleet,
    mut ships: Query<&mut Ship>,
    progress: Res<Progress>,
    mut fired: MessageWriter<Fired>,
) -> Result {
    let (entity, _) = fleet.ship_of(act.actor()?)?;
    let mut ship = ships.get_mut(entity)?;
    ship.fired += 1;
    ship.last_volley = Some((progress.ticks, leaving(&ship, &progress) + 1));
    fired.write(Fired(entity));
    Ok(())
}

fn launch_missiles(
    mut fired: MessageReader<Fired>,
    ships: Query<(&Body, &Side)>,
    tuning: Res<ShipTuning>,
    mut mix: Transact<Adds<Missile>>,
    mut news: MessageWriter<News>,
) -> Result {
    for &Fired(ship) in fired.read() {
        let (body, &side) = ships.get(ship)?;
        let missile = Missile::leaving(body, angle::direction(body.angle), *tuning.gun.speed);
        mix.add((Missile, side, missile, Lifetime(*tuning.gun.lifetime)));
        news.write(News::Shot);
    }
    Ok(())
}

fn hit_ships(
    mut touches: Touching<Missile, Ship>,
    sides: Query<&Side>,
    mut mix: Transact<(Removes<Missile>, Removes<Ship>)>,
) {
    for Touch { a: missile, b: ship, .. } in touches.all() {
        if sides.get(missile.entity).ok() != sides.get(ship.entity).ok() {
            mix.remove(missile.id).remove(ship.id);
        }
    }
}

fn draw_missiles(mut canvas: Canvas, missiles: Query<(&Body, Option<&Side>), With<Missile>>) {
    canvas.paint(|pen| {
        for (body, side) in missiles {
            pen.dot(body, side.copied().map_or(RED, color_of));
        }
    });
}
