use std::{fmt, path::Path};

use bevy::prelude::*;
use troupe_referee::{Progress, Seats};

use crate::{
    FileError, History, HistoryError,
    edition::Edition,
    format::{self, Pen},
    recorder::{self, Appender},
    replay,
};

/// What a load has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loaded {
    /// The step that the game is at.
    pub step: u64,
    /// How many later steps the file holds. It is 0 but for a recording that was made under other
    /// rules or content and never closed, which opens at its last snapshot.
    pub steps_lost: u64,
}

impl fmt::Display for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.steps_lost {
            0 => f.write_str("Loaded."),
            lost => write!(f, "Loaded, but without the last {lost} steps: {}", replay::OTHER_RULES),
        }
    }
}

/// Saves, loads, records, replays and undoes. Call these between steps, once the game has started.
/// After an error the game, and any file, are as they were.
pub trait HistoryWorldExt {
    /// Writes all game state to a file, which replaces an older one only once it is whole.
    fn save(&mut self, path: impl AsRef<Path>) -> Result<(), HistoryError>;

    /// Goes on from a save, or from the end of a recording or an autosave.
    fn load(&mut self, path: impl AsRef<Path>) -> Result<Loaded, HistoryError>;

    /// Records from now on, until the app exits or [`stop_recording`](Self::stop_recording).
    fn record(&mut self, path: impl AsRef<Path>) -> Result<(), HistoryError>;

    /// Closes the recording, if there is one.
    fn stop_recording(&mut self) -> Result<(), HistoryError>;

    /// Starts to show a recording. The [`Replay`](crate::Replay) resource controls it.
    fn replay(&mut self, path: impl AsRef<Path>) -> Result<(), HistoryError>;

    /// Takes the replay to a position.
    fn seek(&mut self, position: u64) -> Result<(), HistoryError>;

    /// Goes back to just before a human's last move.
    fn undo(&mut self) -> Result<(), HistoryError>;

    /// Makes an undone move again, with all that followed it until the next.
    fn redo(&mut self) -> Result<(), HistoryError>;

    /// Goes to any step in [`History::reach`]. Playing on from there forgets the later ones.
    fn rewind(&mut self, step: u64) -> Result<(), HistoryError>;
}

impl HistoryWorldExt for World {
    fn save(&mut self, path: impl AsRef<Path>) -> Result<(), HistoryError> {
        refuse_guest(self)?;
        // The game behind the offer is not the player's.
        if self.contains_resource::<crate::ContinueOffer>() {
            return Err(HistoryError::NotPlaying);
        }
        let (path, keyframe) = (path.as_ref(), History::keyframe(self)?);
        let mut pen = Pen::begin(&Edition::header(self, false), &keyframe);
        pen.end();
        Appender::create(self.resource(), path, pen).map(drop).map_err(|problem| problem.at(path))
    }

    fn load(&mut self, path: impl AsRef<Path>) -> Result<Loaded, HistoryError> {
        refuse_guest(self)?;
        let path = path.as_ref();
        let contents = format::read(self, path).map_err(|problem| problem.at(path))?;
        let mut tape = contents.last;
        let step =
            if contents.is_repeatable { tape.last() } else { tape.keyframe_before(tape.last()) };
        tape.seek(self, step).map_err(|error| in_file(error, path))?;
        replay::stop(self);
        Ok(Loaded { step, steps_lost: tape.last() - step })
    }

    fn record(&mut self, path: impl AsRef<Path>) -> Result<(), HistoryError> {
        refuse_guest(self)?;
        if self.resource::<History>().is_repeating {
            return Err(HistoryError::NotPlaying);
        }
        recorder::start(self, path.as_ref())
    }

    fn stop_recording(&mut self) -> Result<(), HistoryError> {
        recorder::stop(self)
    }

    fn replay(&mut self, path: impl AsRef<Path>) -> Result<(), HistoryError> {
        refuse_guest(self)?;
        replay::start(self, path.as_ref())
    }

    fn seek(&mut self, position: u64) -> Result<(), HistoryError> {
        replay::seek(self, position)
    }

    fn undo(&mut self) -> Result<(), HistoryError> {
        refuse_guest(self)?;
        let last_move =
            self.resource::<History>().moves(0..=self.resource::<Progress>().steps).next_back();
        self.rewind(last_move.ok_or(HistoryError::NothingToUndo)? - 1)
    }

    fn redo(&mut self) -> Result<(), HistoryError> {
        refuse_guest(self)?;
        let (history, now) = (self.resource::<History>(), self.resource::<Progress>().steps);
        let end = Some(*history.reach().end())
            .filter(|&end| end > now)
            .ok_or(HistoryError::NothingToRedo)?;
        let next_but_one = history.moves(now + 1..=end).nth(1);
        self.rewind(next_but_one.map_or(end, |step| step - 1))
    }

    fn rewind(&mut self, step: u64) -> Result<(), HistoryError> {
        refuse_guest(self)?;
        History::rewind(self, step)
    }
}

fn refuse_guest(world: &World) -> Result<(), HistoryError> {
    if world.resource::<Seats>().is_guest() { Err(HistoryError::Guest) } else { Ok(()) }
}

/// Lays the blame for an error on the file whose contents were being used.
pub(crate) fn in_file(error: HistoryError, path: &Path) -> HistoryError {
    match error {
        HistoryError::State(error) => FileError::from(error).at(path),
        HistoryError::Diverged(error) => FileError::from(error).at(path),
        other => other,
    }
}

pub(crate) fn with_path(path: &Path, text: &str) -> String {
    format!("{}: {text}", path.display())
}
