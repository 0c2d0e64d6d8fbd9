//! What the stats displays show.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    high_score::{HighScore, raise_high_score},
    rocks::Rock,
    waves::{WaveChecker, WaveMaker},
};
use crate::space::{pilot::list_keys, score::ScoreKeeper, screens::list_game_keys};

pub fn plugin(app: &mut App) {
    app.keep::<HighScore>("high-score")
        .add_stats((raise_high_score, show_score, list_game_keys).chain());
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
