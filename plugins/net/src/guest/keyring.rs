//! Keeps a seat's secret from one run to the next.

use std::{
    any::Any,
    io::{self, Read},
    path::PathBuf,
};

use bevy::prelude::*;
use troupe_history::{Autosave, Store};

/// So many copies of a game on one machine each have a secret of their own.
const COPIES: u32 = 8;

pub(super) struct Keyring {
    store: Store,
    path: PathBuf,
    _lock: Box<dyn Any + Send + Sync>,
}

impl Keyring {
    /// The first one that no running copy holds, if the app has a folder.
    pub(super) fn open(world: &World) -> Option<Self> {
        let (folder, store) =
            (&world.get_resource::<Autosave>()?.folder, world.resource::<Store>());
        (1..=COPIES).map(|number| folder.join(format!("seat-{number}.txt"))).find_map(|path| {
            let _lock = store.lock(&path.with_extension("lock")).ok()?;
            Some(Self { store: store.clone(), path, _lock })
        })
    }

    pub(super) fn read(&self) -> Option<String> {
        io::read_to_string(self.store.open(&self.path).ok()?.take(64)).ok()
    }

    pub(super) fn write(&self, secret: &str) {
        let written =
            self.store.create(&self.path).and_then(|mut file| file.write_all(secret.as_bytes()));
        if let Err(error) = written {
            warn!("{}: cannot keep the seat's secret: {error}. Note it down.", self.path.display());
        }
    }
}
