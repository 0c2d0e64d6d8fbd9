//! Small resources that outlive a run, such as a high score.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*};
use serde::{Serialize, de::DeserializeOwned};
use troupe_flow::EndFrame;
use troupe_modules::{Preflight, PreflightSystems, ron_text};

use crate::{
    Autosave, AutosaveMode, FileError, HistoryNotice, Store, storage::Draft, world_ext::with_path,
};

const LARGEST: u64 = 1 << 20;
/// A value that keeps changing is written this often, and on exit.
const REST: Duration = Duration::from_secs(5);

#[derive(Resource)]
struct Kept<T: Resource> {
    path: PathBuf,
    on_file: T,
    written: Option<Instant>,
}

pub(crate) fn keep<T>(app: &mut App, name: &'static str)
where
    T: Resource + Clone + Default + PartialEq + Serialize + DeserializeOwned,
{
    let open = move |world: &mut World| {
        let Some(Autosave { folder, mode }) = world.get_resource().cloned() else { return };
        let path = folder.join(name).with_added_extension("ron");
        match read::<T>(world.resource(), &path) {
            Ok(found) => found.into_iter().for_each(|value| world.insert_resource(value)),
            Err(problem) => {
                let text =
                    format!("{problem} Mend or remove the file; until then it is left as it is.");
                return HistoryNotice::warning(world, with_path(&path, &text));
            }
        }
        if mode != AutosaveMode::Off {
            let on_file = world.resource::<T>().clone();
            world.insert_resource(Kept { path, on_file, written: None });
        }
    };
    let is_due = |kept: Option<Res<Kept<T>>>, value: Res<T>, exit: Res<Messages<AppExit>>| {
        kept.is_some_and(|kept| {
            let has_rested = kept.written.is_none_or(|last| last.elapsed() >= REST);
            kept.on_file != *value && (has_rested || !exit.is_empty())
        })
    };
    app.init_resource::<T>()
        .add_systems(Preflight, open.in_set(PreflightSystems::Prepare))
        .add_systems(EndFrame, write::<T>.run_if(is_due));
}

fn read<T: DeserializeOwned>(store: &Store, path: &Path) -> Result<Option<T>, String> {
    let mut bytes = Vec::new();
    match store.open(path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes)) {
        Ok(_) => match ron_text::decode(&bytes)? {
            text if ron_text::is_blank(text) => Ok(None),
            text => ron_text::parse(text).map(Some).map_err(|slip| slip.to_string()),
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read it: {error}.")),
    }
}

fn write<T: Resource + Clone + Serialize>(world: &mut World) {
    let value = world.resource::<T>().clone();
    let path = world.resource::<Kept<T>>().path.clone();
    let written = ron::to_string(&value)
        .map_err(io::Error::other)
        .and_then(|text| Draft::write(world.resource(), &path, text.as_bytes())?.commit());
    let mut kept = world.resource_mut::<Kept<T>>();
    kept.written = Some(Instant::now());
    match written {
        Ok(_) => kept.on_file = value,
        Err(error) => HistoryNotice::failure(world, &FileError::Write(error).at(path)),
    }
}
