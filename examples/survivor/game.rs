//! The game: its state, its rules, and what it tells each of Troupe's five concerns.

pub mod clock;
pub mod controls;
pub mod creatures;
pub mod dialogs;
pub mod doors;
pub mod errands;
pub mod events;
pub mod eyes;
pub mod firearms;
pub mod followers;
pub mod furniture;
pub mod habits;
pub mod help;
pub mod hud;
pub mod infection;
pub mod log;
pub mod looks;
pub mod loot;
pub mod melee;
pub mod minds;
pub mod models;
pub mod needs;
pub mod news;
pub mod pack;
pub mod scenery;
pub mod score;
pub mod screens;
pub mod setup;
pub mod sewers;
pub mod shock;
pub mod start;
pub mod style;
pub mod tooltip;
pub mod town;
pub mod uses;
pub mod walking;

use std::path::Path;

use bevy::prelude::*;
use bevy_troupe::prelude::*;

pub use models::Models;
pub use setup::Setup;

pub struct SurvivorPlugin {
    pub setup: Setup,
    pub models: Models,
    pub files: Files,
}

impl SurvivorPlugin {
    /// The game with its built-in models, or with those in a folder.
    pub fn read(folder: Option<&Path>) -> Result<Self, ContentError> {
        let files = Files::new(models::FILES, folder);
        Ok(Self { setup: default(), models: Models::read(&files)?, files })
    }
}

impl Plugin for SurvivorPlugin {
    fn build(&self, app: &mut App) {
        let module = |name, about| Module::new(name).about(about);
        app.add_plugins((minds::plugin, looks::plugin, tooltip::plugin, help::plugin))
            .add_setup("setup", self.setup.clone())
            .add_content_files("models", self.models.clone(), self.files.clone())
            .add_guard(models::keep_what_is_in_use)
            .add_plugins((
                start::plugin,
                needs::plugin,
                creatures::plugin,
                clock::plugin,
                eyes::plugin,
                walking::plugin,
                sewers::plugin,
                news::plugin,
                score::plugin,
            ))
            .add_module(module("doors", "Doors and barricades"), doors::plugin)
            .add_module(module("shock", "Electrified doors"), shock::plugin)
            .add_module(module("furniture", "Searching and pushing it"), furniture::plugin)
            .add_module(module("melee", "Blows, wounds and death"), melee::plugin)
            .add_module(module("firearms", "Guns and bombs"), firearms::plugin)
            .add_module(
                module("loot", "Taking, dropping and using things"),
                (loot::plugin, uses::plugin),
            )
            .add_module(module("infection", "Bites, fever and rising corpses"), infection::plugin)
            .add_module(module("followers", "Asking people along"), followers::plugin)
            .add_module(module("events", "Invasions and supply drops"), events::plugin)
            .add_plugins((
                controls::plugin,
                errands::plugin,
                log::plugin,
                hud::plugin,
                dialogs::plugin,
                screens::plugin,
            ));
    }
}
