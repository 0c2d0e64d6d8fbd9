//! Which game this is, and how its older saves are brought up to date.

use std::{any::TypeId, collections::BTreeMap};

use bevy::prelude::*;
use serde::Serialize;
use troupe_modules::Findings;
use troupe_referee::{Clock, Dice, Roster, Snapshot, StateError};
use xxhash_rust::xxh3::xxh3_64;

use crate::{FileError, format::Header};

pub(crate) type Migration = Box<dyn Fn(&mut Snapshot) -> Result<(), StateError> + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct Edition {
    pub(crate) name: String,
    pub(crate) version: u32,
    pub(crate) content: BTreeMap<&'static str, u64>,
    roster: std::sync::OnceLock<Roster>,
    /// Sorted by the version that each leads to.
    pub(crate) migrations: Vec<(u32, Migration)>,
    /// The names that migrations leave state under, and those that they take it from.
    pub(crate) targets: Vec<&'static str>,
    pub(crate) sources: Vec<&'static str>,
    pub(crate) final_actions: Vec<TypeId>,
}

impl Edition {
    /// Worked out once, as it takes a walk over every system.
    pub(crate) fn roster(world: &World) -> &Roster {
        world.resource::<Self>().roster_in(world)
    }

    pub(crate) fn roster_in(&self, world: &World) -> &Roster {
        self.roster.get_or_init(|| Roster::of(world))
    }

    pub(crate) fn header(world: &World, is_recording: bool) -> Header {
        let edition = world.resource::<Self>();
        let Roster { rules, states, modules } = Self::roster(world);
        // What a later Troupe adds is no change to the game.
        let states: Vec<_> = states.iter().filter(|name| !name.starts_with("troupe.")).collect();
        let modules: Vec<_> = modules.iter().map(|module| module.name()).collect();
        let tick = match world.resource::<Clock>() {
            Clock::Turns => 0,
            Clock::Fixed(tick) => tick.as_nanos(),
        };
        Header {
            is_recording,
            game: edition.name.clone(),
            version: edition.version,
            seed: world.resource::<Dice>().seed(),
            rules: hash(&(rules, states, modules, tick)),
            content: hash(&edition.content),
        }
    }

    /// Refuses a file that this game cannot open.
    pub(crate) fn admit(&self, header: &Header) -> Result<(), FileError> {
        if header.game != self.name {
            Err(FileError::OtherGame(header.game.clone()))
        } else if header.version > self.version {
            Err(FileError::NewerGame(header.version, self.version))
        } else {
            Ok(())
        }
    }

    pub(crate) fn migrate(&self, snapshot: &mut Snapshot, from: u32) -> Result<(), StateError> {
        let mut due = self.migrations.iter().filter(|(version, _)| *version > from);
        due.try_for_each(|(_, migrate)| migrate(snapshot))
    }
}

/// What tells one game, and one build of it, from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameIdentity {
    /// See [`set_game_name`](crate::HistoryAppExt::set_game_name).
    pub name: String,
    /// See [`set_game_version`](crate::HistoryAppExt::set_game_version).
    pub version: u32,
    /// A hash of the names of its rules, state and stepping modules.
    pub rules: u64,
    /// A hash of its [content](crate::HistoryAppExt::add_content).
    pub content: u64,
}

impl GameIdentity {
    /// That of an app whose start-up checks have run.
    pub fn of(world: &World) -> Self {
        let Header { game, version, rules, content, .. } = Edition::header(world, false);
        Self { name: game, version, rules, content }
    }
}

pub(crate) fn check_migrations(world: &World, edition: Res<Edition>, findings: Res<Findings>) {
    let states = Roster::of(world).states;
    for name in edition
        .targets
        .iter()
        .filter(|name| !states.contains(name) && !edition.sources.contains(name))
    {
        findings.error(
            format!("a migration names the state {name:?}, which is not registered"),
            "Use the name that is given to `register_state`.",
        );
    }
}

fn hash(names: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_vec(names).unwrap_or_default())
}
