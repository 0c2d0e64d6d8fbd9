//! The command line of a Troupe game.
//!
//! [`launch`] parses the flags that every game has, together with the game's own, and runs the app
//! with or without a window. The exit status is 0 for success, 1 for a bad file or a failed check,
//! and 2 for bad usage.

mod command_line;
mod error;
mod exit;
mod files;
mod headless;
mod inspect;
#[cfg(feature = "net")]
mod net;
mod options;
mod report;
mod switches;
#[cfg(feature = "draw")]
mod window;

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use bevy::{
    app::TaskPoolThreadAssignmentPolicy,
    log::{Level, LogPlugin},
    prelude::*,
};
use serde::de::DeserializeOwned;
use troupe_content::text;
use troupe_flow::FlowAppExt;
use troupe_history::{HistoryAppExt, HistoryPlugin};
use troupe_referee::{NextGame, Pace};

pub use clap;
pub use command_line::CommandLine;
pub use error::LaunchError;
pub use exit::print_and_exit;
#[cfg(feature = "net")]
pub use net::NetOptions;
pub use options::{GraphFormat, Options};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{CommandLine, Launch, LaunchError, clap, launch};
}

/// Parses the command line, has `build` make the app, and runs that. Return the result from `main`.
///
/// `game` is its name, or a [`CommandLine`] that offers fewer flags. `Flags` is a
/// `#[derive(clap::Args)]` with the game's own flags, or `()`.
///
/// `--verify` calls `build` again for each of its second apps.
pub fn launch<Flags: clap::Args + Send + Sync + 'static>(
    game: impl Into<CommandLine>,
    build: impl Fn(&Launch<Flags>) -> Result<App, LaunchError> + Send + Sync + 'static,
) -> AppExit {
    launch_with(game, |_, _| {}, build)
}

/// The same for a game whose own flags imply some of the common ones, which `adjust` sets.
pub fn launch_with<Flags: clap::Args + Send + Sync + 'static>(
    game: impl Into<CommandLine>,
    adjust: impl FnOnce(&mut Options, &Flags),
    build: impl Fn(&Launch<Flags>) -> Result<App, LaunchError> + Send + Sync + 'static,
) -> AppExit {
    let command_line: CommandLine = game.into();
    let (mut options, flags) =
        command_line.parse::<Flags>(std::env::args_os()).unwrap_or_else(|error| error.exit());
    adjust(&mut options, &flags);
    let launch = Arc::new(Launch {
        command_line,
        options,
        flags,
        has_built: default(),
        has_read_setup: default(),
        has_read_assets: default(),
        has_parsed_asset: default(),
    });
    let first = build(&launch);
    let run = |mut app: App| {
        if launch.options.verify {
            let launch = launch.clone();
            app.verify_with(move || build(&launch).map_err(LaunchError::into_message));
        }
        launch.run(app)
    };
    first.and_then(run).unwrap_or_else(|error| error.exit())
}

/// A parsed command line.
pub struct Launch<Flags = ()> {
    command_line: CommandLine,
    /// The flags that every game has.
    pub options: Options,
    /// The game's own.
    pub flags: Flags,
    has_built: AtomicBool,
    has_read_setup: AtomicBool,
    has_read_assets: AtomicBool,
    /// Such a file is read once, whereas content from the folder is reloaded after a load.
    has_parsed_asset: AtomicBool,
}

impl<Flags> Launch<Flags> {
    /// The game's options from `--setup`, or their defaults.
    pub fn setup<S: DeserializeOwned + Default>(&self) -> Result<S, LaunchError> {
        self.has_read_setup.store(true, Ordering::Relaxed);
        self.options.setup.as_deref().map_or_else(
            || Ok(S::default()),
            |path| Ok(text::parse(path, &text::read(path, "setup")?)?),
        )
    }

    /// A RON file of the game's: the one at `path` under `--assets`, or else `built_in`, which is
    /// mostly an `include_str!`.
    pub fn asset<A: DeserializeOwned>(&self, path: &str, built_in: &str) -> Result<A, LaunchError> {
        self.has_parsed_asset.store(true, Ordering::Relaxed);
        match self.assets_folder()?.map(|folder| folder.join(path)) {
            Some(file) if file.exists() => Ok(text::parse(&file, &text::read(&file, "asset")?)?),
            missing => {
                missing.inspect(|file| {
                    eprintln!("There is no {file:?}, so the built-in one is used.")
                });
                Ok(text::parse(path.as_ref(), built_in)?)
            }
        }
    }

    /// The folder that `--assets` names.
    pub fn assets_folder(&self) -> Result<Option<&Path>, LaunchError> {
        self.has_read_assets.store(true, Ordering::Relaxed);
        match self.options.assets.as_deref() {
            Some(folder) if !folder.is_dir() => Err(LaunchError::failure(format!(
                "{}: there is no such folder. Check --assets.",
                folder.display()
            ))),
            folder => Ok(folder),
        }
    }

    /// An app with Bevy's plugins, for a window or for none, the referee and its history. Add the game to it.
    /// It [runs its frames on one thread](FlowAppExt::run_frames_on_one_thread).
    pub fn app(&self) -> Result<App, LaunchError> {
        let mut pool = TaskPoolPlugin::default();
        // Bevy would leave one of two cores to its idle input and output threads.
        let threads =
            self.options.threads.map_or_else(bevy::tasks::available_parallelism, usize::from);
        pool.task_pool_options.compute = TaskPoolThreadAssignmentPolicy {
            min_threads: threads,
            max_threads: threads,
            ..pool.task_pool_options.compute
        };
        // Renet logs each packet of junk that anybody sends.
        let filter = format!("{},renet=off", bevy::log::DEFAULT_FILTER.trim_end_matches(','));
        let log = LogPlugin { level: Level::WARN, filter, ..default() };

        let mut app = App::new();
        match self.options.has_window() {
            // The process has only one window, log and Ctrl-C handler.
            _ if self.has_built.swap(true, Ordering::Relaxed) => {
                _ = app.add_plugins(MinimalPlugins)
            }
            false => _ = app.add_plugins((MinimalPlugins.set(pool), log, headless::plugin)),
            #[cfg(feature = "draw")]
            true => window::open(&mut app, &self.command_line, DefaultPlugins.set(pool).set(log))?,
            #[cfg(not(feature = "draw"))]
            true => {
                return Err(LaunchError::usage(
                    "this build cannot open a window. Pass --headless.",
                ));
            }
        }
        app.set_game_name(self.command_line.game).run_frames_on_one_thread();
        Ok(app)
    }

    fn run(&self, mut app: App) -> Result<AppExit, LaunchError> {
        let options = &self.options;
        files::check_paths(options)?;
        if options.setup.is_some() && !self.has_read_setup.load(Ordering::Relaxed) {
            return Err(LaunchError::usage("this game has no options to set. Leave out --setup."));
        }
        if options.assets.is_some() && !self.has_read_assets.load(Ordering::Relaxed) {
            return Err(LaunchError::usage(
                "this game has no files to override. Leave out --assets.",
            ));
        }
        let world = app.add_plugins(HistoryPlugin).world_mut();
        switches::start_chain(world, options)?;
        switches::switch_modules(world, options)?;
        let mut next = world.resource_mut::<NextGame>();
        next.endless |= options.endless;
        #[cfg(feature = "net")]
        if options.is_host() {
            next.seed = troupe_net::strong_seed();
        }
        next.seed = options.seed.unwrap_or(next.seed);
        if options.check || options.graph.is_some() {
            return Ok(inspect::inspect(app, options.graph));
        }
        if options.seed.is_none()
            && options.load.is_none()
            && options.replay.is_none()
            && !options.is_guest()
        {
            eprintln!("seed: {}", next.seed);
        }
        files::tell_of_ignored_flags(options, !self.has_parsed_asset.load(Ordering::Relaxed));
        let mut pace = world.resource_mut::<Pace>();
        pace.stop_at = options.steps;
        pace.flat_out |= options.headless
            || ((options.bot || options.replay.is_some()) && options.steps.is_some());
        #[cfg(feature = "net")]
        net::connect(&mut app, options)?;
        app.insert_resource(exit::Run { game: self.command_line.game, options: options.clone() });
        Ok(app.add_plugins((exit::plugin, files::plugin)).run())
    }
}
