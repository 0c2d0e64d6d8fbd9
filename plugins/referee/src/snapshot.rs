use std::{collections::BTreeMap, fmt};

use bevy::prelude::*;
use troupe_flow::sanction_writes;
use xxhash_rust::xxh3::Xxh3;

use crate::{Id, Ids, Seats, state::Registry};

/// A copy of all game state.
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    last_id: u64,
    entities: Vec<Id>,
    /// Each type's bytes, by its registered name. A type that nothing holds is left out.
    sections: BTreeMap<&'static str, Vec<u8>>,
}

impl Snapshot {
    /// A hash of the whole state.
    pub fn checksum(&self) -> Checksum {
        let mut hash = Xxh3::new();
        let counts = [self.last_id, self.entities.len() as u64].into_iter();
        for number in counts.chain(self.entities.iter().map(|id| id.0)) {
            hash.update(&number.to_le_bytes());
        }
        for part in self.sections.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
            hash.update(&(part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Checksum(hash.digest())
    }

    /// The registered names of the state that is not the same in both.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let mut names: Vec<_> =
            self.sections.keys().chain(other.sections.keys()).copied().collect();
        names.sort_unstable();
        names.dedup();
        names.retain(|name| self.sections.get(name) != other.sections.get(name));
        names
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot({}, {} entities)", self.checksum(), self.entities.len())
    }
}

/// A hash of all game state. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checksum(pub u64);

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Why a snapshot could not be taken or restored. The world is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    /// A type uses a part of serde that needs a self-describing format.
    #[error(
        "the state {name:?} cannot be copied ({reason}). Game state cannot use serde's `flatten`, \
         `untagged`, `tag` or `skip_serializing_if`"
    )]
    Format {
        /// The type's registered name.
        name: &'static str,
        /// What the encoder said.
        reason: String,
    },
    /// The snapshot comes from an app with other plugins.
    #[error("the snapshot holds the state {0:?}, which this app has not registered")]
    Unknown(&'static str),
}

/// The game's state was replaced by a snapshot. This is both written to a channel and triggered
/// for observers, which is the place to rebuild a cache.
#[derive(Message, Event, Clone, Copy, Debug)]
pub struct Restored;

/// Copies game state out of a [`World`] and back. Call these between steps.
pub trait GameWorldExt {
    /// Copies all game state.
    fn snapshot(&self) -> Result<Snapshot, StateError>;

    /// Makes the game state what it was. An entity that exists both then and now is kept, with its
    /// sprites and whatever else is not state. Actions that seats have queued are dropped.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError>;
}

impl GameWorldExt for World {
    fn snapshot(&self) -> Result<Snapshot, StateError> {
        let mut sections = BTreeMap::new();
        for (&name, state) in self.resource::<Registry>().iter() {
            let bytes = (state.encode)(self).map_err(format_error(name))?;
            if !bytes.is_empty() {
                sections.insert(name, bytes);
            }
        }
        let ids = self.resource::<Ids>();
        let mut entities: Vec<_> = ids.entities.keys().copied().collect();
        entities.sort_unstable();
        Ok(Snapshot { last_id: ids.last, entities, sections })
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        replace_state(self, snapshot)?;
        self.write_message(Restored);
        self.trigger(Restored);
        self.flush();
        Ok(())
    }
}

pub(crate) fn replace_state(world: &mut World, snapshot: &Snapshot) -> Result<(), StateError> {
    let registry = world.resource::<Registry>();
    if let Some(name) = snapshot.sections.keys().find(|&name| !registry.contains_key(name)) {
        return Err(StateError::Unknown(name));
    }
    let decode = |(&name, state): (&&'static str, &crate::state::StateType)| {
        (state.decode)(snapshot.sections.get(name).map(Vec::as_slice)).map_err(format_error(name))
    };
    let inserts: Vec<_> = registry.iter().map(decode).collect::<Result<_, _>>()?;

    sanction_writes(world);
    despawn_strangers(world, snapshot);
    let mut ids = world.resource_mut::<Ids>();
    ids.last = ids.last.max(snapshot.last_id);
    for &id in &snapshot.entities {
        if world.resource::<Ids>().entity(id).is_none() {
            world.spawn(id);
        }
    }
    // An insert can bring required components, and an observer whole entities, so prune last.
    let prunes: Vec<_> = inserts.into_iter().map(|insert| insert(world)).collect();
    prunes.into_iter().for_each(|prune| prune(world));
    despawn_strangers(world, snapshot);
    world.resource_mut::<Ids>().last = snapshot.last_id;
    world.resource_mut::<Seats>().clear();
    Ok(())
}

fn despawn_strangers(world: &mut World, snapshot: &Snapshot) {
    let entities = world.resource::<Ids>().entities.iter();
    let strangers = entities.filter(|(id, _)| snapshot.entities.binary_search(id).is_err());
    for entity in strangers.map(|(_, &entity)| entity).collect::<Vec<_>>() {
        // A parent may have taken it along already.
        let _ = world.try_despawn(entity);
    }
}

fn format_error(name: &'static str) -> impl Fn(postcard::Error) -> StateError {
    move |error| StateError::Format { name, reason: error.to_string() }
}
