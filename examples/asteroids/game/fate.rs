//! How ships are lost for good: to a bad jump, and with the last one, the game.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::rocks::Rock;
use crate::space::{
    news::News,
    respawn::{Beaten, Emerged, ShipDestroyer, ShipMaker},
    score::{Score, ScoreKeeper},
    ship::Ship,
    tuning::ShipTuning,
};

pub fn plugin(app: &mut App) {
    app.add_kind::<LastLook>("last_look")
        .add_finaliser(mourn)
        .add_finaliser(end_game)
        .add_systems(Step, (risk_jumps, accept_defeat).in_set(MixSystems::Finish));
}

/// Lets the debris settle, and then ends the game.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct LastLook;

/// The arcade machine's rule, for a roll from 0 to 31. The more rocks there are, the safer it is.
pub fn is_fatal(roll: u8, rocks: usize) -> bool {
    roll >= 24 && 2 * usize::from(roll & 7) + 4 >= rocks
}

fn risk_jumps(
    mut emerged: MessageReader<Emerged>,
    rocks: Watch<Rock>,
    dice: Res<Dice>,
    mut mix: Transact<Adds<ShipDestroyer>>,
    mut news: MessageWriter<News>,
) {
    for &Emerged { side, ship, place } in emerged.read() {
        if is_fatal(dice.stream_for("hyperspace", side.0).random_range(0..32), rocks.count()) {
            mix.add(ShipDestroyer::at(place));
            news.write(News::Mishap(format!("Jump {} has gone wrong.", ship.jumps)));
        }
    }
}

fn mourn(ship: Removed<Ship>, mut news: MessageWriter<News>) {
    if !ship.is_jumping {
        news.write(News::Mishap("Your ship is lost.".to_owned()));
    }
}

fn accept_defeat(
    mut beaten: MessageReader<Beaten>,
    endless: Res<Endless>,
    tuning: Res<ShipTuning>,
    mut mix: Transact<(Adds<LastLook>, Adds<Score>, Adds<ShipMaker>)>,
) {
    for &Beaten { side, berth } in beaten.read() {
        if **endless {
            mix.add((Score { points: 0, ships: tuning.ships.get().into() }, side))
                .add(ShipMaker::new(side, berth, *tuning.respawn_delay, &tuning));
        } else {
            mix.add((LastLook, Lifetime(2.0)));
        }
    }
}

fn end_game(_: Removed<LastLook>, keeper: Single<&ScoreKeeper>, mut commands: Commands) {
    commands.end_game(Outcome::no_winner(format!("You scored {}.", keeper.points)));
}
