//! What the referee tells of each action.

use bevy::prelude::*;

use crate::{AnyAction, Id, Refusal, Seat};

/// An action has taken effect.
#[derive(Message, Clone, Debug)]
pub struct Applied {
    /// Who did it.
    pub actor: Option<Id>,
    /// The seat that asked for it. A consequence has none.
    pub seat: Option<Seat>,
    /// The name of its rule.
    pub rule: &'static str,
    /// The action, after modifiers and redirects.
    pub action: AnyAction,
    /// 0 for an action in its own right, 1 for its consequences, and so on.
    pub depth: usize,
}

/// An action was refused, and nothing has changed.
#[derive(Message, Clone, Debug)]
pub struct Refused {
    /// Who tried it.
    pub actor: Option<Id>,
    /// The seat that asked for it. A consequence has none.
    pub seat: Option<Seat>,
    /// The action, after modifiers and redirects.
    pub action: AnyAction,
    /// Why.
    pub reason: Refusal,
}

/// What has become of an action, for an [`Audit`].
pub struct Verdict<'a> {
    /// Who tried it.
    pub actor: Option<Id>,
    /// The seat that asked for it.
    pub seat: Option<Seat>,
    /// The action, after modifiers and redirects.
    pub action: &'a AnyAction,
    /// See [`Applied::depth`].
    pub depth: usize,
    /// The name of the rule that has applied it, or why none has.
    pub outcome: Result<&'static str, &'a Refusal>,
}

/// A tool's function, called ahead of a step's first action with nothing, and right after each verdict.
/// It must change no game state.
#[derive(Resource, Default)]
pub struct Audit(pub Option<fn(&mut World, Option<Verdict>)>);
