//! The objects that asteroids and spacewar have in common: ships, and all that goes with one.

pub mod aim;
pub mod debris;
pub mod guns;
pub mod hyperspace;
pub mod news;
pub mod pilot;
pub mod respawn;
pub mod score;
pub mod screens;
pub mod ship;
#[cfg(feature = "audio")]
mod sound;
pub mod tuning;
pub mod view;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

/// The usual size of the field, and the part of a larger one that is shown.
pub const VIEW: Vec2 = Vec2::new(1024.0, 640.0);

/// Whose pilot, ship, missile or score this is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side(pub u8);

/// What a new ship waits for to pass, and what a bot looks out for.
#[derive(Component, Default)]
pub struct Hazard;

pub struct SpacePlugin {
    pub ships: tuning::ShipTuning,
    pub title: screens::Title,
    /// Whether it starts in attract mode.
    pub is_demo: bool,
}

impl Plugin for SpacePlugin {
    fn build(&self, app: &mut App) {
        let module = |name, about| Module::new(name).about(about);
        app.add_plugins((
            PlayerPlugin,
            StatsPlugin::default(),
            MessagesPlugin { slot: Slot::bottom(72.0) },
        ))
        .add_setup("ship_tuning", self.ships.clone())
        .add_setup("demo", Demo(self.is_demo))
        .insert_resource(self.title.clone())
        .register_state::<Side>("side")
        .add_plugins((news::plugin, pilot::plugin, ship::plugin, respawn::plugin, score::plugin))
        .add_module(module("guns", "Ships fire, and missiles hit ships"), guns::plugin)
        .add_module(module("hyperspace", "Ships jump to a random place"), hyperspace::plugin)
        .add_module(module("debris", "Draws explosions"), debris::plugin)
        .add_module(module("view", "Draws the field"), view::plugin)
        .add_module(
            module("screens", "Attract mode, pause and game over").ignoring_game_pause(),
            screens::plugin,
        );
        #[cfg(feature = "audio")]
        app.add_module(module("sound", "Plays what happens"), sound::plugin);
    }
}
