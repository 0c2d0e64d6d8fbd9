//! The command line of a Troupe game.
//!
//! [`launch`] parses the flags that every game has, together with the game's own, and runs the app
//! with or without a window. The exit status is 0 for success, 1 for a bad file or a failed check,
//! and 2 for bad usage.

mod cli;
mod error;
mod exit;
mod files;
mod headless;
mod inspect;
#[cfg(feature = "net")]
mod net;
mod report;
#[cfg(feature = "draw")]
mod window;

use std::path::{Path, PathBuf};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    app::TaskPoolThreadAssignmentPolicy,
    log::{Level, LogPlugin},
    prelude::*,
};
use serde::de::DeserializeOwned;
use troupe_content::text;
use troupe_history::{HistoryAppExt, HistoryPlugin};
use troupe_modules::{Chains, ModuleState, Modules};
use troupe_referee::{NextGame, Pace, Seats};

pub use clap;
pub use cli::{GraphFormat, Options};
pub use error::LaunchError;
pub use exit::print_and_exit;
#[cfg(feature = "net")]
pub use net::NetOptions;

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{Launch, LaunchError, clap, launch};
}

/// The module that `--bot` switches on, if the game has it.
const AUTOPILOT: &str = "autopilot";

/// Parses the command line, has `build` make the app, and runs that. Return the result from `main`.
///
/// `Flags` is a `#[derive(clap::Args)]` with the game's own flags, or `()`.
///
/// `--verify` calls `build` again for each of its second apps.
pub fn launch<Flags: clap::Args + Send + Sync + 'static>(
    game: &'static str,
    build: impl Fn(&Launch<Flags>) -> Result<App, LaunchError> + Send + Sync + 'static,
) -> AppExit {
    launch_with(game, |_, _| {}, build)
}

/// The same for a game whose own flags imply some of the common ones, which `adjust` sets.
pub fn launch_with<Flags: clap::Args + Send + Sync + 'static>(
    game: &'static str,
    adjust: impl FnOnce(&mut Options, &Flags),
    build: impl Fn(&Launch<Flags>) -> Result<App, LaunchError> + Send + Sync + 'static,
) -> AppExit {
    let (mut options, flags) = cli::parse(game);
    adjust(&mut options, &flags);
    let launch = Arc::new(Launch {
        game,
        options,
        flags,
        has_built: default(),
        has_read_setup: default(),
        has_read_assets: default(),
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
    game: &'static str,
    /// The flags that every game has.
    pub options: Options,
    /// The game's own.
    pub flags: Flags,
    has_built: AtomicBool,
    has_read_setup: AtomicBool,
    has_read_assets: AtomicBool,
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
            true => window::open(&mut app, self.game, DefaultPlugins.set(pool).set(log))?,
            #[cfg(not(feature = "draw"))]
            true => {
                return Err(LaunchError::usage(
                    "this build cannot open a window. Pass --headless.",
                ));
            }
        }
        app.set_game_name(self.game);
        Ok(app)
    }

    fn run(&self, mut app: App) -> Result<AppExit, LaunchError> {
        let options = &self.options;
        let Options { load, save, record, replay, .. } = options;
        let absolute = |path: &Option<PathBuf>| {
            path.as_ref().map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()))
        };
        for (flags, a, b) in [
            ("--load and --record", load, record),
            ("--record and --save", record, save),
            ("--replay and --save", replay, save),
        ] {
            if a.is_some() && absolute(a) == absolute(b) {
                return Err(LaunchError::usage(format!(
                    "{flags} name one file, and one would replace the other. Use two."
                )));
            }
        }
        if options.setup.is_some() && !self.has_read_setup.load(Ordering::Relaxed) {
            return Err(LaunchError::usage("this game has no options to set. Leave out --setup."));
        }
        if options.assets.is_some() && !self.has_read_assets.load(Ordering::Relaxed) {
            return Err(LaunchError::usage(
                "this game has no files to override. Leave out --assets.",
            ));
        }
        let world = app.add_plugins(HistoryPlugin).world_mut();
        self.start_chain(world)?;
        self.switch_modules(world)?;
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
        let mut pace = world.resource_mut::<Pace>();
        pace.stop_at = options.steps;
        pace.flat_out |= options.headless
            || ((options.bot || options.replay.is_some()) && options.steps.is_some());
        #[cfg(feature = "net")]
        net::connect(&mut app, options)?;
        app.insert_resource(exit::Run { game: self.game, options: options.clone() });
        Ok(app.add_plugins((exit::plugin, files::plugin)).run())
    }

    fn start_chain(&self, world: &mut World) -> Result<(), LaunchError> {
        let Options { modules: file, chain: name, .. } = &self.options;
        if let Some(path) = file {
            let chains = Chains::parse(&path.display().to_string(), &text::read(path, "chains")?)?;
            chains.check(world.resource())?;
            world.insert_resource(chains);
        }
        let chains = world.resource::<Chains>();
        let chain = match name {
            Some(name) => Some(
                chains
                    .get(name)
                    .map_err(|error| LaunchError::usage(format!("--chain: {error}")))?,
            ),
            None => chains.iter().next().filter(|_| file.is_some()),
        };
        Ok(chain
            .cloned()
            .map_or(Ok(()), |chain| world.resource_mut::<Modules>().start_chain(&chain))?)
    }

    fn switch_modules(&self, world: &mut World) -> Result<(), LaunchError> {
        let Options { off, on, bot, .. } = &self.options;
        if let Some(name) = off.iter().find(|&name| on.contains(name)) {
            return Err(LaunchError::usage(format!(
                "{name:?} is given to both --on and --off. Keep one."
            )));
        }
        let modules = world.resource::<Modules>();
        let wanted: Vec<_> = on
            .iter()
            .map(String::as_str)
            .chain(bot.then_some(AUTOPILOT))
            .filter_map(|name| modules.get(name))
            .collect();
        let mut pairs = wanted.iter().flat_map(|a| wanted.iter().map(move |b| (a, b)));
        if let Some((a, b)) = pairs.find(|(a, b)| a.name() < b.name() && a.family() == b.family()) {
            return Err(LaunchError::usage(format!(
                "{:?} and {:?} are alternatives, and cannot both be on. Keep one.",
                a.name(),
                b.name()
            )));
        } else if *bot && off.iter().any(|name| name == AUTOPILOT) {
            return Err(LaunchError::usage(
                "--bot needs the autopilot on. Leave out one of the two.",
            ));
        }
        let has_autopilot =
            *bot && world.resource_mut::<Modules>().switch(AUTOPILOT, ModuleState::On).is_ok();
        if *bot && !has_autopilot {
            world.resource_mut::<Seats>().set_bots(true);
        }
        for (names, state) in [(off, ModuleState::Off), (on, ModuleState::On)] {
            for name in names {
                let switched = world.resource_mut::<Modules>().switch(name, state);
                switched.map_err(|error| LaunchError::usage(format!("--{state}: {error}")))?;
            }
        }
        Ok(())
    }
}
