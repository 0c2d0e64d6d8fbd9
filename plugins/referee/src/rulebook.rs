//! The rules as they were registered.

use std::{any::TypeId, borrow::Cow, sync::Arc};

use bevy::{
    ecs::system::{RunSystemError, SystemAccess},
    prelude::*,
};
use serde::{Deserialize, Serialize};
use troupe_modules::{Findings, ModuleHandle, drop_commands, short_name};

use crate::{Act, Action, AnyAction, act::Context, judge::Clause};

/// The parts of a rule that only read, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Modifier,
    Check,
    Guard,
}

/// Every reader of the rules needs instances of its own, so this keeps the way to make one.
#[derive(Clone)]
pub(crate) struct ClauseSpec {
    pub(crate) kind: TypeId,
    pub(crate) action: &'static str,
    pub(crate) stage: Stage,
    pub(crate) module: Option<ModuleHandle>,
    pub(crate) make: Arc<dyn Fn() -> Box<dyn Clause> + Send + Sync>,
}

pub(crate) trait Apply: Send + Sync {
    fn name(&self) -> DebugName;
    fn initialize(&mut self, world: &mut World) -> SystemAccess;
    fn drop_commands(&mut self);
    fn run(
        &mut self,
        action: &AnyAction,
        context: &Context,
        world: &mut World,
    ) -> Result<(), RunSystemError>;
}

pub(crate) struct ApplySystem<S>(pub(crate) S);

impl<A: Action, S: System<In = Act<'static, A>, Out = ()>> Apply for ApplySystem<S> {
    fn name(&self) -> DebugName {
        self.0.name()
    }

    fn initialize(&mut self, world: &mut World) -> SystemAccess {
        self.0.initialize(world)
    }

    fn drop_commands(&mut self) {
        drop_commands(|scratch| self.0.queue_deferred(scratch));
    }

    fn run(
        &mut self,
        action: &AnyAction,
        context: &Context,
        world: &mut World,
    ) -> Result<(), RunSystemError> {
        action.get().map_or(Ok(()), |action| self.0.run(Act { action, context }, world))
    }
}

pub(crate) struct Rule {
    pub(crate) kind: TypeId,
    pub(crate) name: &'static str,
    pub(crate) module: Option<ModuleHandle>,
    pub(crate) decode: fn(&[u8]) -> Option<AnyAction>,
    #[cfg(feature = "inspect")]
    pub(crate) parse: fn(&str) -> Result<AnyAction, String>,
    /// Moves to the referee before the first step.
    pub(crate) apply: Option<Box<dyn Apply>>,
}

#[derive(Resource, Default)]
pub(crate) struct Rulebook {
    pub(crate) rules: Vec<Rule>,
    /// Lent out while instances are being made.
    pub(crate) clauses: Vec<ClauseSpec>,
    pub(crate) is_lent: bool,
}

impl Rulebook {
    /// Adds the rule, and says whether it was new.
    pub(crate) fn add(world: &mut World, rule: Rule, action: &str) -> bool {
        let rules = &mut world.resource_mut::<Self>().into_inner().rules;
        let clash = rules.iter().find(|other| other.kind == rule.kind || other.name == rule.name);
        let Some((other, same_action)) = clash.map(|other| (other.name, other.kind == rule.kind))
        else {
            rules.push(rule);
            return true;
        };
        let findings = world.resource::<Findings>();
        if same_action {
            findings.error(
                format!(
                    "the action `{}` has two rules, {other:?} and {:?}",
                    short_name(action),
                    rule.name
                ),
                "Keep one. To add to another module's rule, use `add_guard` or `add_modifier`.",
            );
        } else {
            findings.error(
                format!("two rules are named {other:?}"),
                "Give each rule a name of its own.",
            );
        }
        false
    }

    pub(crate) fn store(&self, action: &AnyAction) -> Option<StoredAction> {
        let kind = action.kind();
        let rule = self.rules.iter().find(|rule| rule.kind == kind)?;
        Some(StoredAction { rule: rule.name.into(), bytes: action.encode().ok()? })
    }
}

/// An action as bytes, under the name of its rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredAction {
    /// The name of its rule.
    pub rule: Cow<'static, str>,
    /// Its fields.
    pub bytes: Vec<u8>,
}

impl StoredAction {
    /// The action as bytes, unless it has no rule or cannot be written.
    pub fn of(world: &World, action: &AnyAction) -> Option<Self> {
        world.resource::<Rulebook>().store(action)
    }

    /// The action, unless this app has no such rule, or the bytes do not fit its type.
    pub fn read(&self, world: &World) -> Option<AnyAction> {
        let mut rules = world.resource::<Rulebook>().rules.iter();
        (rules.find(|rule| rule.name == self.rule)?.decode)(&self.bytes)
    }
}
