//! A jump takes the ship and its checker out of the mix, and leaves a maker to bring both back.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Side, VIEW,
    news::News,
    pilot::{Fleet, NoShip},
    respawn::{Berth, ShipChecker, ShipMaker},
    ship::{Engine, Ship},
    tuning::ShipTuning,
    view::{Canvas, color_of},
};

/// A ship does not come out so near the edge of the view that it is hard to find.
const MARGIN: f32 = 48.0;

pub fn plugin(app: &mut App) {
    app.add_rule("jump", can_jump, jump).add_systems(EguiPrimaryContextPass, draw_arrivals);
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Jump;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("The hyperdrive is worn out.")]
pub struct WornOut;

fn can_jump(
    act: Act<Jump>,
    fleet: Fleet,
    ships: Query<&Ship>,
    tuning: Res<ShipTuning>,
) -> Result<(), Refusal> {
    let ship = ships.get(fleet.ship_of(act.actor()?)?.0)?;
    if ship.is_jumping {
        Err(NoShip.into())
    } else if tuning.jumps.is_some_and(|jumps| ship.jumps >= jumps) {
        Err(WornOut.into())
    } else {
        Ok(())
    }
}

fn jump(
    act: Act<Jump>,
    fleet: Fleet,
    mut ships: Query<(&Id, &mut Ship, &Engine, &Body)>,
    checkers: Query<(&Id, &Side, &Berth), With<ShipChecker>>,
    tuning: Res<ShipTuning>,
    mut mix: Transact<(Removes<Ship>, Removes<ShipChecker>, Adds<ShipMaker>)>,
    mut news: MessageWriter<News>,
) -> Result {
    let (entity, side) = fleet.ship_of(act.actor()?)?;
    let (&id, mut ship, &engine, body) = ships.get_mut(entity)?;
    let checker = checkers.iter().find(|&(_, &other, _)| other == side);
    let (&checker, _, &berth) = checker.ok_or("a ship has no checker")?;

    let mut dice = act.dice("destination");
    let (spot, room) = (Vec2::new(dice.random(), dice.random()), VIEW - 2.0 * MARGIN);
    // In a field larger than the view, the jump is to somewhere in sight.
    let corner = (body.center / VIEW).floor() * VIEW;
    let arrival = Body { angle: body.angle, ..Body::new(corner + MARGIN + spot * room, 0.0) };
    let traveller = Some((Ship { jumps: ship.jumps + 1, ..*ship }, engine));
    let maker = ShipMaker { traveller, ..default() };
    ship.is_jumping = true;
    mix.remove(id).remove(checker).add((
        maker,
        side,
        berth,
        arrival,
        Elapsed::from_secs(-*tuning.jump_delay),
    ));
    news.write(News::Jump);
    Ok(())
}

/// A ring closes in on the place at which a ship is about to appear.
fn draw_arrivals(
    mut canvas: Canvas,
    poses: Poses,
    makers: Query<(&Body, &Side, &Elapsed), With<ShipMaker>>,
) {
    canvas.paint(|pen| {
        for (body, &side, elapsed) in makers {
            let wait = (-poses.age(elapsed)).max(0.0);
            if wait < 0.5 {
                let ring = Body { radius: 12.0 + 90.0 * wait, ..*body };
                let corner =
                    |number| angle::direction(number as f32 * std::f32::consts::TAU / 32.0);
                pen.outline(&ring, color_of(side).with_alpha(0.5 - wait), || (0..32).map(corner));
            }
        }
    });
}
