//! Game state and actions as RON text, for tools.

use std::{collections::BTreeMap, fmt};

use bevy::prelude::*;
use serde::Serialize;

use crate::{
    Action, AnyAction, Edit, GameState, Id, Snapshot, StateRegistry, StoredState, codec,
    rulebook::Rulebook, table::Table,
};

/// The text of a value is cut here.
const LONGEST: usize = 1500;

/// How one type of state is read and written.
#[derive(Clone, Copy)]
pub(crate) struct Scribe {
    write: fn(EntityRef) -> Option<(String, bool)>,
    write_all: fn(&[u8]) -> BTreeMap<Option<Id>, String>,
    read: fn(&str) -> Result<Vec<u8>, String>,
}

impl Scribe {
    pub(crate) fn of<T: GameState>() -> Self {
        Self {
            write: |entity| entity.get::<T>().map(text),
            write_all: |bytes| {
                let Ok(Table { ids, values }) = Table::<T>::decode(bytes) else {
                    return BTreeMap::new();
                };
                let holders = ids.into_iter().map(Some).chain([None]);
                holders.zip(values.iter().map(|value| text(value).0)).collect()
            },
            read: |text| codec::encode(&parse::<T>(text)?).map_err(|error| error.to_string()),
        }
    }
}

/// Stops the serialiser once it is full, so a large value costs no more than a small one.
struct Page(String);

impl fmt::Write for Page {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.0.push_str(part);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Also says whether it is whole.
fn text<T: Serialize>(value: &T) -> (String, bool) {
    let mut page = Page(String::new());
    let is_whole =
        ron::ser::to_writer_pretty(&mut page, value, ron::ser::PrettyConfig::new().depth_limit(0))
            .is_ok();
    (page.0, is_whole)
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    ron::from_str(text)
        .map_err(|error| format!("At character {}: {}.", error.span.start.col, error.code))
}

pub(crate) fn parse_action<A: Action>(text: &str) -> Result<AnyAction, String> {
    parse::<A>(if text.trim().is_empty() { "()" } else { text }).map(AnyAction::from)
}

impl StateRegistry {
    /// Each piece of an entity's game state, or with none each resource: its name, its text, and
    /// whether that is whole.
    pub fn texts(world: &World, entity: Option<Entity>) -> Vec<(&'static str, String, bool)> {
        let states = world
            .resource::<Self>()
            .0
            .iter()
            .filter(|(_, state)| state.is_resource == entity.is_none());
        let texts = states.filter_map(|(&name, state)| {
            let holder = entity.or(world.resource_entities().get(state.component))?;
            (state.scribe.write)(world.get_entity(holder).ok()?)
                .map(|(text, is_whole)| (name, text, is_whole))
        });
        texts.collect()
    }
}

impl Edit {
    /// From the text of the state that has this name, or else what is wrong with it.
    pub fn parse(
        world: &World,
        entity: Option<Id>,
        name: &str,
        text: &str,
    ) -> Result<Self, String> {
        let state =
            world.resource::<StateRegistry>().0.get(name).ok_or("There is no such state.")?;
        Ok(Self {
            entity,
            value: StoredState { name: name.to_owned().into(), bytes: (state.scribe.read)(text)? },
        })
    }
}

impl AnyAction {
    /// From the text of an action for the rule of this name, or else what is wrong with it.
    pub fn parse(world: &World, rule: &str, text: &str) -> Result<Self, String> {
        let rule = world.resource::<Rulebook>().rules.iter().find(|own| own.name == rule);
        (rule.ok_or("There is no such rule.")?.parse)(text)
    }
}

/// One value that differs between two snapshots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Whose component it is. A resource is nobody's.
    pub id: Option<Id>,
    /// Its text in the first, if it is there.
    pub before: Option<String>,
    /// Its text in the second.
    pub after: Option<String>,
}

impl Snapshot {
    /// Each type of state that differs in `later`, by name, with its values that do.
    pub fn changes(&self, later: &Self, world: &World) -> Vec<(String, Vec<Change>)> {
        let compare = |name: String| {
            let write_all = world.resource::<StateRegistry>().0.get(&*name)?.scribe.write_all;
            let [mut before, after] = [self, later].map(|snapshot| {
                write_all(snapshot.sections.get(&*name).map_or(&[], Vec::as_slice))
            });
            let both = after.into_iter().map(|(id, after)| Change {
                id,
                before: before.remove(&id),
                after: Some(after),
            });
            let mut changes: Vec<_> = both
                .filter(|change| change.id.is_none() || change.before != change.after)
                .collect();
            changes.extend(before.into_iter().map(|(id, before)| Change {
                id,
                before: Some(before),
                after: None,
            }));
            Some((name, changes))
        };
        self.differences(later).into_iter().filter_map(compare).collect()
    }
}
