//! Measures survivor's city, and every feature at its usual size and at ten times that.
//!
//! `cargo bench --bench city [-- NAME]` runs all, or those whose name contains `NAME`.

mod growth;
mod rounds;

#[path = "../../examples/survivor"]
#[expect(dead_code, reason = "the front end uses the rest")]
mod example {
    pub mod game;
}

#[path = "../ratios/timing.rs"]
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod timing;

use bevy::prelude::*;
use bevy_troupe::{prelude::*, testing::TestGame};

use crate::example::game::{Setup, SurvivorPlugin};

fn survivor(setup: Setup) -> SurvivorPlugin {
    setup.validate().unwrap();
    SurvivorPlugin { setup, ..SurvivorPlugin::read(None).unwrap() }
}

fn start(size: u32, actors: u32) -> TestGame {
    let as_launched = |app: &mut App| {
        app.run_frames_on_one_thread().world_mut().resource_mut::<NextGame>().endless = true;
    };
    TestGame::new(
        1,
        (
            TroupePlugins,
            DebugUiPlugin::default(),
            survivor(Setup { size, actors: Some(actors), map: None }),
            as_launched,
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
    let benchmarks: [(&str, fn()); 8] = [
        ("round", rounds::rounds),
        ("hour", rounds::first_hours),
        ("view", rounds::view),
        ("recording", rounds::recording),
        ("maps", growth::maps),
        ("setup", growth::setup),
        ("history", growth::history),
        ("panels", growth::panels),
    ];
    benchmarks.iter().filter(|(name, _)| name.contains(&wanted)).for_each(|(_, run)| run());
}
