use std::{any::TypeId, borrow::Cow};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{GameState, StateError, StateRegistry, codec, snapshot::format_error};

/// One component of game state as bytes, under its registered name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StoredState {
    pub(crate) name: Cow<'static, str>,
    pub(crate) bytes: Vec<u8>,
}

impl StateRegistry {
    /// The referee's own state that any player may know. It tells whose turn it is, and how the game has ended.
    pub const OPEN: [&str; 7] = [
        crate::snapshot::ENTITIES,
        "troupe.progress",
        "troupe.endless",
        "troupe.outcome",
        "troupe.seat",
        "troupe.turn",
        "troupe.frozen",
    ];
    /// The state that holds the seed, which no player may know.
    pub const SECRET: &str = "troupe.dice";

    /// The name that a type is registered under.
    pub fn name_of(&self, kind: TypeId) -> Option<&'static str> {
        self.0.iter().find(|(_, state)| state.type_id == kind).map(|(&name, _)| name)
    }

    /// The value as bytes, unless its type is not registered or cannot be written.
    pub fn store<T: GameState>(&self, value: &T) -> Option<StoredState> {
        let name = self.name_of(TypeId::of::<T>())?;
        Some(StoredState { name: name.into(), bytes: codec::encode(value).ok()? })
    }
}

impl StoredState {
    /// Gives an entity this component.
    pub fn insert_into(&self, entity: &mut EntityWorldMut) -> Result<(), StateError> {
        let state = entity.resource::<StateRegistry>().0.get(&*self.name);
        let insert = state.ok_or_else(|| StateError::Unknown(self.name.to_string()))?.insert_one;
        insert(entity, &self.bytes).map_err(format_error(&self.name))
    }
}
