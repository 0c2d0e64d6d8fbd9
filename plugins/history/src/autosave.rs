//! Keeps a file from which the game can always be continued.

pub(crate) mod journal;

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::{Pace, Status};

use crate::{
    FileError, HistoryError, HistoryNotice, HistoryWorldExt, Loaded, Replay, Store, format,
};

/// How many games that were not continued are kept.
const KEPT_UNWANTED: u32 = 9;

/// Turns autosave on, and names the folder for it and for the quick save. Insert it before the
/// app runs; the launcher does so for a game in a window.
#[derive(Resource, Clone, Debug)]
pub struct Autosave {
    /// Where the files go. It is made when it is needed.
    pub folder: PathBuf,
    /// What happens at the start.
    pub mode: AutosaveMode,
}

/// What becomes of an unfinished game that an earlier run has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AutosaveMode {
    /// The player is asked whether to continue it.
    Offer,
    /// It is set aside as `autosave.old-1.troupe`, and the new game is saved.
    SetAside,
    /// It is left alone, and nothing is saved unasked.
    Off,
}

impl Autosave {
    /// Autosave in a folder, with the offer to continue.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), mode: AutosaveMode::Offer }
    }

    /// The same in the game's own part of the platform's data folder, if there is one.
    pub fn in_data_folder(game: &str) -> Option<Self> {
        let name = game.replace(|c: char| !c.is_alphanumeric() && !"-_ ".contains(c), "_");
        Some(Self::in_folder(dirs::data_dir()?.join("troupe").join(name)))
    }

    /// The autosave.
    pub fn path(&self) -> PathBuf {
        self.folder.join("autosave.troupe")
    }

    /// The quick save.
    pub fn quick_save_path(&self) -> PathBuf {
        self.folder.join("quicksave.troupe")
    }
}

/// An earlier run has left an unfinished game. No step runs until
/// [`HistoryRequest::Continue`](crate::HistoryRequest::Continue) or
/// [`Discard`](crate::HistoryRequest::Discard) answers this.
#[derive(Resource, Clone, Copy, Debug)]
pub struct ContinueOffer {
    /// The last step that it completed.
    pub step: u64,
}

/// Whether the running game is only for show, as in an attract mode. Such a game is never saved
/// unasked, nor offered to be continued. Add it with `app.add_setup("demo", Demo(true))`.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Demo(pub bool);

pub(crate) fn is_demo(world: &World) -> bool {
    world.get_resource() == Some(&Demo(true))
}

/// Two copies of a game would each replace the other's file.
#[derive(Resource)]
struct Lock {
    _held: Box<dyn std::any::Any + Send + Sync>,
}

pub(crate) fn open_at_start(world: &mut World) {
    if !world.contains_resource::<Replay>() {
        open(world, true);
    }
}

pub(crate) fn open(world: &mut World, may_offer: bool) {
    let autosave =
        world.get_resource::<Autosave>().filter(|autosave| autosave.mode != AutosaveMode::Off);
    let Some(autosave) = autosave.filter(|_| !world.contains_resource::<Lock>()).cloned() else {
        return;
    };
    match world.resource::<Store>().lock(&autosave.folder.join("autosave.lock")) {
        Ok(_held) => world.insert_resource(Lock { _held }),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
            let text = "Another copy of the game is running, so this one is not autosaved.";
            return HistoryNotice::warning(world, text.to_owned());
        }
        Err(error) => {
            return HistoryNotice::failure(world, &FileError::Write(error).at(autosave.path()));
        }
    }
    let old = match format::read(world, &autosave.path()) {
        Ok(contents) => {
            let (tape, step) = (&contents.last, contents.last.last());
            if step == 0 || tape.keyframes.get(&step).is_some_and(|keyframe| keyframe.is_over) {
                Old::Spent
            } else if may_offer && autosave.mode == AutosaveMode::Offer {
                world.insert_resource(ContinueOffer { step });
                world.insert_resource(Status::Waiting);
                return world.resource_mut::<Pace>().scripted = true;
            } else {
                Old::Unwanted
            }
        }
        Err(FileError::Read(error)) if error.kind() == io::ErrorKind::NotFound => Old::Spent,
        Err(problem) => Old::Unreadable(problem.at(autosave.path()).to_string()),
    };
    begin(world, &autosave.path(), old);
}

/// What the file that is about to be replaced is worth.
enum Old {
    /// It has nothing that is not in the running game, or its game is over.
    Spent,
    /// Its game was not continued. The last few such are kept.
    Unwanted,
    /// It could not be opened whole, for this reason. It is kept for good.
    Unreadable(String),
}

/// Moves the file out of the way, and returns what to tell the player.
fn set_aside(store: &Store, path: &Path, old: Old) -> io::Result<Option<String>> {
    let numbered = |kind: &str, number: u32| path.with_extension(format!("{kind}-{number}.troupe"));
    let is_there = |path: &Path| store.open(path).is_ok();
    match old {
        Old::Spent => Ok(None),
        Old::Unwanted => {
            for number in
                (1..KEPT_UNWANTED).rev().filter(|&number| is_there(&numbered("old", number)))
            {
                store.rename(&numbered("old", number), &numbered("old", number + 1))?;
            }
            store.rename(path, &numbered("old", 1)).map(|()| None)
        }
        Old::Unreadable(reason) => {
            let kept =
                (1..u32::MAX).map(|number| numbered("kept", number)).find(|kept| !is_there(kept));
            let kept = kept.ok_or(io::ErrorKind::AlreadyExists)?;
            store
                .rename(path, &kept)
                .map(|()| Some(format!("{reason} It is kept as {}.", kept.display())))
        }
    }
}

/// Answers the offer by loading the unfinished game.
pub(crate) fn resume(world: &mut World) -> Result<(), HistoryError> {
    let path = world.get_resource::<Autosave>().ok_or(HistoryError::NoFolder)?.path();
    if world.remove_resource::<ContinueOffer>().is_some() {
        let old = match world.load(&path) {
            Ok(Loaded { steps_lost: 0, .. }) => Old::Spent,
            Ok(loaded) => Old::Unreadable(loaded.to_string()),
            Err(error) => Old::Unreadable(error.to_string()),
        };
        begin(world, &path, old);
    }
    Ok(())
}

/// Answers the offer, if it is open, by keeping the game that is there now.
pub(crate) fn discard(world: &mut World) {
    if let (Some(_), Some(autosave)) =
        (world.remove_resource::<ContinueOffer>(), world.get_resource::<Autosave>())
    {
        begin(world, &autosave.path(), Old::Unwanted);
    }
}

fn begin(world: &mut World, path: &Path, old: Old) {
    world.resource_mut::<Pace>().scripted = world.contains_resource::<Replay>();
    match set_aside(world.resource(), path, old) {
        Ok(notice) => notice.into_iter().for_each(|text| HistoryNotice::warning(world, text)),
        // Better no autosave than one that replaces a game which could not be kept.
        Err(error) => return HistoryNotice::failure(world, &FileError::Write(error).at(path)),
    }
    journal::start(world, path);
}
