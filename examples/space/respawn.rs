//! A checker that misses its ship gives way to a maker, which brings a ship and a new checker.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Hazard, Side,
    guns::Missile,
    score::{Score, ScoreKeeper},
    ship::{Engine, Ship},
    tuning::ShipTuning,
};

pub fn plugin(app: &mut App) {
    app.add_kind::<ShipChecker>("ship_checker")
        .add_kind::<ShipMaker>("ship_maker")
        .add_kind::<ShipDestroyer>("ship_destroyer")
        .register_state::<Berth>("berth")
        .share_state::<ShipMaker>()
        .add_channel::<Beaten>()
        .add_channel::<Emerged>()
        .add_systems(
            Step,
            (
                hope_for_room.in_set(MixSystems::Begin),
                (look_for_hazards, destroy_ships).in_set(MixSystems::Meet),
                (check_ships, make_ships).in_set(MixSystems::Finish),
            ),
        );
}

/// How a side's new ships start. Checkers and makers pass it on.
#[derive(Component, Clone, Copy, Serialize, Deserialize, Debug)]
pub struct Berth(pub Body);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct ShipChecker;

/// Waits until its elapsed time is past zero, and nothing dangerous touches its body.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct ShipMaker {
    /// The same ship as before, on its way through hyperspace.
    pub traveller: Option<(Ship, Engine)>,
    pub is_crowded: bool,
}

/// Blows up the ship that it is put on.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct ShipDestroyer;

/// A side has lost its last ship, and its missiles are spent.
#[derive(Message, Clone, Copy, Debug)]
pub struct Beaten {
    pub side: Side,
    #[allow(dead_code, reason = "only a game that plays on needs it")]
    pub berth: Berth,
}

/// A ship comes out of hyperspace, which each game makes risky in its own way.
#[derive(Message, Clone, Copy, Debug)]
pub struct Emerged {
    pub side: Side,
    pub ship: Ship,
    pub place: Vec2,
}

impl ShipMaker {
    pub fn new(
        side: Side,
        berth: Berth,
        delay: f32,
        tuning: &ShipTuning,
    ) -> (Self, Side, Berth, Body, Elapsed) {
        let room = Body::new(berth.0.center, *tuning.safe_distance);
        (Self::default(), side, berth, room, Elapsed::from_secs(-delay))
    }
}

impl ShipDestroyer {
    pub fn at(place: Vec2) -> (Self, Body, Lifetime) {
        (Self, Body::new(place, 1.0), Lifetime(0.1))
    }
}

fn check_ships(
    checkers: Query<(&Id, &Side, &Berth), With<ShipChecker>>,
    ships: Query<&Side, With<Ship>>,
    missiles: Query<&Side, With<Missile>>,
    keepers: Query<(&Side, &ScoreKeeper)>,
    tuning: Res<ShipTuning>,
    mut mix: Transact<(Removes<ShipChecker>, Adds<ShipMaker>, Adds<Score>)>,
    mut beaten: MessageWriter<Beaten>,
) {
    for (&id, &side, &berth) in checkers.iter().sort::<&Id>() {
        let has_spare = keepers.iter().any(|(&other, keeper)| other == side && keeper.ships > 1);
        // The last ship's missiles can still earn another, or take the enemy along.
        let may_score = !has_spare && missiles.iter().any(|&other| other == side);
        if may_score || ships.iter().any(|&other| other == side) {
            continue;
        }
        mix.remove(id).add((Score { points: 0, ships: -1 }, side));
        if has_spare {
            mix.add(ShipMaker::new(side, berth, *tuning.respawn_delay, &tuning));
        } else {
            beaten.write(Beaten { side, berth });
        }
    }
}

fn hope_for_room(makers: Query<&mut ShipMaker>) {
    makers.into_iter().for_each(|mut maker| maker.is_crowded = false);
}

fn look_for_hazards(
    mut touches: Touching<ShipMaker, Hazard>,
    mut makers: Query<&mut ShipMaker>,
) -> Result {
    for Touch { a: maker, .. } in touches.all() {
        makers.get_mut(maker.entity)?.is_crowded = true;
    }
    Ok(())
}

fn make_ships(
    makers: Query<(&Id, &ShipMaker, &Side, &Berth, &Body, &Elapsed)>,
    tuning: Res<ShipTuning>,
    mut mix: Transact<(Removes<ShipMaker>, Adds<Ship>, Adds<ShipChecker>)>,
    mut emerged: MessageWriter<Emerged>,
) {
    for (&id, maker, &side, &berth, room, elapsed) in makers.iter().sort::<&Id>() {
        let (ship, engine, body) = match maker.traveller {
            _ if elapsed.secs() <= 0.0 => continue,
            None if maker.is_crowded => continue,
            None => (Ship::default(), Engine::default(), berth.0),
            // Hyperspace waits for no safe moment.
            Some((ship, engine)) => {
                emerged.write(Emerged { side, ship, place: room.center });
                (ship, engine, *room)
            }
        };
        let body = Body { radius: *tuning.radius, ..body };
        mix.remove(id).add((ship, engine, side, body)).add((ShipChecker, side, berth));
    }
}

fn destroy_ships(
    mut touches: Touching<ShipDestroyer, Ship>,
    mut mix: Transact<(Removes<ShipDestroyer>, Removes<Ship>)>,
) {
    for Touch { a: destroyer, b: ship, .. } in touches.firsts() {
        mix.remove(destroyer.id).remove(ship.id);
    }
}
