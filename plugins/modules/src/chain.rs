//! Named presets of modules, read from RON.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, de::Error};

use crate::{
    Findings, ModuleState, Modules,
    module::Tuning,
    ron_text::{self, Slip},
};

/// A named preset. Start it with [`Modules::start_chain`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chain {
    /// Its name.
    pub name: String,
    /// What it does to each of its modules.
    pub modules: Vec<Link>,
}

/// One module's part in a [`Chain`]. An option that is left out is as the module was added.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename = "Module", deny_unknown_fields)]
pub struct Link {
    /// The module's name.
    pub name: String,
    /// Its state; on by default.
    #[serde(default = "on", deserialize_with = "settable_state")]
    pub state: ModuleState,
    /// See [`Module::priority`](crate::Module::priority).
    pub priority: Option<i32>,
    /// See [`Module::fallback`](crate::Module::fallback).
    pub fallback: Option<String>,
    /// See [`Module::timeout`](crate::Module::timeout). It is written in seconds.
    #[serde(default, deserialize_with = "seconds")]
    pub timeout: Option<Duration>,
}

fn on() -> ModuleState {
    ModuleState::On
}

fn settable_state<'de, D: Deserializer<'de>>(input: D) -> Result<ModuleState, D::Error> {
    let state =
        Some(ModuleState::deserialize(input)?).filter(|&state| state != ModuleState::Failed);
    state.ok_or_else(|| D::Error::custom("A state is `on`, `off` or `paused`"))
}

fn seconds<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    let timeout = Duration::try_from_secs_f64(f64::deserialize(input)?);
    timeout
        .map(Some)
        .map_err(|_| D::Error::custom("A timeout is a number of seconds, from 0 to 1e19"))
}

impl Link {
    pub(crate) fn tune(&self, added: &Tuning) -> Tuning {
        Tuning {
            priority: self.priority.unwrap_or(added.priority),
            fallback: self.fallback.clone().map(Into::into).or_else(|| added.fallback.clone()),
            timeout: self.timeout.or(added.timeout),
        }
    }
}

/// The app's chains.
#[derive(Resource, Clone, Debug, Default)]
pub struct Chains {
    chains: Vec<Chain>,
    /// Kept so that a name which proves unknown later can be pointed to.
    file: String,
    text: String,
}

/// Why chains were refused. It prints as `file:line:column: problem`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{}:{}: {problem}", self.place.0, self.place.1)]
pub struct ChainError {
    /// The name that the text was given.
    pub file: String,
    /// The line and the column, counted from 1.
    pub place: (usize, usize),
    /// What is wrong, and what to do.
    pub problem: String,
}

/// A name that no chain has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no chain named {name:?}. The chains are {known:?}.")]
pub struct UnknownChain {
    /// The name that was asked for.
    pub name: String,
    /// Every chain's name.
    pub known: Vec<String>,
}

impl Chains {
    /// Reads a list of chains. `file` names the text in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, ChainError> {
        let text = ron_text::tidy(text);
        let chains = ron_text::parse(&text).map_err(|Slip { place, problem, cure }| ChainError {
            file: file.to_owned(),
            place,
            problem: format!(
                r#"{problem}. {cure} Chains are written as `[(name: "a", modules: [(name: "b", state: on)])]`."#
            ),
        })?;
        let chains = Self { chains, file: file.to_owned(), text };
        let mut seen = Vec::new();
        for (number, chain) in chains.iter().enumerate() {
            let links = chain.modules.iter().map(|link| (Some(number), &link.name));
            for named @ (_, name) in [(None, &chain.name)].into_iter().chain(links) {
                if seen.contains(&named) {
                    let earlier = seen.iter().filter(|(_, other)| *other == name).count();
                    return Err(chains.error_at(
                        "name",
                        name,
                        earlier,
                        format!("{name:?} is listed twice. Keep one."),
                    ));
                }
                seen.push(named);
            }
        }
        Ok(chains)
    }

    /// The chains, in the order of their file.
    pub fn iter(&self) -> impl Iterator<Item = &Chain> {
        self.chains.iter()
    }

    /// Adds a chain, in the place of any that has its name.
    pub fn insert(&mut self, chain: Chain) {
        self.chains.retain(|old| old.name != chain.name);
        self.chains.push(chain);
    }

    /// The chain of that name.
    pub fn get(&self, name: &str) -> Result<&Chain, UnknownChain> {
        let unknown = || UnknownChain {
            name: name.to_owned(),
            known: self.iter().map(|chain| chain.name.clone()).collect(),
        };
        self.iter().find(|chain| chain.name == name).ok_or_else(unknown)
    }

    /// Refuses chains that name a module which the app does not have.
    pub fn check(&self, modules: &Modules) -> Result<(), ChainError> {
        let links = self.iter().flat_map(|chain| &chain.modules);
        let mut names = links.flat_map(|link| {
            [("name", &link.name)]
                .into_iter()
                .chain(link.fallback.iter().map(|name| ("fallback", name)))
        });
        names.try_for_each(|(field, name)| {
            modules
                .index(name)
                .map(drop)
                .map_err(|unknown| self.error_at(field, name, 0, unknown.to_string()))
        })
    }

    /// RON keeps no places, so this looks for `field: "name"`, and passes over `skip` of them.
    fn error_at(&self, field: &str, name: &str, skip: usize, problem: String) -> ChainError {
        let quoted = format!("{name:?}");
        let places = (1..).zip(self.text.lines()).flat_map(|(number, line)| {
            let befores = line.match_indices(&quoted).map(move |(at, _)| &line[..at]);
            let is_field = |before: &&str| {
                !before.contains("//") && before.trim_end_matches([' ', '\t', ':']).ends_with(field)
            };
            befores.filter(is_field).map(move |before| (number, before.chars().count() + 1))
        });
        let place = places.take(skip + 1).last().unwrap_or((1, 1));
        ChainError { file: self.file.clone(), place, problem }
    }
}

pub(crate) fn check_chains(chains: Res<Chains>, modules: Res<Modules>, findings: Res<Findings>) {
    if let Err(error) = chains.check(&modules) {
        findings.error(error.to_string(), "Correct the name, or add that module.");
    }
}
