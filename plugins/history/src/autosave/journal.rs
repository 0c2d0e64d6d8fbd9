//! The autosave is a recording to which each step is appended as it completes. To keep it short, it
//! is written anew from a snapshot now and then, on another thread, while the old one goes on.

use std::{io, path::Path, time::Duration};

use bevy::{
    platform::time::Instant,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};

use super::{Autosave, is_demo};
use crate::{
    FileError, History, HistoryNotice, Replay, Store, edition::Edition, format::Pen,
    recorder::Appender, storage::Draft, timeline::Entry,
};

/// The file is written anew at the first keyframe once it has this many steps, ...
const MOST_STEPS: u64 = 256;
/// ... or is this old, so that its snapshot is never far behind.
const OLDEST: Duration = Duration::from_secs(5);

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

struct Rewrite {
    draft: Task<io::Result<(Draft, usize)>>,
    /// What has happened since the draft's snapshot.
    since: Pen,
}

pub(super) fn start(world: &mut World, path: &Path) {
    world.insert_resource(Journal {
        file: None,
        steps: 0,
        begun: Instant::now(),
        rewrite: None,
        is_failing: false,
    });
    let created = History::keyframe(world).map_err(FileError::from).and_then(|keyframe| {
        Appender::create(
            world.resource(),
            path,
            Pen::begin(&Edition::header(world, true), &keyframe),
        )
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
