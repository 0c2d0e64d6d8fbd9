//! Survivor's frame from the hero's move to the hero's next turn, with everybody else's turns in it.

#[path = "../examples/survivor"]
#[expect(dead_code, reason = "the front end uses the rest")]
mod example {
    pub mod game;
}

#[path = "ratios/timing.rs"]
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod timing;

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

fn survivor(setup: Setup) -> SurvivorPlugin {
    setup.validate().unwrap();
    SurvivorPlugin { setup, ..SurvivorPlugin::read(None).unwrap() }
}

fn start(size: u32, actors: u32) -> TestGame {
    let endless = |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = true;
    TestGame::new(
        1,
        (
            TroupePlugins,
            DebugUiPlugin::default(),
            survivor(Setup { size, actors: Some(actors), map: None }),
            endless,
        ),
    )
}

fn main() {
    let threads = std::env::var("THREADS")
        .map_or(bevy::tasks::available_parallelism(), |text| text.parse().unwrap());
    bevy::tasks::ComputeTaskPool::get_or_init(|| {
        bevy::tasks::TaskPoolBuilder::new().num_threads(threads).build()
    });
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let benchmarks: [(&str, fn()); 3] = [("round", rounds), ("view", view), ("panels", panels)];
    benchmarks.iter().filter(|(name, _)| name.contains(&wanted)).for_each(|(_, run)| run());
}

fn rounds() {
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
        let first_hour = percentile(&mut times[..30].to_vec(), 50);
        let [median, p99, worst] = [50, 99, 100].map(|percent| percentile(&mut times, percent));
        let growth = last
            .replace(median)
            .map(|last| format!(", {:.1}x the last (target 15x)", median / last));
        println!(
            "round, size {size}, {actors} actors ({} at the end, {} actions a round, {}% only wait): \
             first hour {first_hour:.2} ms, median {median:.2} ms, p99 {p99:.2} ms, worst {worst:.2} ms{}; the process holds {} MB",
            game.all::<Id, With<Mind>>().len(),
            game.progress().actions as usize / ROUNDS,
            100 * idle / all,
            growth.unwrap_or_default(),
            resident().unwrap_or(0) >> 20,
        );
    }
}

/// A frame in which the view has to be worked out afresh, and no step runs.
fn view() {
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

/// A round of 10,000 actors with the debug UI open, and the drawing of each panel after it.
fn panels() {
    let mut game = start(1000, 10_000);
    let world = game.app.world_mut();
    let selected = world.query_filtered::<Entity, With<Mind>>().iter(world).next();
    let mut debug = game.resource_mut::<DebugUi>();
    (debug.folder, debug.selected) = (None, selected);
    let context = egui::Context::default();
    let screen_rect = Some(egui::Rect::from_min_size(default(), egui::vec2(440.0, 720.0)));
    let show = |game: &mut TestGame| {
        let input = egui::RawInput { screen_rect, ..default() };
        let output = context.run_ui(input, |ui| DebugUi::show(game.app.world_mut(), ui));
        context.tessellate(output.shapes, 1.0);
    };
    for panel in
        ["Modules", "Flow", "Inspector", "Overlays", "Timeline", "Referee", "Messages", "Speed"]
    {
        game.resource_mut::<DebugUi>().open(panel);
        let (mut rounds, mut draws): (Vec<_>, Vec<_>) = (0..STINT)
            .map(|_| (millis(|| game.act(Wait).unwrap()), millis(|| show(&mut game))))
            .unzip();
        let [round, draw] = [&mut rounds, &mut draws].map(|times| percentile(times, 50));
        let history = game.resource::<History>().size();
        println!(
            "{panel}: a round {round:.1} ms, the dock {draw:.2} ms; {} MB besides the history",
            resident().unwrap_or(0).saturating_sub(history) >> 20
        );
    }
}
