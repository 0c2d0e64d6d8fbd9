//! Brains for grid actors, composed from small behaviours.
//!
//! Describe each kind of mind once with [`ActorsAppExt::add_mind`], and give an entity that
//! [`Mind`], a [`Faction`] and a `Position`.

mod behaviour;
mod explain;
mod faction;
mod library;
mod situation;
mod steps;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};
use troupe_grid::Direction;
use troupe_levels::{LevelsPlugin, Position, Sight};
use troupe_modules::{Findings, Module, ModuleAppExt};
use troupe_referee::{Crowd, Decision, RefereeAppExt, Symbol, Think, Turn};

pub use behaviour::{Behaviour, Behaviours, ByScore};
pub use explain::{Considered, Explanation};
pub use faction::{Faction, Feuds};
pub use library::{Chase, Explore, Flee, Follow, Leader, Listen, Seek, Sniff, Wander};
pub use situation::{Senses, Situation};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        ActorsAppExt, ActorsPlugin, Behaviour, Behaviours, ByScore, Chase, Explanation, Explore,
        Faction, Feuds, Flee, Follow, Leader, Listen, Memory, Mind, Minds, Seek, Senses, Situation,
        Sniff, Wander,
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
        let module = Module::new(Self::NAME).about("Plays everybody else");
        app.add_shared(ActorsCore).add_module(module, |app: &mut App| {
            app.add_crowd_brain(MEMORY, think);
        });
    }
}

const MEMORY: &str = "troupe.memory";

/// The state, which a game has whether or not anything thinks. Add it if you fill [`Minds`] yourself.
pub struct ActorsStatePlugin;

troupe_modules::shared_plugin!(ActorsStatePlugin, ActorsCore);

struct ActorsCore;

impl Plugin for ActorsCore {
    fn build(&self, app: &mut App) {
        app.add_plugins(LevelsPlugin)
            .init_resource::<Minds>()
            .init_resource::<Feuds>()
            .init_resource::<faction::Roll>()
            .register_state::<Feuds>("troupe.feuds")
            .register_state::<Leader>("troupe.leader")
            .register_state::<Mind>("troupe.mind")
            .register_state::<Memory>(MEMORY)
            .register_state::<Faction>("troupe.faction");
    }
}

/// Makes an entity an actor that follows the [`Behaviours`] added under this name.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[require(Memory, Turn, Sight)]
pub struct Mind(pub Symbol);

impl Mind {
    /// The mind of that name.
    pub fn new(name: impl Into<Symbol>) -> Self {
        Self(name.into())
    }
}

/// What an actor keeps in mind from one turn to the next.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    /// Where it has last seen its prey.
    pub goal: Option<Position>,
    /// A place that it has found, and is on its way to.
    pub errand: Option<Position>,
    /// The way that it last walked.
    pub heading: Option<Direction>,
    /// The tick of the last sound that it is done with.
    pub heeded: u64,
    /// The behaviour that has won its last turn, unless it waited.
    pub doing: Option<Symbol>,
}

/// Each kind of [`Mind`]. It is no game state: change it only in step with some that is.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Minds(pub HashMap<Symbol, Behaviours>);

/// Tells the actors plugin how each kind of actor behaves.
pub trait ActorsAppExt {
    /// Adds a kind of [`Mind`], or replaces it. Without [`ActorsPlugin`] nobody follows it.
    fn add_mind(&mut self, name: impl Into<Symbol>, behaviours: Behaviours) -> &mut Self;
}

impl ActorsAppExt for App {
    fn add_mind(&mut self, name: impl Into<Symbol>, behaviours: Behaviours) -> &mut Self {
        self.add_shared(ActorsCore)
            .world_mut()
            .resource_mut::<Minds>()
            .insert(name.into(), behaviours);
        self
    }
}

fn think(crowd: Crowd<Memory>, minds: Res<Minds>, mut senses: Senses) {
    crowd.decide(|think| decide(think, &minds, &mut senses));
}

fn decide(think: Think<Memory>, minds: &Minds, senses: &mut Senses) -> Decision<Memory> {
    let memory = *think.memory;
    let behaviours = senses.minds.get(think.actor).ok().and_then(|Mind(name)| {
        minds.get(name).or_else(|| {
            let mut known: Vec<_> = minds.keys().collect();
            known.sort();
            let cure = format!("Use one of {known:?}, or add it with `app.add_mind`.");
            senses
                .world
                .resource::<Findings>()
                .error(format!("an actor has the mind {name:?}, which was never added"), cure);
            None
        })
    });
    let decision = behaviours.and_then(|behaviours| {
        let mut situation = Situation::new(&think, memory, behaviours, senses)?;
        situation.is_hasty = think.refused.is_none();
        Some(Decision { action: situation.decide(), memory: situation.memory })
    });
    decision.unwrap_or(Decision { action: None, memory })
}
