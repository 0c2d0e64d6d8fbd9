use std::{borrow::Cow, collections::BTreeMap, fmt};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use troupe_flow::sanction_writes;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{
    GameEvent, Id, Ids, Seats,
    codec::{CodecError, put_number, take_number},
    game::Blank,
    script::announce,
    state::StateRegistry,
    stint::Spoiled,
    table::{self, Table},
};

/// The section with the last id given out, and the ids of all entities.
pub(crate) const ENTITIES: &str = "troupe.entities";
/// So many entities get all their components before the next do, which keeps the tables that
/// they only pass through small.
const BATCH: usize = 512;

/// A copy of all game state.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// Each registered type's bytes, by its name. A type that nothing holds has none.
    pub sections: BTreeMap<Cow<'static, str>, Vec<u8>>,
}

impl Snapshot {
    /// A hash of each type of state that anything holds.
    pub fn checksums(&self) -> impl Iterator<Item = (&str, Checksum)> {
        let held = self.sections.iter().filter(|(_, bytes)| !bytes.is_empty());
        held.map(|(name, bytes)| (&**name, Checksum(xxh3_64(bytes))))
    }

    /// A hash of the whole state.
    pub fn checksum(&self) -> Checksum {
        let mut hash = Xxh3::new();
        for (name, Checksum(part)) in self.checksums() {
            hash.update(name.as_bytes());
            hash.update(&part.to_le_bytes());
        }
        Checksum(hash.digest())
    }

    /// The registered names of the state that is not the same in both.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        Checksum::differences(self.checksums(), other.checksums())
    }

    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        self.sections.iter().map(|(name, bytes)| name.len() + bytes.len()).sum()
    }

    /// Replaces each value of the named state, as a migration does.
    pub fn convert<Old: DeserializeOwned, New: Serialize>(
        &mut self,
        name: &str,
        convert: impl Fn(Old) -> New,
    ) -> Result<(), StateError> {
        if let Some(bytes) = self.sections.get_mut(name) {
            let Table { ids, values } = Table::decode(bytes).map_err(format_error(name))?;
            let values: Vec<_> = values.into_iter().map(convert).collect();
            *bytes = table::encode(ids.into_iter(), values.iter()).map_err(format_error(name))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot({}, {} bytes)", self.checksum(), self.size())
    }
}

/// A hash of game state. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Checksum(pub u64);

impl Checksum {
    /// The names, sorted, that have different checksums in two lists, or are in only one.
    pub fn differences<'a>(
        ours: impl Iterator<Item = (&'a str, Self)>,
        theirs: impl Iterator<Item = (&'a str, Self)>,
    ) -> Vec<String> {
        let mut unmatched: BTreeMap<_, _> = ours.collect();
        for (name, checksum) in theirs {
            if unmatched.insert(name, checksum) == Some(checksum) {
                unmatched.remove(name);
            }
        }
        unmatched.into_keys().map(str::to_owned).collect()
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Why a snapshot could not be taken or restored. The world is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    /// A type cannot be written, or the bytes do not fit it.
    #[error("the state {name:?} does not fit its type: {reason}")]
    Format {
        /// The type's registered name.
        name: String,
        /// What is wrong, and in which field.
        reason: String,
    },
    /// The snapshot comes from an app with other plugins.
    #[error("it holds the state {0:?}, which this build does not know")]
    Unknown(String),
    /// A step has failed halfway.
    #[error("a step has failed halfway, so the game's state cannot be kept")]
    Spoiled,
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
    ///
    /// Of a type that the snapshot's app did not have, a resource gets the value that it had
    /// before the first game, if any, and a component is there only where another requires it.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError>;
}

impl GameWorldExt for World {
    fn snapshot(&self) -> Result<Snapshot, StateError> {
        if self.contains_resource::<Spoiled>() {
            return Err(StateError::Spoiled);
        }
        let mut sections = BTreeMap::new();
        for (&name, state) in self.resource::<StateRegistry>().0.iter() {
            sections.insert(name.into(), (state.encode)(self).map_err(format_error(name))?);
        }
        // The map holds them in long runs, which this sort makes use of.
        let mut ids: Vec<_> = self.resource::<Ids>().entities.keys().copied().collect();
        ids.sort();
        let mut entities = Vec::with_capacity(ids.len() + 16);
        put_number(&mut entities, self.resource::<Ids>().last);
        table::put_ids(&mut entities, ids.into_iter());
        sections.insert(ENTITIES.into(), entities);
        Ok(Snapshot { sections })
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        replace_state(self, snapshot)?;
        self.write_message(Restored);
        self.trigger(Restored);
        self.flush();
        announce(self, GameEvent::Restored);
        Ok(())
    }
}

fn entities_of(snapshot: &Snapshot) -> Result<(u64, Vec<Id>), CodecError> {
    let mut bytes = snapshot.sections.get(ENTITIES).map_or(&[][..], Vec::as_slice);
    let (last, ids) = (take_number(&mut bytes)?, table::take_ids(&mut bytes)?);
    let is_sound = ids.last().is_none_or(|id| id.0 <= last) && last < u64::MAX / 2;
    is_sound.then_some((last, ids)).ok_or_else(CodecError::damaged)
}

pub(crate) fn replace_state(world: &mut World, snapshot: &Snapshot) -> Result<(), StateError> {
    let registry = &world.resource::<StateRegistry>().0;
    let mut held =
        snapshot.sections.iter().filter(|(name, bytes)| !bytes.is_empty() && *name != ENTITIES);
    if let Some((name, _)) = held.find(|(name, _)| !registry.contains_key(&***name)) {
        return Err(StateError::Unknown(name.to_string()));
    }
    let (last_id, entities) = entities_of(snapshot).map_err(format_error(ENTITIES))?;
    // Everything is decoded first, so that an error changes nothing.
    let (mut inserts, mut newcomers) = (Vec::new(), Vec::new());
    for (&name, state) in registry.iter() {
        let decode = |bytes| (state.decode)(bytes, &entities).map_err(format_error(name));
        let blank = || {
            world.get_resource::<Blank>()?.0.sections.get(name).filter(|bytes| !bytes.is_empty())
        };
        match snapshot.sections.get(name) {
            // Troupe's own resources are never removed, and nothing could run without them.
            Some(bytes)
                if bytes.is_empty()
                    && name.starts_with("troupe.")
                    && state.is_resource
                    && blank().is_some() =>
            {
                return Err(format_error(name)(CodecError::damaged()));
            }
            Some(bytes) => inserts.push(decode(bytes)?),
            None if state.is_resource => {
                inserts.extend(blank().map(|bytes| decode(bytes)).transpose()?)
            }
            None => newcomers.push(decode(&[])?),
        }
    }

    sanction_writes(world);
    world.remove_resource::<Spoiled>();
    despawn_strangers(world, &entities);
    newcomers.iter().for_each(|newcomer| newcomer.prune(world));
    let mut ids = world.resource_mut::<Ids>();
    ids.last = ids.last.max(last_id);
    let survivors: Vec<_> = entities.iter().map(|&id| ids.entity(id)).collect();
    let missing = entities.iter().zip(&survivors).filter(|(_, survivor)| survivor.is_none());
    let missing: Vec<_> = missing.map(|(&id, _)| id).collect();
    ids.entities.reserve(missing.len());
    let mut spawned = world.spawn_batch(missing);
    let holders: Vec<_> =
        survivors.into_iter().filter_map(|survivor| survivor.or_else(|| spawned.next())).collect();
    drop(spawned);
    for end in (0..=holders.len()).step_by(BATCH).map(|start| holders.len().min(start + BATCH)) {
        inserts.iter_mut().for_each(|values| values.insert(world, &holders[..end]));
    }
    // An insert can bring required components, and an observer whole entities, so prune last.
    inserts.iter().for_each(|values| values.prune(world));
    if world.resource::<Ids>().count() != entities.len() {
        despawn_strangers(world, &entities);
    }
    world.resource_mut::<Ids>().last = last_id;
    world.resource_mut::<Seats>().clear();
    Ok(())
}

fn despawn_strangers(world: &mut World, entities: &[Id]) {
    let mut all = world.query_filtered::<(Entity, &Id), Allow<Disabled>>();
    let strangers = all.iter(world).filter(|(_, id)| entities.binary_search(id).is_err());
    for entity in strangers.map(|(entity, _)| entity).collect::<Vec<_>>() {
        // A parent may have taken it along already.
        let _ = world.try_despawn(entity);
    }
}

pub(crate) fn format_error(name: &str) -> impl Fn(CodecError) -> StateError {
    move |error| StateError::Format { name: name.to_owned(), reason: error.to_string() }
}
