//! What a rule is given.

use std::{
    cell::{Cell, RefCell},
    ops::{Deref, DerefMut},
};

use bevy::prelude::*;

use crate::{Action, AnyAction, Dice, RefereeRefusal, Refusal, Seat, Stream, Turn};

/// One action's circumstances, and what its rule asks of the referee.
pub(crate) struct Context {
    pub(crate) actor: Option<Entity>,
    /// The actor's, whoever has asked for the action.
    seat: Option<Seat>,
    pub(crate) dice: Dice,
    /// Tells this action's draws from those of every other action in the step.
    pub(crate) key: [u64; 3],
    pub(crate) redirect: Cell<Option<AnyAction>>,
    pub(crate) consequences: RefCell<Vec<(Option<Entity>, AnyAction)>>,
    pub(crate) cost: Cell<u32>,
}

impl Context {
    pub(crate) fn new(
        actor: Option<Entity>,
        seat: Option<Seat>,
        dice: Dice,
        key: [u64; 3],
    ) -> Self {
        Self {
            actor,
            seat,
            dice,
            key,
            redirect: Cell::new(None),
            consequences: RefCell::default(),
            cost: Cell::new(Turn::COST),
        }
    }
}

/// The first parameter of a check, a guard or an apply. It dereferences to the action.
pub struct Act<'a, A> {
    pub(crate) action: &'a A,
    pub(crate) context: &'a Context,
}

impl<A: Action> Act<'_, A> {
    /// Who is acting. An action that the world queued has nobody.
    pub fn actor(&self) -> Result<Entity, RefereeRefusal> {
        self.context.actor.ok_or(RefereeRefusal::NoActor)
    }

    /// The actor's seat, if it has one.
    pub fn seat(&self) -> Option<Seat> {
        self.context.seat
    }

    /// [`Progress::steps`](crate::Progress::steps), as it is now.
    pub fn step(&self) -> u64 {
        self.context.dice.step
    }

    /// In a check or a guard: turns this action into another, which takes the same path from its
    /// start. Return the result, as in `return act.instead(Attack(target))`.
    pub fn instead<R>(&self, action: impl Into<AnyAction>) -> Result<(), R> {
        self.context.redirect.set(Some(action.into()));
        Ok(())
    }

    /// In an apply: queues a consequence with the same actor. It is resolved as soon as this apply
    /// has taken effect, ahead of any other actor, and costs no time.
    pub fn then(&self, action: impl Into<AnyAction>) {
        self.then_by(self.context.actor, action);
    }

    /// In an apply: queues a consequence that another actor does, or nobody.
    pub fn then_by(&self, actor: impl Into<Option<Entity>>, action: impl Into<AnyAction>) {
        let consequence = (actor.into(), action.into());
        self.context.consequences.borrow_mut().push(consequence);
    }

    /// In an apply: sets what the action costs its actor, in place of [`Turn::COST`].
    pub fn set_cost(&self, cost: u32) {
        self.context.cost.set(cost);
    }

    /// The named random stream of this one action. No other action or stream can shift it.
    /// Each call starts it afresh, so keep it for several draws.
    pub fn dice(&self, stream: &str) -> Stream {
        self.context.dice.keyed(stream, self.context.key)
    }
}

impl<A> Deref for Act<'_, A> {
    type Target = A;

    fn deref(&self) -> &A {
        self.action
    }
}

impl<A: 'static> SystemInput for Act<'_, A> {
    type Param<'i> = Act<'i, A>;
    type Inner<'i> = Act<'i, A>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

/// The check of a rule that refuses nothing: `app.add_rule("rest", allow, rest)`.
pub fn allow<A: Action>(_: Act<A>) -> Result<(), Refusal> {
    Ok(())
}

/// The first parameter of a modifier: the action, which it may change before the check.
pub struct ActMut<'a, A> {
    pub(crate) action: &'a mut A,
    pub(crate) actor: Option<Entity>,
}

impl<A> ActMut<'_, A> {
    /// Who is acting, if anybody.
    pub fn actor(&self) -> Option<Entity> {
        self.actor
    }
}

impl<A> Deref for ActMut<'_, A> {
    type Target = A;

    fn deref(&self) -> &A {
        self.action
    }
}

impl<A> DerefMut for ActMut<'_, A> {
    fn deref_mut(&mut self) -> &mut A {
        self.action
    }
}

impl<A: 'static> SystemInput for ActMut<'_, A> {
    type Param<'i> = ActMut<'i, A>;
    type Inner<'i> = ActMut<'i, A>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}
