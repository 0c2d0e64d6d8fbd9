//! The frame from the hero's move to the hero's next turn, with everybody else's turns in it.

use bevy::prelude::*;
use bevy_troupe::{prelude::*, testing::TestGame};

use crate::{example::game::walking::Wait, start, timing::*};

/// A game day.
const ROUNDS: usize = 720;
/// The cities take turns after so many rounds, so that a drifting machine slows all alike.
const STINT: usize = 60;
const HOUR: usize = ROUNDS / 24;
const GAMES: usize = 40;
/// At 60 Hz, in milliseconds.
const FRAME: f64 = 16.7;

pub fn rounds() {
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
        let first_hour = percentile(&mut times[..HOUR].to_vec(), 50);
        let [median, p99, worst] = [50, 99, 100].map(|percent| percentile(&mut times, percent));
        let growth = last.replace(median).map(|last| {
            format!(
                ", {:.1}x the last (target 15x, {})",
                median / last,
                verdict(median / last <= 15.0)
            )
        });
        let goal = |time| {
            (actors == 10_000).then(|| format!(" (target {FRAME} ms, {})", verdict(time <= FRAME)))
        };
        println!(
            "round, size {size}, {actors} actors ({} at the end, {} actions a round, {}% only wait): \
             first hour {first_hour:.2} ms{}, median {median:.2} ms{}, p99 {p99:.2} ms, worst {worst:.2} ms{}; the process holds {} MB",
            game.all::<Id, With<Mind>>().len(),
            game.progress().actions as usize / ROUNDS,
            100 * idle / all,
            goal(first_hour).unwrap_or_default(),
            goal(median).unwrap_or_default(),
            growth.unwrap_or_default(),
            resident().unwrap_or(0) >> 20,
        );
    }
}

/// The dearest rounds, in which nearly all of 10,000 are still alive, in many fresh games.
pub fn first_hours() {
    let hour = |_| {
        let mut game = start(1000, 10_000);
        let mut times: Vec<_> = (0..HOUR).map(|_| millis(|| game.act(Wait).unwrap())).collect();
        (percentile(&mut times, 50), game.all::<Id, With<Mind>>().len())
    };
    let (mut hours, alive): (Vec<_>, Vec<_>) = (0..GAMES).map(hour).unzip();
    let fitting = hours.iter().filter(|&&hour| hour <= FRAME).count();
    let [least, median, most] = [0, 50, 100].map(|percent| percentile(&mut hours, percent));
    println!(
        "first hour of 10000 actors ({} at its end), in {GAMES} games: median round {median:.2} ms \
         (target {FRAME} ms, {}), from {least:.2} to {most:.2} ms, {fitting} fit",
        alive[0],
        verdict(median <= FRAME),
    );
}

/// A frame in which the view has to be worked out afresh, and no step runs.
pub fn view() {
    let [mut small, mut large] = [100, 4096].map(|size| start(size, 100));
    let frame = |game: &mut TestGame| millis(|| _ = game.frame());
    compare(
        "view of a town of 4096",
        "of 100",
        1.1,
        500,
        || frame(&mut large),
        || frame(&mut small),
    );
}

pub fn recording() {
    let folder = tempfile::tempdir().unwrap();
    for (size, actors, steps) in [(75, 50, 2000), (256, 2000, 300)] {
        let run = |is_recorded| {
            let mut game = start(size, actors);
            game.switch("autopilot", ModuleState::On);
            if is_recorded {
                game.app.world_mut().record(folder.path().join("recording")).unwrap();
            }
            millis(|| assert_eq!(game.run_steps(steps), Status::Stopped))
        };
        let name = format!("recording, survivor with {actors} actors");
        compare(&name, "not recorded", 1.05, 61, || run(true), || run(false));
    }
}
