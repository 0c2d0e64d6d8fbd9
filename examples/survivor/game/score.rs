use std::cmp::Reverse;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::TURN,
    melee::Cause,
    models::Models,
    news::{News, What},
};

const NIGHT_POINTS: u32 = 500;
const PLACES: usize = 5;

pub fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .register_state::<Score>("score")
        .keep::<HighScores>("high_scores")
        .add_systems(Step, keep_score.in_set(StepSystems::React))
        .add_systems(Update, enter_high_score.run_if(resource_added::<Outcome>));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub turns: u32,
    pub nights: u32,
    pub kills: u32,
    pub bounties: u32,
    pub searches: u32,
}

impl Score {
    pub fn points(self) -> u32 {
        self.turns + self.bounties + self.nights * NIGHT_POINTS
    }
}

/// The best first.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HighScores(pub Vec<HighScore>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HighScore {
    pub points: u32,
    pub seed: u64,
    pub end: String,
}

/// The score's one writer. The rules only say what has happened.
fn keep_score(
    mut news: MessageReader<News>,
    (models, progress): (Res<Models>, Res<Progress>),
    mut score: ResMut<Score>,
) {
    score.turns = (progress.ticks / TURN) as u32;
    for News { what, .. } in news.read() {
        match what {
            What::Killed { by: Cause::Creature(by), target }
                if by.is_hero() && !target.is_hero() =>
            {
                score.kills += 1;
                score.bounties += u32::from(target.of(&models).bounty);
            }
            What::Searched { by, .. } if by.is_hero() => score.searches += 1,
            What::Dawn => score.nights += 1,
            _ => {}
        }
    }
}

/// A game counts once, however often its end is undone, and only if a human has played it.
fn enter_high_score(
    (outcome, score, dice): (Res<Outcome>, Res<Score>, Res<Dice>),
    (seats, pace): (Res<Seats>, Res<Pace>),
    mut high: ResMut<HighScores>,
) {
    let new = HighScore { points: score.points(), seed: dice.seed(), end: outcome.summary.clone() };
    if !seats.is_bot(Seat(0))
        && !pace.scripted
        && !high.0.iter().any(|old| old.seed == new.seed && old.points >= new.points)
    {
        high.0.retain(|old| old.seed != new.seed);
        high.0.push(new);
        high.0.sort_by_key(|entry| Reverse(entry.points));
        high.0.truncate(PLACES);
    }
}
