use std::any::TypeId;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use troupe_modules::ModuleAppExt;
use troupe_referee::{Action, Snapshot};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    HistoryCore,
    edition::{Edition, Migration},
    verify::Verifier,
};

/// Tells the history plugin about the game.
///
/// A migration takes the version of the game that it leads to. It applies to every older file, and
/// raises the game's version to at least that.
pub trait HistoryAppExt {
    /// Sets the name by which the game knows its own files. The launcher does this.
    fn set_game_name(&mut self, name: impl Into<String>) -> &mut Self;

    /// Raises the game's version. Do so when a rule changes, so that older recordings say so.
    fn set_game_version(&mut self, version: u32) -> &mut Self;

    /// Names data that the rules depend on and that is no game state, such as a table of monsters.
    /// A recording keeps its hash.
    fn add_content(&mut self, name: &'static str, bytes: &[u8]) -> &mut Self;

    /// Converts each value of the named state from the type that it had to the one that it has.
    fn migrate_state<Old: DeserializeOwned, New: Serialize>(
        &mut self,
        version: u32,
        name: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> &mut Self;

    /// Gives state another name.
    fn rename_state(&mut self, version: u32, old: &'static str, new: &'static str) -> &mut Self;

    /// Drops state that the game no longer has. Without this, a file that holds it is refused.
    fn drop_state(&mut self, version: u32, name: &'static str) -> &mut Self;

    /// Keeps undo and rewind from going back past an `A` that was applied, such as drawing a card.
    fn mark_final<A: Action>(&mut self) -> &mut Self;

    /// Keeps a small resource that is no game state, such as a high score, from one run to the
    /// next, as `NAME.ron` in the [`Autosave`](crate::Autosave) folder.
    fn keep<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Resource + Clone + Default + PartialEq + Serialize + DeserializeOwned;

    /// Runs every step a second time, in an app from `fresh_app` that was given only a snapshot,
    /// and reports an error at the first that differs. That app needs the game and no window.
    fn verify_with(
        &mut self,
        fresh_app: impl Fn() -> Result<App, String> + Send + Sync + 'static,
    ) -> &mut Self;
}

impl HistoryAppExt for App {
    fn set_game_name(&mut self, name: impl Into<String>) -> &mut Self {
        edition(self).name = name.into();
        self
    }

    fn set_game_version(&mut self, version: u32) -> &mut Self {
        let mut edition = edition(self);
        edition.version = edition.version.max(version);
        self
    }

    fn add_content(&mut self, name: &'static str, bytes: &[u8]) -> &mut Self {
        edition(self).content.insert(name, xxh3_64(bytes));
        self
    }

    fn migrate_state<Old: DeserializeOwned, New: Serialize>(
        &mut self,
        version: u32,
        name: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> &mut Self {
        edition(self).targets.push(name);
        add_migration(self, version, Box::new(move |snapshot| snapshot.convert(name, &convert)))
    }

    fn rename_state(&mut self, version: u32, old: &'static str, new: &'static str) -> &mut Self {
        edition(self).sources.push(old);
        edition(self).targets.push(new);
        let rename = move |snapshot: &mut Snapshot| {
            let moved = snapshot.sections.remove(old).map(|bytes| (new.into(), bytes));
            snapshot.sections.extend(moved);
            Ok(())
        };
        add_migration(self, version, Box::new(rename))
    }

    fn drop_state(&mut self, version: u32, name: &'static str) -> &mut Self {
        edition(self).sources.push(name);
        let remove = move |snapshot: &mut Snapshot| {
            snapshot.sections.remove(name);
            Ok(())
        };
        add_migration(self, version, Box::new(remove))
    }

    fn mark_final<A: Action>(&mut self) -> &mut Self {
        edition(self).final_actions.push(TypeId::of::<A>());
        self
    }

    fn keep<T>(&mut self, name: &'static str) -> &mut Self
    where
        T: Resource + Clone + Default + PartialEq + Serialize + DeserializeOwned,
    {
        crate::kept::keep::<T>(self.add_shared(HistoryCore), name);
        self
    }

    fn verify_with(
        &mut self,
        fresh_app: impl Fn() -> Result<App, String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_shared(HistoryCore).insert_resource(Verifier::new(Box::new(fresh_app)))
    }
}

fn edition(app: &mut App) -> Mut<'_, Edition> {
    app.add_shared(HistoryCore).world_mut().resource_mut()
}

fn add_migration(app: &mut App, version: u32, migration: Migration) -> &mut App {
    let migrations = &mut edition(app).into_inner().migrations;
    migrations.push((version, migration));
    migrations.sort_by_key(|&(version, _)| version);
    app.set_game_version(version)
}
