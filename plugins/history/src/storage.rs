//! The only way in which this crate reaches files.

use std::{
    any::Any,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

/// A place that keeps files. Implement it for one that is no file system.
pub trait Storage: Send + Sync + 'static {
    /// Opens a file for reading.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    /// Creates an empty file, and its folder. It has to stay open when it is renamed.
    fn create(&self, path: &Path) -> io::Result<Box<dyn Sink>>;
    /// Renames a file in one step, replacing any of that name.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// Removes a file.
    fn remove(&self, path: &Path) -> io::Result<()>;
    /// Keeps other processes from taking the same lock until the result is dropped. If one has it
    /// already, the error is `WouldBlock`. A place that only one process can reach needs none.
    fn lock(&self, _path: &Path) -> io::Result<Box<dyn Any + Send + Sync>> {
        Ok(Box::new(()))
    }
}

/// A file that is being written. What `write` has taken survives the end of the process.
pub trait Sink: Write + Send + Sync {
    /// Waits until it would survive a power cut too.
    fn sync(&mut self) -> io::Result<()>;
}

/// The [`Storage`] in use. It is the [`FileSystem`] unless you insert another.
#[derive(Resource, Clone, Deref)]
pub struct Store(pub Arc<dyn Storage>);

impl Default for Store {
    fn default() -> Self {
        Self(Arc::new(FileSystem))
    }
}

/// The machine's own files.
pub struct FileSystem;

impl Storage for FileSystem {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(io::BufReader::new(File::open(path)?)))
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn Sink>> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(Box::new(File::create(path)?))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        // A rename would replace a device such as /dev/null, and not write to it.
        if fs::metadata(to).is_ok_and(|old| !old.is_file()) {
            return Err(io::Error::other("that is no ordinary file"));
        }
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Any + Send + Sync>> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::options().append(true).create(true).open(path)?;
        file.try_lock()?;
        Ok(Box::new(file))
    }
}

impl Sink for File {
    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }
}

/// A new file beside its target, which replaces the target only once it is whole.
pub(crate) struct Draft {
    store: Store,
    path: PathBuf,
    target: PathBuf,
    /// Gone once it is in place.
    sink: Option<Box<dyn Sink>>,
}

impl Draft {
    pub(crate) fn write(store: &Store, target: &Path, bytes: &[u8]) -> io::Result<Self> {
        // The name is fixed, so that a draft which a kill leaves behind is replaced by the next.
        let path = target.with_added_extension("part");
        let sink = Some(store.create(&path)?);
        let mut draft = Self { store: store.clone(), path, target: target.to_owned(), sink };
        draft.append(bytes)?;
        draft.sink.as_mut().map_or(Ok(()), |sink| sink.sync())?;
        Ok(draft)
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sink.as_mut().map_or(Ok(()), |sink| sink.write_all(bytes))
    }

    /// Puts it in place, and returns it for appending.
    pub(crate) fn commit(mut self) -> io::Result<Box<dyn Sink>> {
        self.store.rename(&self.path, &self.target)?;
        self.sink.take().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.sink.take().is_some() {
            // The failure that led here is the one worth reporting.
            let _ = self.store.remove(&self.path);
        }
    }
}
