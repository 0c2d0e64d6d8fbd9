//! Gets each due seat's action: from its queue, from the bot, or from a record.

use std::collections::VecDeque;

use bevy::prelude::*;
use troupe_modules::Faults;

use crate::{
    AnyAction, Dice, Id, RefereeRefusal, Refusal, Refused, Seat, Seats,
    act::Context,
    brain::{ATTEMPTS, Brains, Worker},
    judge::Judge,
    moment::{Candidate, Input},
    think::{Asking, Due},
};

/// Where the seats' actions come from.
pub(crate) enum Source<'a> {
    Seats {
        bots_may_act: bool,
    },
    /// What they did when the step first ran: who acted, how, and whether it was the bot.
    Script(&'a mut VecDeque<(Id, Option<AnyAction>, bool)>),
}

impl Source<'_> {
    pub(crate) fn has_intervention(&self, seats: &Seats) -> bool {
        match self {
            Self::Seats { .. } => !seats.interventions.is_empty(),
            Self::Script(script) => script.front().is_some_and(|(id, ..)| *id == Id::default()),
        }
    }

    pub(crate) fn take_intervention(&mut self, world: &mut World) -> Option<AnyAction> {
        match self {
            Self::Seats { .. } => world.resource_mut::<Seats>().interventions.pop_front(),
            Self::Script(script) => script.pop_front()?.1,
        }
    }

    /// The next action as it is: only a seat's first in a step can be checked ahead.
    pub(crate) fn further_input(
        &mut self,
        world: &mut World,
        candidate: &Candidate,
    ) -> Option<Input> {
        match self {
            Self::Seats { .. } => {
                Some(candidate.input(Some(world.resource_mut::<Seats>().take(candidate.seat)?)))
            }
            Self::Script(script) => {
                let (_, action, is_by_bot) = script.pop_front_if(|(id, ..)| *id == candidate.id)?;
                Some(Input { is_by_bot, ..candidate.input(action) })
            }
        }
    }
}

/// Lets into a step only those of the seats' actions that the rules allow.
pub(crate) struct Usher {
    judge: Judge,
    bot: Worker,
}

impl Usher {
    pub(crate) fn new(world: &mut World) -> Self {
        let bot = std::mem::take(&mut world.resource_mut::<Brains>().bot);
        Self { judge: Judge::new(world), bot }
    }

    pub(crate) fn has_bot(&self) -> bool {
        !self.bot.0.is_empty()
    }

    pub(crate) fn faults(&self) -> &Faults {
        &self.judge.faults
    }

    /// Checks an action ahead of its step, and announces a refusal.
    fn precheck(
        &mut self,
        world: &mut World,
        who: &Candidate,
        action: &AnyAction,
        dice: Dice,
    ) -> Result<(), Refusal> {
        let (mut action, context) =
            (action.clone(), Context::new(Some(who.actor), Some(who.seat), dice, [0; 3]));
        self.judge.judge(&mut action, &context, world).map(drop).inspect_err(|reason| {
            let (actor, seat, reason) = (Some(who.id), Some(who.seat), reason.clone());
            world.write_message(Refused { actor, seat, action, reason });
        })
    }

    /// The first of the seat's waiting actions that is allowed, or else its bot's choice.
    pub(crate) fn next_input(
        &mut self,
        world: &mut World,
        who: &Candidate,
        dice: Dice,
        use_bot: bool,
    ) -> Option<Input> {
        while !(use_bot && world.resource::<Seats>().is_left_to_bot(who.seat)) {
            let action = world.resource_mut::<Seats>().take(who.seat)?;
            if self.precheck(world, who, &action, dice).is_ok() {
                return Some(who.input(Some(action)));
            }
        }
        self.ask_bot(world, who, dice)
    }

    pub(crate) fn ask_bot(
        &mut self,
        world: &mut World,
        who: &Candidate,
        dice: Dice,
    ) -> Option<Input> {
        let (mut chosen, mut refusal) = (None, None);
        for attempt in 0..ATTEMPTS {
            let asking = Asking { dice, seat: Some(who.seat), attempt, refused: refusal.as_ref() };
            let due = Due::new(who.id, who.actor);
            let Some(action) = self.bot.ask(due, asking, world).action else { break };
            refusal = self.precheck(world, who, &action, dice).err();
            if refusal.is_none() {
                chosen = Some(action);
                break;
            }
        }
        (chosen.is_some() || who.takes_turns())
            .then(|| Input { is_by_bot: true, ..who.input(chosen) })
    }

    /// Queues the bot's choice for each seat that it plays and that is due, without a step.
    pub(crate) fn queue_bot_actions(&mut self, world: &mut World, due: &[Candidate]) -> bool {
        let mut has_acted = false;
        for &Candidate { seat, id, actor, .. } in due {
            if world.resource::<Seats>().is_bot(seat)
                && let Some(action) = self
                    .bot
                    .ask(
                        Due::new(id, actor),
                        Asking { seat: Some(seat), ..Asking::first(world) },
                        world,
                    )
                    .action
            {
                world.resource_mut::<Seats>().submit(seat, action);
                has_acted = true;
            }
        }
        has_acted
    }
}

/// Refuses the actions that no step will ever take.
pub(crate) fn refuse_hopeless(world: &mut World, seated: &[Seat], is_over: bool) {
    let seats = world.resource_mut::<Seats>().into_inner();
    if is_over {
        seats.interventions.clear();
    }
    let overflow = std::mem::take(&mut seats.overflow).into_iter();
    let mut hopeless: Vec<_> =
        overflow.map(|(seat, action)| (seat, action, RefereeRefusal::Backlog)).collect();
    for (&seat, queue) in &mut seats.queues {
        let reason = match seated.contains(&seat) {
            _ if is_over => RefereeRefusal::GameOver,
            false => RefereeRefusal::EmptySeat(seat),
            true => continue,
        };
        hopeless.extend(queue.drain(..).map(|action| (seat, action, reason.clone())));
    }
    for (seat, action, reason) in hopeless {
        world.write_message(Refused {
            actor: None,
            seat: Some(seat),
            action,
            reason: reason.into(),
        });
    }
}
