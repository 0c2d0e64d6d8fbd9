//! What the stats displays show.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{SIDES, Tuning, name_of};
use crate::space::{
    Side,
    pilot::list_keys,
    respawn::ShipMaker,
    score::ScoreKeeper,
    screens::list_game_keys,
    ship::{Engine, Ship},
    tuning::ShipTuning,
    view::color_of,
};

pub fn plugin(app: &mut App) {
    app.add_stats((show_sides, list_game_keys).chain());
}

fn show_sides(
    keepers: Query<(&Side, &ScoreKeeper)>,
    ships: Query<(&Side, &Ship, &Engine)>,
    makers: Query<(&Side, &ShipMaker)>,
    seats: Query<&Seat>,
    (rules, tuning, controls): (Res<Tuning>, Res<ShipTuning>, Res<Controls>),
    mut sheet: ResMut<StatSheet>,
) {
    let flying = ships.iter().map(|(side, &ship, &engine)| (side, (ship, engine)));
    let coming = makers.iter().map(|(side, maker)| (side, maker.traveller.unwrap_or_default()));
    let all: Vec<_> = flying.chain(coming).collect();
    for side in SIDES {
        let points = keepers
            .iter()
            .find(|&(&other, _)| other == side)
            .map_or(0, |(_, keeper)| keeper.points);
        let is_human = seats.iter().any(|seat| seat.0 == side.0);
        sheet.heading(format!("{}{}", name_of(side), if is_human { "" } else { " (bot)" }));
        sheet.value("Rounds", format!("{points} of {}", rules.rounds_to_win));
        let ours = all.iter().find(|&&(&other, _)| other == side).map(|&(_, parts)| parts);
        let stores = [
            (
                "Fuel",
                tuning.fuel.map(|fuel| fuel.ceil() as u32),
                ours.map(|(_, engine)| engine.burnt as u32),
            ),
            ("Torpedoes", tuning.gun.rounds, ours.map(|(ship, _)| ship.fired)),
            ("Jumps", tuning.jumps, ours.map(|(ship, _)| ship.jumps)),
        ];
        for (name, full, used) in stores {
            if let Some(full) = full {
                sheet.bar(
                    name,
                    full.saturating_sub(used.unwrap_or(full)),
                    full,
                    color_of(side).darker(0.3),
                );
            }
        }
        if is_human {
            list_keys(&mut sheet, &controls[usize::from(side.0)]);
        }
    }
}
