//! Whoever awards something adds a score to the mix, and the keeper picks it up.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Side, news::News, tuning::ShipTuning};

pub fn plugin(app: &mut App) {
    app.add_kind::<Score>("score")
        .add_kind::<ScoreKeeper>("score_keeper")
        .add_systems(Step, keep_score.in_set(MixSystems::Meet));
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Score {
    pub points: u32,
    pub ships: i32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreKeeper {
    pub points: u32,
    /// The one in play counts too.
    pub ships: u32,
}

impl Score {
    pub fn points(side: Side, points: u32) -> (Self, Side) {
        (Self { points, ships: 0 }, side)
    }
}

fn keep_score(
    scores: Query<(&Id, &Score, &Side)>,
    mut keepers: Query<(&mut ScoreKeeper, &Side)>,
    tuning: Res<ShipTuning>,
    mut mix: Transact<Removes<Score>>,
    mut news: MessageWriter<News>,
) {
    let earned = |points: u32| tuning.extra_ship_every.map_or(0, |every| points / every);
    for (&id, score, side) in scores.iter().sort::<&Id>() {
        mix.remove(id);
        for (mut keeper, _) in keepers.iter_mut().filter(|&(_, other)| other == side) {
            let points = keeper.points.saturating_add(score.points);
            let extra = earned(points) - earned(keeper.points);
            let ships = keeper.ships.saturating_add(extra).saturating_add_signed(score.ships);
            *keeper = ScoreKeeper { points, ships };
            if extra > 0 {
                news.write(News::ExtraShip);
            }
        }
    }
}
