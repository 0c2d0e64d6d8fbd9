//! Appends the game to a recording as it is played.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::{platform::time::Instant, prelude::*};
use troupe_modules::Findings;

use crate::{
    FileError, History, HistoryError, LARGEST_FILE, Sink, Store, edition::Edition, format::Pen,
    storage::Draft, timeline::Entry,
};

/// A recording gets a whole snapshot, to seek from, once this many steps have run, ...
const FEWEST_STEPS: u64 = 1024;
/// ... and this many times what one takes has passed, which bounds the bytes for each second.
const REST: u32 = 10_000;

/// An open file that chunks are appended to.
pub(crate) struct Appender {
    pub(crate) path: PathBuf,
    pub(crate) pen: Pen,
    sink: Box<dyn Sink>,
    written: u64,
}

impl Appender {
    /// Replaces the file with one that holds what `pen` has so far.
    pub(crate) fn create(store: &Store, path: &Path, pen: Pen) -> Result<Self, FileError> {
        within_limit(pen.bytes.len() as u64)?;
        Self::take_over(Draft::write(store, path, &pen.bytes), pen.bytes.len(), path, pen)
    }

    /// Puts a draft of `written` bytes in place, and goes on with it.
    pub(crate) fn take_over(
        draft: io::Result<Draft>,
        written: usize,
        path: &Path,
        mut pen: Pen,
    ) -> Result<Self, FileError> {
        let sink = draft.and_then(Draft::commit).map_err(FileError::Write)?;
        pen.bytes = Vec::new();
        Ok(Self { path: path.to_owned(), pen, sink, written: written as u64 })
    }

    pub(crate) fn flush(&mut self) -> Result<(), FileError> {
        self.written += self.pen.bytes.len() as u64;
        let written = within_limit(self.written)
            .and_then(|()| self.sink.write_all(&self.pen.bytes).map_err(FileError::Write));
        self.pen.bytes.clear();
        written
    }

    /// Ends the file with the present state, which opens even under other rules.
    pub(crate) fn close(mut self, world: &mut World) -> Result<(), HistoryError> {
        let keyframe = History::keyframe(world)?;
        self.pen.checksums(&keyframe);
        self.pen.keyframe(&keyframe, false);
        self.pen.end();
        self.flush()
            .and_then(|()| self.sink.sync().map_err(FileError::Write))
            .map_err(|problem| problem.at(&self.path))
    }
}

/// A panic is when a recording matters most.
impl Drop for Appender {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

pub(crate) fn within_limit(bytes: u64) -> Result<(), FileError> {
    if bytes > LARGEST_FILE { Err(FileError::TooLarge) } else { Ok(()) }
}

#[derive(Resource)]
pub(crate) struct Recorder {
    file: Appender,
    last_keyframe: (u64, Instant),
}

pub(crate) fn start(world: &mut World, path: &Path) -> Result<(), HistoryError> {
    stop(world)?;
    let keyframe = History::keyframe(world)?;
    let pen = Pen::begin(&Edition::header(world, true), &keyframe);
    let file = Appender::create(world.resource(), path, pen).map_err(|problem| problem.at(path))?;
    world.insert_resource(Recorder { file, last_keyframe: (keyframe.step, Instant::now()) });
    Ok(())
}

pub(crate) fn stop(world: &mut World) -> Result<(), HistoryError> {
    world.remove_resource::<Recorder>().map_or(Ok(()), |recorder| recorder.file.close(world))
}

pub(crate) fn note(world: &mut World, entry: Entry) {
    let Some(recorder) = world.get_resource_mut::<Recorder>() else { return };
    let Recorder { file: Appender { pen, .. }, last_keyframe } = recorder.into_inner();
    match entry {
        Entry::Step(record) => pen.step(record),
        Entry::Cut(keyframe) => {
            pen.keyframe(keyframe, true);
            *last_keyframe = (keyframe.step, Instant::now());
        }
        Entry::Keyframe(keyframe, cost) => {
            pen.checksums(keyframe);
            if keyframe.step >= last_keyframe.0 + FEWEST_STEPS
                && last_keyframe.1.elapsed() >= cost * REST
            {
                pen.keyframe(keyframe, false);
                *last_keyframe = (keyframe.step, Instant::now());
            }
        }
    }
}

pub(crate) fn flush(
    mut recorder: ResMut<Recorder>,
    findings: Res<Findings>,
    mut commands: Commands,
) {
    if let Err(problem) = recorder.file.flush() {
        report(&findings, &problem.at(&recorder.file.path));
        commands.remove_resource::<Recorder>();
    }
}

pub(crate) fn close_on_exit(world: &mut World) {
    if let Err(error) = stop(world) {
        report(world.resource(), &error);
        world.write_message(AppExit::error());
    }
}

fn report(findings: &Findings, error: &HistoryError) {
    findings.error(
        format!("the recording has stopped: {error}"),
        "What it holds so far can be replayed.",
    );
}
