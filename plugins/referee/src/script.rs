//! What a recorder needs of the referee: to hear of each step's inputs, and to run a step again.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_flow::FlowGraph;
use troupe_modules::{ModuleHandle, Modules};

use crate::{
    Id, Outcome, StoredAction, moment::NoPlan, rulebook::Rulebook, state::StateRegistry,
    stint::Stint, usher::Source,
};

/// What one seat did in a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatInput {
    /// The entity that has the seat, or the default for an [intervention](crate::Seats::intervene).
    pub actor: Id,
    /// The action as it was submitted, or `None` if the bot let its turn pass.
    pub action: Option<StoredAction>,
    /// Whether the bot chose it.
    pub is_by_bot: bool,
}

/// Something has changed the game state. Nothing else does.
#[derive(Clone, Copy, Debug)]
pub enum GameEvent<'a> {
    /// A new game has been set up.
    Started,
    /// A snapshot has been restored.
    Restored,
    /// A step has run to its end, with these inputs.
    Stepped(&'a Arc<[SeatInput]>),
    /// A step has failed halfway. A listener that can, restores the state from before it.
    Abandoned,
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Listeners(Arc<Vec<fn(&mut World, GameEvent)>>);

impl Listeners {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn tell(&self, world: &mut World, event: GameEvent) {
        self.0.iter().for_each(|listener| listener(world, event));
    }
}

/// Has a function called right after each [`GameEvent`]. After a step, that step's messages and
/// `Time` are still there, and no other step can be run from the function.
pub fn add_listener(app: &mut App, listener: fn(&mut World, GameEvent)) {
    let mut listeners =
        app.add_plugins(crate::RefereePlugin).world_mut().resource_mut::<Listeners>();
    Arc::make_mut(&mut listeners.0).push(listener);
}

pub(crate) fn announce(world: &mut World, event: GameEvent) {
    world.resource::<Listeners>().clone().tell(world, event);
}

/// Why a step could not be run with the inputs that it once had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stalled {
    /// No rule of this name can read the action.
    #[error("the action {0:?} has no rule, or its type has changed")]
    Action(String),
    /// The game has an outcome.
    #[error("the game is over already")]
    Over,
    /// The seats that are due are not those that acted.
    #[error("it is somebody else's turn")]
    Turn,
    /// A system of the step has panicked or returned an error.
    #[error("a system has failed")]
    Fault,
}

/// Runs one step with the given inputs, whatever the seats have queued and `Pace` says.
pub fn repeat_step(world: &mut World, inputs: &[SeatInput]) -> Result<(), Stalled> {
    if world.contains_resource::<Outcome>() {
        return Err(Stalled::Over);
    }
    let read = |stored: &StoredAction| {
        stored.read(world).ok_or_else(|| Stalled::Action(stored.rule.to_string()))
    };
    let script = inputs.iter().map(|input| {
        Ok((input.actor, input.action.as_ref().map(read).transpose()?, input.is_by_bot))
    });
    let mut script = script.collect::<Result<_, _>>()?;
    match Stint::scope(world, |world, stint| stint.step(world, Source::Script(&mut script))) {
        Some(Ok(_)) if script.is_empty() => Ok(()),
        Some(Err(NoPlan::Fault)) => Err(Stalled::Fault),
        _ => Err(Stalled::Turn),
    }
}

/// What an app's game is made of. Each list is sorted by name.
pub struct Roster {
    /// The names of its rules.
    pub rules: Vec<&'static str>,
    /// The names of its state.
    pub states: Vec<&'static str>,
    /// The modules that take part in steps. Switching one of these is an outside input.
    pub modules: Vec<ModuleHandle>,
}

impl Roster {
    /// Whether the app has a rule for this action.
    pub fn has_rule(world: &World, action: &crate::AnyAction) -> bool {
        world.resource::<Rulebook>().rules.iter().any(|rule| rule.kind == action.kind())
    }

    /// The roster of an app whose start-up checks have run.
    pub fn of(world: &World) -> Self {
        let book = world.resource::<Rulebook>();
        let in_step =
            world.resource::<FlowGraph>().nodes().filter(|(_, node)| node.phase.is_in_step());
        let judges =
            book.clauses.iter().filter_map(|clause| clause.module.as_ref().map(ModuleHandle::name));
        let names: Vec<_> =
            in_step.filter_map(|(_, node)| node.module.as_deref()).chain(judges).collect();
        let modules =
            world.resource::<Modules>().iter().filter(|module| names.contains(&module.name()));
        let mut roster = Self {
            rules: book
                .rules
                .iter()
                .map(|rule| rule.name)
                .filter(|&name| name != crate::Edit::RULE)
                .collect(),
            states: world.resource::<StateRegistry>().0.keys().copied().collect(),
            modules: modules.cloned().collect(),
        };
        roster.rules.sort_unstable();
        roster.modules.sort_by(|a, b| a.name().cmp(b.name()));
        roster
    }
}
