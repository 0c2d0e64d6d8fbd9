//! The best score of a human, in a game of the usual size and with the built-in tuning.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_troupe::{content::text::parse, history::Replay, prelude::*};
use serde::{Deserialize, Serialize};

use super::{RULES, SHIP, Setup, Tuning};
use crate::space::{score::ScoreKeeper, tuning::ShipTuning};

static BUILT_IN: LazyLock<Option<(ShipTuning, Tuning)>> = LazyLock::new(|| {
    parse("ship.ron".as_ref(), SHIP).ok().zip(parse("rules.ron".as_ref(), RULES).ok())
});

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HighScore(pub u32);

/// It goes by the running game's tuning and not by `--assets`, since a save brings its own.
pub fn raise_high_score(
    keeper: Single<&ScoreKeeper>,
    (setup, ships, rules): (Res<Setup>, Res<ShipTuning>, Res<Tuning>),
    (demo, endless, seats): (Res<Demo>, Res<Endless>, Res<Seats>),
    replay: Option<Res<Replay>>,
    mut best: ResMut<HighScore>,
) {
    let is_human = !demo.0 && !seats.bots() && replay.is_none();
    let is_built_in = BUILT_IN.as_ref().is_some_and(|own| own.0 == *ships && own.1 == *rules);
    if is_human && is_built_in && setup.rocks.is_none() && !**endless {
        best.0 = best.0.max(keeper.points);
    }
}
