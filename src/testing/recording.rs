//! Records a [`TestGame`] and replays it, with no file.

use std::{
    io::{self, Cursor, Read, Write},
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
};

use super::TestGame;
use crate::history::{HistoryWorldExt, Replay, Sink, Storage, Store};

const NAME: &str = "the recording";

impl TestGame {
    /// The bytes of a recording of what `play` does. They can be kept as a file, for `--replay`.
    #[track_caller]
    pub fn record(&mut self, play: impl FnOnce(&mut Self)) -> Vec<u8> {
        let file = OneFile::default();
        self.with_file(&file, |game| {
            game.app.world_mut().record(NAME).unwrap_or_else(|error| panic!("{error}"));
            play(game);
            game.app.world_mut().stop_recording().unwrap_or_else(|error| panic!("{error}"));
        });
        file.bytes().clone()
    }

    /// Plays a recording to its end, and panics if the game does not go as it did then.
    #[track_caller]
    pub fn replay(&mut self, recording: &[u8]) -> &mut Self {
        let file = OneFile::default();
        file.bytes().extend(recording);
        self.with_file(&file, |game| {
            game.app.world_mut().replay(NAME).unwrap_or_else(|error| panic!("{error}"));
        });
        let run = |game: &mut Self| while game.frame().status() == super::Status::Running {};
        self.paced(|pace| pace.flat_out = true, run);
        if let Some(failure) = self.resource::<Replay>().failure() {
            panic!("{failure}");
        }
        self
    }

    fn with_file(&mut self, file: &OneFile, work: impl FnOnce(&mut Self)) {
        let usual = std::mem::replace(&mut *self.resource_mut(), Store(Arc::new(file.clone())));
        work(self);
        *self.resource_mut() = usual;
    }
}

/// A [`Storage`] in memory that holds one file, whatever its name.
#[derive(Clone, Default)]
pub struct OneFile(Arc<Mutex<Vec<u8>>>);

impl OneFile {
    /// What it holds.
    pub fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl Storage for OneFile {
    fn open(&self, _: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.bytes().clone())))
    }

    fn create(&self, _: &Path) -> io::Result<Box<dyn Sink>> {
        self.bytes().clear();
        Ok(Box::new(self.clone()))
    }

    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn remove(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}

impl Write for OneFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for OneFile {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}
