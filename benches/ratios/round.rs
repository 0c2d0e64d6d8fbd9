//! Survivor's frame from the hero's move to the hero's next turn, with everybody else's turns in it.

use bevy::prelude::*;
use bevy_troupe::{prelude::*, testing::TestGame};

use crate::{
    example::game::{Setup, SurvivorPlugin, walking::Wait},
    timing::{millis, percentile, resident},
};

/// A game day.
const ROUNDS: usize = 720;
/// The cities take turns after so many rounds, so that a drifting machine slows all alike.
const STINT: usize = 60;

pub fn survivor(setup: Setup) -> SurvivorPlugin {
    setup.validate().unwrap();
    SurvivorPlugin { setup, ..SurvivorPlugin::read(None).unwrap() }
}

fn start(size: u32, actors: u32) -> TestGame {
    let endless = |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = true;
    TestGame::new(
        1,
        (TroupePlugins, survivor(Setup { size, actors: Some(actors), map: None }), endless),
    )
}

pub fn run() {
    let sizes = [(316, 1000), (1000, 10_000), (3162, 100_000)];
    let mut cities = sizes.map(|(size, actors)| (start(size, actors), Vec::new(), [0; 2]));
    for _ in 0..ROUNDS / STINT {
        for (game, times, [idle, all]) in &mut cities {
            times.extend((0..STINT).map(|_| millis(|| game.act(Wait).unwrap())));
            let doings: Vec<_> =
                game.all::<Memory, ()>().iter().map(|memory| memory.doing).collect();
            *idle += doings
                .iter()
                .filter(|doing| doing.is_none_or(|doing| ["shelter", "rest"].contains(&&*doing)))
                .count();
            *all += doings.len();
        }
    }
    let mut last = None;
    for ((mut game, mut times, [idle, all]), (size, actors)) in cities.into_iter().zip(sizes) {
        let [median, p99, worst] = [50, 99, 100].map(|percent| percentile(&mut times, percent));
        let growth = last
            .replace(median)
            .map(|last| format!(", {:.1}x the last (target 15x)", median / last));
        println!(
            "round, size {size}, {actors} actors ({} at the end, {} actions a round, {}% only wait): \
             median {median:.2} ms, p99 {p99:.2} ms, worst {worst:.2} ms{}; the process holds {} MB",
            game.all::<Id, With<Mind>>().len(),
            game.progress().actions as usize / ROUNDS,
            100 * idle / all,
            growth.unwrap_or_default(),
            resident().unwrap_or(0) >> 20,
        );
    }
}

/// A frame in which the view has to be worked out afresh, and no step runs.
pub fn view() {
    let [mut small, mut large] = [100, 4096].map(|size| start(size, 100));
    let frame = |game: &mut TestGame| millis(|| _ = game.frame());
    crate::timing::compare(
        "view of a town of 4096",
        "of 100",
        1.1,
        500,
        || frame(&mut large),
        || frame(&mut small),
    );
}
