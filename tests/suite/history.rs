mod bad_files;
mod evolution;
mod fixtures;
mod pond;
mod processes;
mod recovery;
mod replay;
mod undo;
mod verify;

use std::{
    collections::BTreeMap,
    io::{self, Cursor, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use bevy_troupe::history::{FileError, HistoryError, Replay, Sink, Storage, Store};

use crate::common::*;

type Bytes = Arc<Mutex<Vec<u8>>>;

/// Files in memory, on a disk that can fill up, refuse new files, or hold up a sync.
#[derive(Clone, Default)]
struct Disk {
    files: Arc<Mutex<BTreeMap<PathBuf, Bytes>>>,
    /// The bytes that can still be written, if there is a limit.
    room: Arc<Mutex<Option<usize>>>,
    is_read_only: Arc<Mutex<bool>>,
    /// A sync waits for this lock.
    sync_gate: Arc<Mutex<()>>,
}

impl Disk {
    fn get(&self, path: &str) -> Vec<u8> {
        self.files.lock().unwrap()[Path::new(path)].lock().unwrap().clone()
    }

    fn put(&self, path: &str, bytes: &[u8]) {
        self.files.lock().unwrap().insert(path.into(), Arc::new(Mutex::new(bytes.to_vec())));
    }

    fn names(&self) -> String {
        self.files
            .lock()
            .unwrap()
            .keys()
            .map(|path| path.display().to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn plugin(&self) -> impl Fn(&mut App) + Send + Sync + use<> {
        let store = Store(Arc::new(self.clone()));
        move |app| _ = app.insert_resource(store.clone())
    }
}

struct File(Bytes, Disk);

impl Storage for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let bytes = self
            .files
            .lock()
            .unwrap()
            .get(path)
            .ok_or(io::ErrorKind::NotFound)?
            .lock()
            .unwrap()
            .clone();
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn Sink>> {
        if *self.is_read_only.lock().unwrap() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let bytes = Bytes::default();
        self.files.lock().unwrap().insert(path.to_owned(), bytes.clone());
        Ok(Box::new(File(bytes, self.clone())))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut files = self.files.lock().unwrap();
        let bytes = files.remove(from).ok_or(io::ErrorKind::NotFound)?;
        files.insert(to.to_owned(), bytes);
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.files.lock().unwrap().remove(path).map(drop).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut room = self.1.room.lock().unwrap();
        let count = bytes.len().min(room.unwrap_or(usize::MAX));
        *room = room.map(|room| room - count);
        self.0.lock().unwrap().extend(&bytes[..count]);
        if count == 0 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(count) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for File {
    fn sync(&mut self) -> io::Result<()> {
        drop(self.1.sync_gate.lock());
        Ok(())
    }
}

/// The pond on a disk, with whatever `build` adds.
fn pond_with(seed: u64, disk: &Disk, build: impl Fn(&mut App) + Send + Sync + 'static) -> TestGame {
    TestGame::new(seed, (pond::plugin, disk.plugin(), build))
}

fn pond(seed: u64, disk: &Disk) -> TestGame {
    pond_with(seed, disk, |_| {})
}

fn town(seed: u64, disk: &Disk) -> TestGame {
    crate::survivor::town(seed, (TroupePlugins, disk.plugin()))
}

fn world(game: &mut TestGame) -> &mut World {
    game.app.world_mut()
}

/// Replays to the end, and returns why it has stopped short, if it has.
fn replay_all(game: &mut TestGame, path: &str) -> Option<String> {
    world(game).replay(path).unwrap();
    game.run_steps(1_000_000);
    game.resource::<Replay>().failure().map(str::to_owned)
}
