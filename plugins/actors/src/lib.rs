//! Brains for grid actors, composed from small behaviours.
//!
//! Describe each kind of mind once with [`ActorsAppExt::add_mind`], and give an entity that
//! [`Mind`], a [`Faction`] and a `Position`.

mod behaviour;
mod library;
mod situation;

use std::borrow::Cow;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};
use troupe_grid::Direction;
use troupe_levels::{LevelsPlugin, Position, Sight};
use troupe_modules::{Findings, Module, ModuleAppExt};
use troupe_referee::{Decision, RefereeAppExt, Think, Turn};

pub use behaviour::{Behaviour, Behaviours};
pub use library::{Chase, Flee, Wander};
pub use situation::{Senses, Situation};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        ActorsAppExt, ActorsPlugin, Behaviour, Behaviours, Chase, Faction, Flee, Memory, Mind,
        Senses, Situation, Wander,
    };
}

/// Adds the module `actors`. While it is off or paused, everyone with a [`Mind`] stands still.
///
/// It has no systems: the referee asks its brain in `RefereeSystems::Decide`.
#[derive(Default)]
pub struct ActorsPlugin;

impl ActorsPlugin {
    /// The module's name.
    pub const NAME: &str = "actors";
}

impl Plugin for ActorsPlugin {
    fn build(&self, app: &mut App) {
        let module = Module::new(Self::NAME).about("Decides for everyone whom no player controls");
        app.add_shared(ActorsCore).add_module(module, |app: &mut App| {
            app.add_brain(MEMORY, think);
        });
    }
}

const MEMORY: &str = "troupe.memory";

/// The state, which a game has whether or not anything thinks.
struct ActorsCore;

impl Plugin for ActorsCore {
    fn build(&self, app: &mut App) {
        app.add_plugins(LevelsPlugin)
            .init_resource::<Minds>()
            .register_state::<Mind>("troupe.mind")
            .register_state::<Memory>(MEMORY)
            .register_state::<Faction>("troupe.faction");
    }
}

/// Makes an entity an actor that follows the [`Behaviours`] added under this name.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[require(Memory, Turn, Sight)]
pub struct Mind(pub Cow<'static, str>);

impl Mind {
    /// The mind of that name.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }
}

/// The side that an entity is on. Behaviours notice only entities that have one.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Faction(pub Cow<'static, str>);

impl Faction {
    /// The faction of that name.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }
}

/// What an actor keeps in mind from one turn to the next.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    /// Where it is going, such as the place where it last saw its prey.
    pub goal: Option<Position>,
    /// The way that it last walked.
    pub heading: Option<Direction>,
}

#[derive(Resource, Default)]
struct Minds(HashMap<Cow<'static, str>, Behaviours>);

/// Tells the actors plugin how each kind of actor behaves.
pub trait ActorsAppExt {
    /// Adds a kind of [`Mind`], or replaces it. Without [`ActorsPlugin`] nobody follows it.
    fn add_mind(&mut self, name: impl Into<Cow<'static, str>>, behaviours: Behaviours)
    -> &mut Self;
}

impl ActorsAppExt for App {
    fn add_mind(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        behaviours: Behaviours,
    ) -> &mut Self {
        self.add_shared(ActorsCore)
            .world_mut()
            .resource_mut::<Minds>()
            .0
            .insert(name.into(), behaviours);
        self
    }
}

fn think(
    think: Think<Memory>,
    kinds: Query<&Mind>,
    minds: Res<Minds>,
    findings: Res<Findings>,
    mut senses: Senses,
) -> Decision<Memory> {
    let memory = *think.memory;
    let behaviours = kinds.get(think.actor).ok().and_then(|Mind(name)| {
        minds.0.get(name).or_else(|| {
            let mut known: Vec<_> = minds.0.keys().collect();
            known.sort();
            let cure = format!("Use one of {known:?}, or add it with `app.add_mind`.");
            findings.error(format!("an actor has the mind {name:?}, which was never added"), cure);
            None
        })
    });
    let decision = behaviours.and_then(|behaviours| {
        let mut situation = Situation::new(&think, memory, behaviours, &mut senses)?;
        let action = behaviours.consider(&mut situation);
        Some(Decision { action, memory: situation.memory })
    });
    decision.unwrap_or(Decision { action: None, memory })
}
