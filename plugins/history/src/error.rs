use std::{fmt, path::PathBuf};

use troupe_referee::{Stalled, StateError};

use crate::{FORMAT_VERSION, LARGEST_FILE};

/// Why something could not be saved, loaded, replayed or undone. The game is as it was.
#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    /// A file cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: FileError,
    },
    /// The running game's state cannot be copied.
    #[error("{0}")]
    State(#[from] StateError),
    /// Steps did not come out as they did before.
    #[error("{0}")]
    Diverged(#[from] Divergence),
    /// The game does not allow going back.
    #[error("This game does not allow undo.")]
    Forbidden,
    /// An action that the game has marked as final lies in between.
    #[error("That cannot be taken back.")]
    Final,
    /// No move is remembered before this one.
    #[error("There is nothing to undo.")]
    NothingToUndo,
    /// No move has been undone.
    #[error("There is nothing to redo.")]
    NothingToRedo,
    /// The step is not among those that are remembered.
    #[error("Only the steps {0} to {1} are remembered.")]
    OutOfReach(u64, u64),
    /// A replay is running, or the offer to continue is still open.
    #[error("No game is being played.")]
    NotPlaying,
    /// The game runs on another machine.
    #[error("Only the host can do that.")]
    Guest,
    /// There is no [`Autosave`](crate::Autosave) resource to name a folder.
    #[error("This run has no folder for saves.")]
    NoFolder,
}

/// What is wrong with a save or a recording. The file is left as it was.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// It cannot be opened or read.
    #[error("cannot read it: {0}. Check the path.")]
    Read(std::io::Error),
    /// It cannot be written. An earlier file of that name is still whole.
    #[error(
        "cannot write it: {0}. Check the folder and the free space; nothing saved before is lost."
    )]
    Write(std::io::Error),
    /// It has no bytes.
    #[error("the file is empty. Use another save.")]
    Empty,
    /// Something else wrote it.
    #[error("this is no Troupe save or recording. Check the path.")]
    Foreign,
    /// A later Troupe wrote it.
    #[error(
        "it is in format {0}, and this build reads formats up to {FORMAT_VERSION}. Update the game."
    )]
    NewerFormat(u32),
    /// Another game wrote it.
    #[error("it belongs to the game {0:?}. Open it there.")]
    OtherGame(String),
    /// A later version of the game wrote it.
    #[error("it is from version {0} of the game, and this is version {1}. Update the game.")]
    NewerGame(u32, u32),
    /// The part that begins at this byte is not as it was written.
    #[error("it is damaged at byte {0}. Use another copy.")]
    Damaged(u64),
    /// It stops too soon, at this byte.
    #[error("it is cut off at byte {0}. Use another copy.")]
    CutOff(u64),
    /// It exceeds [`LARGEST_FILE`].
    #[error("it is larger than {} MiB, the most that can be read.", LARGEST_FILE >> 20)]
    TooLarge,
    /// Its state does not fit this build's types.
    #[error("{0}. The game needs a default for a new field, or else a migration.")]
    State(#[from] StateError),
    /// Its steps do not come out as they were recorded.
    #[error("{0}")]
    Diverged(#[from] Divergence),
}

impl FileError {
    pub(crate) fn at(self, path: impl Into<PathBuf>) -> HistoryError {
        HistoryError::File { path: path.into(), problem: self }
    }
}

/// Steps that were run again did not come out as before.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Divergence {
    /// The last step after which all state is known to have been the same.
    pub same_until: u64,
    /// The first step that is known to differ.
    pub differs_at: u64,
    /// The names of the state that differs, if a checksum was reached.
    pub states: Vec<String>,
    /// Why the steps could not go on, if they could not.
    pub stalled: Option<Stalled>,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.same_until + 1, self.differs_at) {
            (first, last) if first >= last => {
                write!(f, "the game goes another way in step {last}")?
            }
            (first, last) => {
                write!(f, "the game goes another way in one of the steps {first} to {last}")?
            }
        }
        if !self.states.is_empty() {
            let names: Vec<_> = self.states.iter().map(|name| format!("{name:?}")).collect();
            write!(f, ", and this state differs: {}", names.join(", "))?;
        }
        if let Some(stalled) = &self.stalled {
            write!(f, ", and cannot go on, as {stalled}")?;
        }
        f.write_str(". Either a rule or a type has changed, or some state is not registered; --verify finds that.")
    }
}
