//! Keeps a file from which the game can always be continued.
//!
//! The file is a recording to which each step is appended as it completes. To keep it short, it is
//! written anew from a snapshot now and then, on another thread, while the old one goes on.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{
    platform::time::Instant,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use serde::{Deserialize, Serialize};
use troupe_referee::{Pace, Status};

use crate::{
    FileError, History, HistoryError, HistoryNotice, HistoryWorldExt, Loaded, Replay, Store,
    edition::Edition,
    format::{self, Pen},
    recorder::Appender,
    storage::Draft,
    timeline::Entry,
};

/// The file is written anew at the first keyframe once it has this many steps, ...
const MOST_STEPS: u64 = 256;
/// ... or is this old, so that its snapshot is never far behind.
const OLDEST: Duration = Duration::from_secs(5);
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

#[derive(Resource)]
pub(crate) struct Journal {
    /// `None` after a failed write, until a rewrite succeeds.
    file: Option<Appender>,
    steps: u64,
    begun: Instant,
    rewrite: Option<Rewrite>,
    /// A failure is reported once, not at every attempt.
    is_failing: bool,
}

/// Two copies of a game would each replace the other's file.
#[derive(Resource)]
struct Lock {
    _held: Box<dyn std::any::Any + Send + Sync>,
}

struct Rewrite {
    draft: Task<io::Result<(Draft, usize)>>,
    /// What has happened since the draft's snapshot.
    since: Pen,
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
    let store = world.resource::<Store>().clone();
    match set_aside(&store, path, old) {
        Ok(notice) => notice.into_iter().for_each(|text| HistoryNotice::warning(world, text)),
        // Better no autosave than one that replaces a game which could not be kept.
        Err(error) => return HistoryNotice::failure(world, &FileError::Write(error).at(path)),
    }
    world.insert_resource(Journal {
        file: None,
        steps: 0,
        begun: Instant::now(),
        rewrite: None,
        is_failing: false,
    });
    let created = History::keyframe(world).map_err(FileError::from).and_then(|keyframe| {
        Appender::create(&store, path, Pen::begin(&Edition::header(world, true), &keyframe))
    });
    settle(world, created);
}

fn settle(world: &mut World, file: Result<Appender, FileError>) {
    match file {
        Ok(file) => {
            let mut journal = world.resource_mut::<Journal>();
            (journal.file, journal.is_failing) = (Some(file), false);
        }
        Err(problem) => fail(world, problem),
    }
}

fn fail(world: &mut World, problem: FileError) {
    if !std::mem::replace(&mut world.resource_mut::<Journal>().is_failing, true) {
        let path = world.resource::<Autosave>().path();
        HistoryNotice::failure(world, &problem.at(path));
    }
}

pub(crate) fn note(world: &mut World, entry: Entry) {
    if !world.contains_resource::<Journal>() || is_demo(world) {
        return;
    }
    let journal = world.resource_mut::<Journal>().into_inner();
    let pens = journal.file.iter_mut().map(|file| &mut file.pen);
    for pen in pens.chain(journal.rewrite.iter_mut().map(|rewrite| &mut rewrite.since)) {
        match entry {
            Entry::Step(record) => pen.step(record),
            Entry::Cut(keyframe) => pen.keyframe(keyframe, true),
            Entry::Keyframe(keyframe, _) if keyframe.is_over => pen.keyframe(keyframe, false),
            Entry::Keyframe(keyframe, _) => pen.checksums(keyframe),
        }
    }
    // A jump has added a whole snapshot, which makes the file as long as many steps do.
    journal.steps += if let Entry::Cut(_) = entry { MOST_STEPS / 4 } else { 1 };
    let is_due = (journal.steps >= MOST_STEPS || journal.begun.elapsed() >= OLDEST)
        && journal.rewrite.is_none();
    if let Some(Err(problem)) = journal.file.as_mut().map(Appender::flush) {
        journal.file = None;
        fail(world, problem);
    }
    if is_due && let Entry::Cut(keyframe) | Entry::Keyframe(keyframe, _) = entry {
        let (header, keyframe) = (Edition::header(world, true), keyframe.clone());
        let (store, path) =
            (world.resource::<Store>().clone(), world.resource::<Autosave>().path());
        let draft = IoTaskPool::get().spawn(async move {
            let bytes = Pen::begin(&header, &keyframe).bytes;
            crate::recorder::within_limit(bytes.len() as u64).map_err(io::Error::other)?;
            Ok((Draft::write(&store, &path, &bytes)?, bytes.len()))
        });
        let mut journal = world.resource_mut::<Journal>();
        journal.begun = Instant::now();
        (journal.steps, journal.rewrite) = (0, Some(Rewrite { draft, since: Pen::default() }));
    }
}

pub(crate) fn finish_rewrite(world: &mut World) {
    let rewrite = &mut world.resource_mut::<Journal>().into_inner().rewrite;
    let Some(drafted) = rewrite.as_mut().and_then(|rewrite| check_ready(&mut rewrite.draft)) else {
        return;
    };
    let Some(Rewrite { since, .. }) = rewrite.take() else { return };
    let written = drafted.as_ref().map_or(0, |(_, length)| length + since.bytes.len());
    let draft = drafted.and_then(|(mut draft, _)| draft.append(&since.bytes).map(|()| draft));
    let file = Appender::take_over(draft, written, &world.resource::<Autosave>().path(), since);
    settle(world, file);
}

pub(crate) fn close(world: &mut World) {
    // During a replay, a demo or a visit the game on screen is not the one that was being saved.
    let is_ours = !world.contains_resource::<Replay>()
        && !is_demo(world)
        && !world.resource::<troupe_referee::Seats>().is_guest();
    let journal = world.remove_resource::<Journal>().filter(|_| is_ours);
    if let Some(Err(error)) = journal.and_then(|journal| journal.file).map(|file| file.close(world))
    {
        HistoryNotice::failure(world, &error);
    }
}
