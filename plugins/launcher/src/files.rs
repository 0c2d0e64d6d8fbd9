//! `--load`, `--save`, `--record`, `--replay` and `--autosave`.

use std::path::PathBuf;

use bevy::prelude::*;
use troupe_flow::EndFrame;
use troupe_history::{
    Autosave, AutosaveMode, History, HistoryError, HistorySystems, HistoryWorldExt, Loaded, Replay,
};
use troupe_modules::Preflight;
use troupe_referee::Pace;

use crate::{LaunchError, Options, exit::Run};

pub(crate) fn check_paths(options: &Options) -> Result<(), LaunchError> {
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
    Ok(())
}

/// A game from a file is as it was set up. The flags still hold for the next, so they are no mistake.
pub(crate) fn tell_of_ignored_flags(options: &Options, reloads_assets: bool) {
    let Some(path) = options.load.as_ref().or(options.replay.as_ref()) else { return };
    let common = [
        ("--seed", options.seed.is_some()),
        ("--setup", options.setup.is_some()),
        ("--endless", options.endless),
        ("--assets", options.assets.is_some() && (options.replay.is_some() || !reloads_assets)),
    ];
    let given = common.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag));
    let flags: Vec<_> = given.chain(options.setup_flags.iter().map(String::as_str)).collect();
    if !flags.is_empty() {
        eprintln!("The setup that {path:?} holds wins over {}.", flags.join(", "));
    }
}

pub(crate) fn plugin(app: &mut App) {
    let Run { game, options } = app.world().resource::<Run>().clone();
    let folder = match &options.autosave {
        Some(folder) => Some(Autosave::in_folder(folder)),
        None if options.headless => None,
        None => app.world().get_resource().cloned().or_else(|| Autosave::in_data_folder(game)),
    };
    app.world_mut().remove_resource::<Autosave>();
    if let Some(mut autosave) = folder {
        if options.is_guest() || (options.bot && options.autosave.is_none()) {
            autosave.mode = AutosaveMode::Off;
        } else if options.skips_title() && autosave.mode == AutosaveMode::Offer {
            autosave.mode = AutosaveMode::SetAside;
        }
        app.insert_resource(autosave);
    }
    if options.verify {
        app.world_mut().resource_mut::<History>().checksum_every = Some(1);
    }
    app.add_systems(Preflight, open_files.in_set(HistorySystems::Open)).add_systems(
        EndFrame,
        (fail_with_replay, save_on_exit)
            .chain()
            .before(crate::exit::print_report)
            .run_if(on_message::<AppExit>),
    );
}

fn open_files(world: &mut World) {
    let options = world.resource::<Run>().options.clone();
    let mut open = || -> Result<(), HistoryError> {
        if let Some(path) = &options.load
            && let loaded @ Loaded { steps_lost: 1.., .. } = world.load(path)?
        {
            eprintln!("{loaded}");
        }
        options.replay.iter().try_for_each(|path| world.replay(path))?;
        options.record.iter().try_for_each(|path| world.record(path))
    };
    if let Err(error) = open() {
        // This is not the game that was asked for, so it must not replace any file.
        world.remove_resource::<Autosave>();
        let options = &mut world.resource_mut::<Run>().into_inner().options;
        (options.save, options.screenshot, options.report) = (None, None, false);
        world.resource_mut::<Pace>().paused = true;
        world.write_message(LaunchError::from(error).exit());
    }
}

fn fail_with_replay(
    replay: Option<Res<Replay>>,
    mut run: ResMut<Run>,
    mut exit: MessageWriter<AppExit>,
    mut has_failed: Local<bool>,
) {
    if let Some(failure) = replay.as_ref().and_then(|replay| replay.failure())
        && !std::mem::replace(&mut has_failed, true)
    {
        run.options.save = None;
        exit.write(LaunchError::failure(failure).exit());
    }
}

fn save_on_exit(world: &mut World) {
    let Some(path) = world.resource_mut::<Run>().options.save.take() else { return };
    if world.contains_resource::<troupe_history::ContinueOffer>() {
        eprintln!("No game was started, so {path:?} is left as it is.");
    } else if let Err(error) = world.save(path) {
        world.write_message(LaunchError::from(error).exit());
    }
}
