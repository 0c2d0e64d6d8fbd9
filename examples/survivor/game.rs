//! The game: its state, its rules, and what it tells each of Troupe's five concerns.

pub mod cellars;
pub mod controls;
pub mod creatures;
pub mod dialogs;
pub mod doors;
pub mod hud;
pub mod log;
pub mod looks;
pub mod loot;
pub mod melee;
pub mod minds;
pub mod news;
pub mod score;
pub mod screens;
pub mod setup;
pub mod terrain;
pub mod town;
pub mod walking;

use bevy::prelude::*;
use bevy_troupe::prelude::*;

pub use setup::{Setup, legend};

/// The hero's seat.
pub const HERO: Seat = Seat(0);

pub struct SurvivorPlugin(pub Setup);

impl Plugin for SurvivorPlugin {
    fn build(&self, app: &mut App) {
        app.add_setup("setup", self.0.clone())
            .add_channel::<news::News>()
            .add_plugins((
                setup::plugin,
                creatures::plugin,
                walking::plugin,
                cellars::plugin,
                score::plugin,
            ))
            .add_module(
                Module::new("doors").about("Opening, closing and bashing doors"),
                doors::plugin,
            )
            .add_module(Module::new("melee").about("Blows, wounds and death"), melee::plugin)
            .add_module(
                Module::new("loot").about("Picking things up, and their effects"),
                loot::plugin,
            )
            .add_plugins((
                controls::plugin,
                minds::plugin,
                looks::plugin,
                log::plugin,
                hud::plugin,
                dialogs::plugin,
                screens::plugin,
            ));
    }
}
