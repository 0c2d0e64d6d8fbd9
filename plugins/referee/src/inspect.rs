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
    compare: fn([&[u8]; 2], usize) -> Option<(usize, Vec<Change>)>,
    read: fn(&str) -> Result<Vec<u8>, String>,
}

impl Scribe {
    pub(crate) fn of<T: GameState>() -> Self {
        Self {
            write: |entity| entity.get::<T>().map(text),
            compare: compare::<T>,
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

/// How one type of state differs between two snapshots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    /// The type's registered name.
    pub name: String,
    /// How many of its values differ.
    pub count: usize,
    /// The first of those, in the order of ids.
    pub first: Vec<Change>,
}

/// Compares a game's snapshots. It needs no world, so it can work on another thread.
pub struct Comparer(BTreeMap<&'static str, Scribe>);

impl Comparer {
    /// For the state that this world has registered.
    pub fn of(world: &World) -> Self {
        let states = world.resource::<StateRegistry>().0.iter();
        Self(states.map(|(&name, state)| (name, state.scribe)).collect())
    }

    /// Each type of state that differs, with the texts of at most `most` of its values.
    pub fn changes(&self, before: &Snapshot, after: &Snapshot, most: usize) -> Vec<Changes> {
        let compare = |name: String| {
            let compare = self.0.get(&*name)?.compare;
            let bytes =
                [before, after].map(|own| own.sections.get(&*name).map_or(&[][..], |bytes| bytes));
            compare(bytes, most).map(|(count, first)| Changes { name, count, first })
        };
        before.differences(after).into_iter().filter_map(compare).collect()
    }
}

fn compare<T: GameState>(bytes: [&[u8]; 2], most: usize) -> Option<(usize, Vec<Change>)> {
    let tables = [Table::<T>::decode(bytes[0]).ok()?, Table::decode(bytes[1]).ok()?];
    let [mut before, mut after] = tables.each_ref().map(|Table { ids, values }| {
        ids.iter().copied().map(Some).chain([None]).zip(values).peekable()
    });
    let (mut is_same, mut count, mut first) = (codec::sameness(), 0, Vec::new());
    while let Some(id) = before.peek().into_iter().chain(after.peek()).map(|&(id, _)| id).min() {
        let values = [&mut before, &mut after].map(|rows| rows.next_if(|row| row.0 == id));
        if !matches!(values, [Some((_, old)), Some((_, new))] if is_same(old, new)) {
            count += 1;
            first.extend((count <= most).then(|| {
                let [before, after] = values.map(|row| row.map(|(_, value)| text(value).0));
                Change { id, before, after }
            }));
        }
    }
    Some((count, first))
}
