//! What the stats displays show, and the high score.

use bevy::prelude::*;
use bevy_troupe::{history::Replay, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Setup,
    rocks::Rock,
    waves::{WaveChecker, WaveMaker},
};
use crate::space::{pilot::list_keys, score::ScoreKeeper, screens::list_game_keys};

pub fn plugin(app: &mut App) {
    app.keep::<HighScore>("high-score")
        .add_stats((raise_high_score, show_score, list_game_keys).chain());
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HighScore(pub u32);

/// Only a human's game of the usual size counts.
fn raise_high_score(
    keeper: Single<&ScoreKeeper>,
    (setup, demo, endless): (Res<Setup>, Res<Demo>, Res<Endless>),
    seats: Res<Seats>,
    replay: Option<Res<Replay>>,
    mut best: ResMut<HighScore>,
) {
    if setup.rocks.is_none() && !demo.0 && !**endless && !seats.bots() && replay.is_none() {
        best.0 = best.0.max(keeper.points);
    }
}

fn show_score(
    keeper: Single<&ScoreKeeper>,
    best: Res<HighScore>,
    wave: Single<AnyOf<(&WaveChecker, &WaveMaker)>>,
    rocks: Watch<Rock>,
    controls: Res<Controls>,
    mut sheet: ResMut<StatSheet>,
) {
    let wave = wave.0.map(|checker| checker.0).or(wave.1.map(|maker| maker.0));
    sheet
        .heading("Asteroids")
        .value("Score", keeper.points)
        .value("High score", best.0)
        .value("Ships", keeper.ships)
        .value("Wave", wave.unwrap_or(1))
        .value("Rocks", rocks.count());
    list_keys(sheet.heading("Ship"), &controls[0]);
}
