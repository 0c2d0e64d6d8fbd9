//! A zombie-survival roguelike, built only from Troupe's public plugins.
//!
//! Press `?` for help, and F12 to switch its modules off and on.

mod game;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use game::{Setup, SurvivorPlugin};

/// A zombie-survival roguelike. Press ? for help and F12 for the debug UI.
#[derive(clap::Args)]
struct Flags {
    /// Play on a text, Moving AI, Tiled (.tmx) or REXPaint (.xp) map, not in a generated town
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    map: Option<PathBuf>,
    /// The town's size, in cells a side
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(Setup::SIZES))]
    size: Option<u32>,
    /// How many of the living and the dead there are
    #[arg(long, value_name = "N")]
    actors: Option<u32>,
}

/// What `--setup` can hold.
#[derive(Default, serde::Deserialize)]
#[serde(rename = "Setup", deny_unknown_fields)]
struct SetupFile {
    size: Option<u32>,
    actors: Option<u32>,
}

fn main() -> AppExit {
    launch("survivor", |launch: &Launch<Flags>| {
        let Flags { map, size, actors } = &launch.flags;
        let file: SetupFile = launch.setup()?;
        let game = SurvivorPlugin::read(launch.assets_folder()?)?;
        game.files.overrides()?.iter().for_each(|file| eprintln!("Using {}.", file.display()));
        let setup = Setup {
            size: size.or(file.size).unwrap_or(Setup::default().size),
            actors: actors.or(file.actors),
            map: map.as_ref().map(|path| MapFile::read(path, &game.models.legend())).transpose()?,
        };
        if let Err(problem) = setup.validate() {
            return Err(
                match map.as_ref().or(launch.options.setup.as_ref().filter(|_| actors.is_none())) {
                    Some(file) => LaunchError::failure(format!("{}: {problem}", file.display())),
                    None => LaunchError::usage(problem),
                },
            );
        }

        let mut app = launch.app()?;
        app.add_plugins((
            TroupePlugins,
            SurvivorPlugin { setup, ..game },
            MinimapPlugin,
            DebugUiPlugin::default(),
        ));
        if !launch.options.skips_title() {
            app.start_chain("title");
        }
        Ok(app)
    })
}
