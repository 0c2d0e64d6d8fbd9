//! Spacewar: two ships and a star. It is asteroids' ship, and a few more objects.
//!
//! One player has W, A, S, D and Space, and the other the arrows and the full stop.

mod game;
#[path = "../space/mod.rs"]
mod space;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use game::{Player, Setup, SpacewarPlugin};

/// Spacewar. W, A, S, D and Space fly one ship, and the arrows and the full stop the other.
#[derive(clap::Args)]
struct Flags {
    /// Who flies the two ships, each `human` or `bot`; `human,bot` when absent
    #[arg(long, value_name = "A,B", value_parser = two_players)]
    players: Option<(Player, Player)>,
}

fn two_players(text: &str) -> Result<(Player, Player), &'static str> {
    let player = |name: &str| clap::ValueEnum::from_str(name.trim(), true).ok();
    let players = text.split_once(',').and_then(|(a, b)| player(a).zip(player(b)));
    players.ok_or("name two players, each `human` or `bot`, as in `human,bot`")
}

fn main() -> AppExit {
    launch("spacewar", |launch: &Launch<Flags>| {
        let file: Setup = launch.setup()?;
        let game = SpacewarPlugin {
            setup: Setup { players: launch.flags.players.unwrap_or(file.players) },
            ships: launch.asset("spacewar/ship.ron", game::SHIP)?,
            tuning: launch.asset("spacewar/rules.ron", game::RULES)?,
            is_demo: !launch.options.skips_title(),
        };
        let mut app = launch.app()?;
        app.add_plugins((game, DebugUiPlugin::default()));
        Ok(app)
    })
}
