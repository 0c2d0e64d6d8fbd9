//! The umpire watches one round. Its last act is a delayed transaction that clears the mix for the next.

use std::time::Duration;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{SIDES, Tuning, name_of, star::Star};
use crate::space::{
    Side, VIEW,
    guns::Missile,
    news::News,
    respawn::{Beaten, Berth, ShipMaker},
    score::{Score, ScoreKeeper},
    ship::Ship,
    tuning::ShipTuning,
};

/// The survivor has to last so many seconds more to win the round.
const GRACE: f32 = 1.5;

pub fn plugin(app: &mut App) {
    app.add_kind::<Umpire>("umpire")
        .add_systems(Start, begin)
        .add_systems(Step, (judge_round, judge_match).in_set(MixSystems::Finish));
}

#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Umpire {
    beaten: [bool; 2],
}

type Round = (Adds<Umpire>, Adds<Star>, Adds<ShipMaker>, Adds<ScoreKeeper>);

fn round(points: [u32; 2], tuning: &Tuning, ships: &ShipTuning) -> Transaction {
    let mut round = Transaction::default();
    round
        .add(Umpire::default())
        .add((Star, Body { spin: 0.4, ..Body::new(VIEW / 2.0, *tuning.star_radius) }));
    for ((side, points), outward) in SIDES.into_iter().zip(points).zip([Vec2::NEG_X, Vec2::X]) {
        let start = Body::new(VIEW / 2.0 + outward * *tuning.start_distance, 0.0);
        let berth = Berth(Body {
            angle: angle::of(outward.perp()),
            ..start.moving(outward.perp() * *tuning.start_speed)
        });
        round
            .add(ShipMaker::new(side, berth, 0.0, ships))
            .add((ScoreKeeper { points, ships: ships.ships.get().into() }, side));
    }
    round
}

fn begin(tuning: Res<Tuning>, ships: Res<ShipTuning>, mut mix: Transact<Round>) {
    mix.merge(round([0; 2], &tuning, &ships));
}

fn judge_round(
    umpire: Single<(&Id, &mut Umpire, &mut Elapsed)>,
    mut beaten: MessageReader<Beaten>,
    (fleet, torpedoes): (Watch<Ship>, Watch<Missile>),
    keepers: Query<(&Side, &ScoreKeeper)>,
    (tuning, ships, clock): (Res<Tuning>, Res<ShipTuning>, Res<Clock>),
    mut mix: Transact<(Round, Clears, Removes<Umpire>, Adds<Score>)>,
    mut later: Later,
    mut news: MessageWriter<News>,
) {
    let (&id, mut umpire, mut elapsed) = umpire.into_inner();
    for &Beaten { side, .. } in beaten.read() {
        umpire.beaten[usize::from(side.0)] = true;
        *elapsed = Elapsed::from_secs(*tuning.longest_round - GRACE);
    }
    let is_spent = |ship: &Ship| ships.gun.rounds.is_some_and(|rounds| ship.fired >= rounds);
    let is_stalemate =
        torpedoes.is_empty() && fleet.iter().filter(|(_, ship)| is_spent(ship)).count() == 2;
    if elapsed.secs() < *tuning.longest_round && !is_stalemate {
        return;
    }

    let mut points = [0; 2];
    keepers.iter().for_each(|(side, keeper)| points[usize::from(side.0)] = keeper.points);
    let winner = SIDES.into_iter().find(|side| umpire.beaten == [side.0 == 1, side.0 == 0]);
    if let Some(side) = winner {
        points[usize::from(side.0)] += 1;
        mix.add(Score::points(side, 1));
    }
    let verdict = winner.map_or("The round is drawn".to_owned(), |side| {
        format!("{} takes the round", name_of(side))
    });
    news.write(News::Headline(format!("{verdict}: {} to {}.", points[0], points[1])));
    let mut next = round(points, &tuning, &ships);
    next.clear();
    mix.remove(id);
    mix.delay(&mut later, clock.ticks(Duration::from_secs_f32(*tuning.round_delay)).max(2), next);
}

fn judge_match(keepers: Query<(&Side, &ScoreKeeper)>, tuning: Res<Tuning>, mut commands: Commands) {
    let total: u32 = keepers.iter().map(|(_, keeper)| keeper.points).sum();
    if let Some((&side, keeper)) =
        keepers.iter().find(|(_, keeper)| keeper.points >= tuning.rounds_to_win.get())
    {
        let summary =
            format!("{} wins, {} to {}.", name_of(side), keeper.points, total - keeper.points);
        commands.end_game(Outcome::won(Seat(side.0), summary));
    }
}
