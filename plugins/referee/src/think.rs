//! What a brain or a bot is given, and what it answers.

use bevy::{ecs::component::Mutable, prelude::*};
use smallbox::{SmallBox, smallbox, space::S8};

use crate::{
    AnyAction, Dice, Id, Refusal, Seat, Stream,
    prefetch::{HANDFUL, prefetch},
};

/// The first parameter of a brain or a bot: who is to decide, and what it remembers.
pub struct Think<'a, M = ()> {
    /// The actor.
    pub actor: Entity,
    /// Its stable id.
    pub id: Id,
    /// The seat that a bot decides for. A brain has none.
    pub seat: Option<Seat>,
    /// Its memory. A bot has none.
    pub memory: &'a M,
    /// Why its last answer in this turn was refused, if it is being asked again.
    pub refused: Option<&'a Refusal>,
    attempt: u8,
    dice: Dice,
}

impl<M> Think<'_, M> {
    /// The named random stream of this one decision. Each call starts it afresh.
    pub fn dice(&self, stream: &str) -> Stream {
        self.dice.keyed(stream, [self.id.0, u64::MAX - 1, self.attempt.into()])
    }
}

impl<M: 'static> SystemInput for Think<'_, M> {
    type Param<'i> = Think<'i, M>;
    type Inner<'i> = Think<'i, M>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

/// A brain's answer.
pub struct Decision<M> {
    /// What to do, or `None` to wait a turn.
    pub action: Option<AnyAction>,
    /// What to remember from now on. It is kept unless the action is refused.
    pub memory: M,
}

/// The first parameter of a [crowd's brain](crate::RefereeAppExt::add_crowd_brain): some actors that are due.
pub struct Crowd<'a, M> {
    pub(crate) due: &'a mut [Due],
    pub(crate) asking: Asking<'a>,
    pub(crate) world: &'a World,
    pub(crate) memory: std::marker::PhantomData<M>,
}

impl<M: Component<Mutability = Mutable>> Crowd<'_, M> {
    /// Decides for each of them.
    pub fn decide(self, mut decide: impl FnMut(Think<M>) -> Decision<M>) {
        let Ok(()) = self.try_decide(|think| Ok::<_, std::convert::Infallible>(decide(think)));
    }

    pub(crate) fn try_decide<E>(
        self,
        mut decide: impl FnMut(Think<M>) -> Result<Decision<M>, E>,
    ) -> Result<(), E> {
        for handful in self.due.chunks_mut(HANDFUL) {
            prefetch(self.world, handful);
            for due in handful.iter_mut().filter(|due| due.remember.is_none()) {
                let Some(old) = self.world.get::<M>(due.actor) else { continue };
                let Decision { action, mut memory } = decide(self.asking.about(due, old))?;
                let remember = move |actor: &mut EntityWorldMut| {
                    if let Some(mut old) = actor.get_mut::<M>() {
                        std::mem::swap(&mut *old, &mut memory);
                    }
                };
                due.action = action;
                due.remember = Some(smallbox!(remember));
            }
        }
        Ok(())
    }
}

impl<M: 'static> SystemInput for Crowd<'_, M> {
    type Param<'i> = Crowd<'i, M>;
    type Inner<'i> = Crowd<'i, M>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

/// An actor that is due, and what it has decided.
pub(crate) struct Due {
    pub(crate) id: Id,
    pub(crate) actor: Entity,
    pub(crate) action: Option<AnyAction>,
    /// It is there once a brain has answered.
    pub(crate) remember: Option<SmallBox<dyn FnMut(&mut EntityWorldMut) + Send + Sync, S8>>,
}

impl Due {
    pub(crate) fn new(id: Id, actor: Entity) -> Self {
        Self { id, actor, action: None, remember: None }
    }
}

/// What is the same for all who are asked together.
#[derive(Clone, Copy)]
pub(crate) struct Asking<'a> {
    pub(crate) dice: Dice,
    pub(crate) seat: Option<Seat>,
    pub(crate) attempt: u8,
    pub(crate) refused: Option<&'a Refusal>,
}

impl<'a> Asking<'a> {
    pub(crate) fn first(world: &World) -> Self {
        Self { dice: *world.resource(), seat: None, attempt: 0, refused: None }
    }

    pub(crate) fn about<M>(self, &Due { id, actor, .. }: &Due, memory: &'a M) -> Think<'a, M> {
        let Self { dice, seat, attempt, refused } = self;
        Think { actor, id, seat, memory, refused, attempt, dice }
    }
}
