//! Works out what the next step is: how much time passes, and who acts.

use bevy::{ecs::system::SystemParam, prelude::*};
use troupe_modules::Findings;

use crate::{
    Agenda, AnyAction, Clock, Frozen, Id, Progress, Seat, Seats, Turn, agenda,
    brain::HasBrain,
    think::Due,
    usher::{Source, Usher},
};

/// The actions of the running step, from the referee's preparation to [`apply_actions`](crate::resolve::apply_actions).
#[derive(Resource, Default)]
pub(crate) struct Moment {
    pub(crate) inputs: Vec<Input>,
    pub(crate) queued: Vec<(u64, Option<Id>, AnyAction)>,
    pub(crate) due: Vec<Due>,
}

pub(crate) struct Input {
    /// An intervention has none, and the default id.
    pub(crate) seat: Option<Seat>,
    pub(crate) id: Id,
    pub(crate) actor: Entity,
    /// `None` if a bot lets its turn pass.
    pub(crate) action: Option<AnyAction>,
    pub(crate) is_by_bot: bool,
}

/// A step that is ready to run.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) ticks: u64,
    pub(crate) inputs: Vec<Input>,
    brains_act: bool,
    is_settling: bool,
    pub(crate) has_bot_turn: bool,
}

/// Why no step was completed.
pub(crate) enum NoPlan {
    Human,
    BotDelay,
    Fault,
}

#[derive(SystemParam)]
pub(crate) struct Actors<'w, 's> {
    seats: Query<
        'w,
        's,
        (&'static Seat, &'static Id, Entity, Option<&'static mut Turn>),
        Without<Frozen>,
    >,
    others: Query<
        'w,
        's,
        (&'static Id, Entity, Option<&'static mut Turn>),
        (Or<(With<Turn>, With<HasBrain>)>, Without<Seat>, Without<Frozen>),
    >,
}

/// A seat that may act in the next step.
pub(crate) struct Candidate {
    pub(crate) seat: Seat,
    pub(crate) id: Id,
    pub(crate) actor: Entity,
    pub(crate) takes_turns: bool,
}

impl Actors<'_, '_> {
    /// The ticks until anybody is due, and the seats that can act then.
    pub(crate) fn look_ahead(&self, clock: Clock) -> (Option<u64>, Vec<Candidate>) {
        let turns = self
            .seats
            .iter()
            .map(|(.., turn)| turn)
            .chain(self.others.iter().map(|(.., turn)| turn));
        let wait = match clock {
            Clock::Turns => turns.flatten().fold(None, Turn::sooner),
            Clock::Fixed(_) => Some(1),
        };
        let is_due = |turn: &Turn| turn.wait().is_some_and(|own| Some(own) <= wait);
        let mut seats: Vec<_> = self
            .seats
            .iter()
            .filter(|(.., turn)| turn.is_none_or(is_due))
            .map(|(&seat, &id, actor, turn)| Candidate {
                seat,
                id,
                actor,
                takes_turns: turn.is_some(),
            })
            .collect();
        seats.sort_by_key(|candidate| (candidate.seat, candidate.id));
        (wait, seats)
    }

    /// Lets time pass, and lists the actors with no seat that are due.
    pub(crate) fn advance(&mut self, plan: &Plan, clock: Clock) -> Vec<(Id, Entity)> {
        let recover = |mut turn: Mut<Turn>| {
            if plan.ticks > 0 {
                turn.recover(plan.ticks);
            }
            turn.is_due()
        };
        self.seats.iter_mut().for_each(|(.., turn)| _ = turn.map(recover));
        let mut order = Vec::new();
        self.others.iter_mut().for_each(|(&id, actor, turn)| {
            if turn.map_or(clock != Clock::Turns, recover) && plan.brains_act {
                order.push((id, actor));
            }
        });
        // Each archetype is mostly in order already, which this sort makes use of.
        order.sort_by_key(|&(id, _)| id);
        order
    }
}

pub(crate) fn plan(
    world: &mut World,
    usher: &mut Usher,
    (wait, candidates): (Option<u64>, Vec<Candidate>),
    mut source: Source,
    clock: Clock,
    Progress { ticks: now, settled, .. }: Progress,
) -> Result<Plan, NoPlan> {
    if let Some(action) = source.intervention(world) {
        let input = Input {
            seat: None,
            id: Id::default(),
            actor: Entity::PLACEHOLDER,
            action,
            is_by_bot: true,
        };
        return Ok(Plan { inputs: vec![input], is_settling: settled, ..default() });
    }
    let is_fixed = clock != Clock::Turns;
    let mut dues =
        world.resource::<Agenda>().tickets().map(|ticket| ticket.due().saturating_sub(now));
    if !is_fixed
        && let Some(ticks) = dues.find(|&ticks| ticks > 0 || !settled)
        && wait.is_none_or(|wait| ticks <= wait)
    {
        return Ok(Plan { ticks, is_settling: ticks == 0, ..default() });
    }
    drop(dues);

    let is_live = matches!(source, Source::Seats { .. });
    let seats = world.resource::<Seats>();
    let wants_bots = is_live && candidates.iter().any(|candidate| seats.is_bot(candidate.seat));
    let uses_bots = wants_bots && usher.has_bot();
    if wants_bots && !uses_bots {
        world.resource::<Findings>().error(
            "the seats were handed to the bot, but the game has none",
            "Give it one with `app.add_bot`.",
        );
    }
    if uses_bots && !is_fixed && matches!(source, Source::Seats { bots_may_act: false }) {
        return Err(NoPlan::BotDelay);
    }
    let mut plan = Plan { has_bot_turn: uses_bots, ..default() };
    let (mut acting, mut undecided) = (false, false);
    for candidate in candidates {
        // Two entities of one seat take a step each, so that each action is checked as it comes.
        let is_first = plan.inputs.last().is_none_or(|last| last.seat != Some(candidate.seat));
        let input =
            is_first.then(|| source.next_input(world, usher, &candidate, uses_bots)).flatten();
        acting |= candidate.takes_turns && input.is_some();
        undecided |= candidate.takes_turns && input.is_none();
        let takes_all = is_fixed && !candidate.takes_turns && input.is_some();
        plan.inputs.extend(input);
        while takes_all && let Some(input) = source.further_input(world, &candidate) {
            plan.inputs.push(input);
        }
    }
    plan.brains_act = is_fixed || (wait.is_some() && !undecided);
    if plan.brains_act || acting {
        plan.ticks = wait.unwrap_or(0);
    } else if plan.inputs.is_empty() {
        return Err(NoPlan::Human);
    }
    Ok(plan)
}

impl Candidate {
    pub(crate) fn input(&self, action: Option<AnyAction>) -> Input {
        Input { seat: Some(self.seat), id: self.id, actor: self.actor, action, is_by_bot: false }
    }
}

/// Starts the planned step: moves the clock on, and lines up the actions.
pub(crate) fn begin(world: &mut World, clock: Clock, plan: Plan, due: Vec<(Id, Entity)>) {
    let mut progress = world.resource_mut::<Progress>();
    progress.steps += 1;
    progress.ticks = progress.ticks.saturating_add(plan.ticks);
    progress.settled = plan.is_settling;
    let Progress { steps, ticks, .. } = *progress;
    world.resource_mut::<crate::Dice>().step = steps;
    if plan.ticks > 0 {
        world.resource_mut::<Time>().advance_to(clock.duration(ticks));
    }
    let queued = agenda::take_due(world, ticks);
    let moment = world.resource_mut::<Moment>().into_inner();
    (moment.inputs, moment.queued) = (plan.inputs, queued);
    moment.due.clear();
    moment.due.extend(due.into_iter().map(|(id, actor)| Due::new(id, actor)));
}
