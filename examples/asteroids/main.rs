//! Asteroids with no central controller: all of its logic is in the objects of the mix.
//!
//! The arrows fly, Space fires, and F12 switches its modules off and on.

mod game;
#[path = "../space/mod.rs"]
mod space;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use game::{AsteroidsPlugin, Setup};

/// Asteroids. The arrows fly, Space fires, and F12 opens the debug UI.
#[derive(clap::Args)]
struct Flags {
    /// Start each wave with this many rocks, in a field grown to keep the usual density
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Setup::MOST_ROCKS)))]
    rocks: Option<u32>,
}

fn main() -> AppExit {
    launch("asteroids", |launch: &Launch<Flags>| {
        let file: Setup = launch.setup()?;
        let game = AsteroidsPlugin {
            setup: Setup { rocks: launch.flags.rocks.or(file.rocks) },
            ships: launch.asset("asteroids/ship.ron", game::SHIP)?,
            tuning: launch.asset("asteroids/rules.ron", game::RULES)?,
            is_demo: !launch.options.skips_title(),
        };
        let mut app = launch.app()?;
        app.add_plugins((game, DebugUiPlugin::default()));
        Ok(app)
    })
}
