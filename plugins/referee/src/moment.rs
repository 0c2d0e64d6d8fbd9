//! Works out what the next step is: how much time passes, and who acts.

use bevy::{ecs::archetype::ArchetypeGeneration, prelude::*};
use smallvec::SmallVec;
use troupe_modules::Findings;

use crate::{
    AnyAction, Clock, Dice, Frozen, Id, Progress, Seat, Ticket, Turn, agenda,
    brain::HasBrain,
    shortcuts::Shortcuts,
    think::Due,
    usher::{Source, Usher},
};

/// The actions of the running step, from the referee's preparation to [`apply_actions`](crate::resolve::apply_actions).
#[derive(Resource, Default)]
pub(crate) struct Moment {
    pub(crate) inputs: Inputs,
    pub(crate) queued: Vec<(u64, Option<Id>, AnyAction)>,
    pub(crate) due: Vec<Due>,
    pub(crate) dice: Dice,
}

pub(crate) type Inputs = SmallVec<Input, 1>;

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
    pub(crate) inputs: Inputs,
    brains_act: bool,
    is_settling: bool,
    /// The tick at which the agenda next has something.
    agenda_due: Option<u64>,
    pub(crate) has_bot_turn: bool,
}

/// Why no step was completed.
pub(crate) enum NoPlan {
    Human,
    BotDelay,
    Fault,
}

pub(crate) struct Actors {
    seats: QueryState<
        (&'static Seat, &'static Id, Entity, Option<&'static mut Turn>),
        Without<Frozen>,
    >,
    others: QueryState<
        (&'static Id, Entity, Option<&'static mut Turn>),
        (Or<(With<Turn>, With<HasBrain>)>, Without<Seat>, Without<Frozen>),
    >,
    /// Those that the queries know of. To ask each query would be a hundredth of a small step.
    archetypes: ArchetypeGeneration,
    /// These two are kept for their memory.
    candidates: Vec<Candidate>,
    order: Vec<(Id, Entity)>,
}

/// A seat that may act in the next step.
pub(crate) struct Candidate {
    pub(crate) seat: Seat,
    pub(crate) id: Id,
    pub(crate) actor: Entity,
    turn: Option<Turn>,
}

impl Actors {
    pub(crate) fn new(world: &mut World) -> Self {
        let (seats, others) = (world.query_filtered(), world.query_filtered());
        Self {
            seats,
            others,
            archetypes: ArchetypeGeneration::initial(),
            candidates: Vec::new(),
            order: Vec::new(),
        }
    }

    /// The ticks until anybody is due, and the seats that can act then.
    pub(crate) fn look_ahead(
        &mut self,
        world: &World,
        clock: Clock,
    ) -> (Option<u64>, &[Candidate]) {
        if self.archetypes != world.archetypes().generation() {
            self.archetypes = world.archetypes().generation();
            self.seats.update_archetypes(world);
            self.others.update_archetypes(world);
        }
        let candidates = &mut self.candidates;
        candidates.clear();
        self.seats.iter_manual(world).for_each(|(&seat, &id, actor, turn)| {
            candidates.push(Candidate { seat, id, actor, turn: turn.copied() });
        });
        let wait = match clock {
            Clock::Turns => {
                let of_seats = candidates.iter().flat_map(|it| &it.turn).fold(None, Turn::sooner);
                self.others
                    .iter_manual(world)
                    .filter_map(|(.., turn)| turn)
                    .fold(of_seats, Turn::sooner)
            }
            Clock::Fixed(_) => Some(1),
        };
        let is_due = |turn: Turn| turn.wait().is_some_and(|own| Some(own) <= wait);
        candidates.retain(|candidate| candidate.turn.is_none_or(is_due));
        candidates.sort_unstable_by_key(|candidate| (candidate.seat, candidate.id));
        (wait, candidates)
    }

    /// Lets time pass, and lists the actors with no seat that are due.
    fn advance(&mut self, world: &mut World, plan: &Plan, clock: Clock) -> &[(Id, Entity)] {
        self.order.clear();
        if plan.ticks == 0 && !plan.brains_act {
            return &[];
        }
        let recover = |mut turn: Mut<Turn>| {
            if plan.ticks > 0 {
                turn.recover(plan.ticks);
            }
            turn.is_due()
        };
        self.seats.iter_mut(world).for_each(|(.., turn)| _ = turn.map(recover));
        self.others.iter_mut(world).for_each(|(&id, actor, turn)| {
            if turn.map_or(clock != Clock::Turns, recover) && plan.brains_act {
                self.order.push((id, actor));
            }
        });
        if !self.order.is_sorted_by_key(|&(id, _)| id) {
            radsort::sort_by_key(&mut self.order, |&(id, _)| id.0);
        }
        &self.order
    }
}

pub(crate) fn plan(
    world: &mut World,
    at: &Shortcuts,
    usher: &mut Usher,
    actors: &mut Actors,
    mut source: Source,
    clock: Clock,
    Progress { ticks: now, settled, .. }: Progress,
) -> Result<Plan, NoPlan> {
    let (seats, agenda) = (at.seats.read(world), at.agenda.read(world));
    let mut plan = Plan { agenda_due: agenda.tickets().next().map(Ticket::due), ..default() };
    if source.has_intervention(seats) {
        plan.inputs.push(Input {
            seat: None,
            id: Id::default(),
            actor: Entity::PLACEHOLDER,
            action: source.take_intervention(world),
            is_by_bot: true,
        });
        return Ok(Plan { is_settling: settled, ..plan });
    }
    let is_fixed = clock != Clock::Turns;
    let (wait, candidates) = actors.look_ahead(world, clock);
    let dues = || agenda.tickets().map(|ticket| ticket.due().saturating_sub(now));
    if !is_fixed
        && let Some(ticks) = dues().find(|&ticks| ticks > 0 || !settled)
        && wait.is_none_or(|wait| ticks <= wait)
    {
        return Ok(Plan { ticks, is_settling: ticks == 0, ..plan });
    }

    let is_live = matches!(source, Source::Seats { .. });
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
    plan.has_bot_turn = uses_bots;
    let is_all_by_bot = uses_bots && candidates.iter().all(|it| seats.is_left_to_bot(it.seat));
    let dice = *at.dice.read(world);
    let (mut acting, mut undecided) = (false, false);
    for candidate in candidates {
        // Two entities of one seat take a step each, so that each action is checked as it comes.
        let is_first = plan.inputs.last().is_none_or(|last| last.seat != Some(candidate.seat));
        let input = match source {
            _ if !is_first => None,
            _ if is_all_by_bot => usher.ask_bot(world, candidate, dice),
            Source::Seats { .. } => usher.next_input(world, candidate, dice, uses_bots),
            Source::Script(_) => source.further_input(world, candidate),
        };
        acting |= candidate.takes_turns() && input.is_some();
        undecided |= candidate.takes_turns() && input.is_none();
        let takes_all = is_fixed && !candidate.takes_turns() && input.is_some();
        input.into_iter().for_each(|input| plan.inputs.push(input));
        while takes_all && let Some(input) = source.further_input(world, candidate) {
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
    pub(crate) fn takes_turns(&self) -> bool {
        self.turn.is_some()
    }

    pub(crate) fn input(&self, action: Option<AnyAction>) -> Input {
        Input { seat: Some(self.seat), id: self.id, actor: self.actor, action, is_by_bot: false }
    }
}

/// Starts the planned step: moves the clock on, and lines up the actions.
pub(crate) fn begin(
    world: &mut World,
    at: &Shortcuts,
    actors: &mut Actors,
    clock: Clock,
    plan: Plan,
) {
    let due = actors.advance(world, &plan, clock);
    let mut progress = at.progress.write(world);
    progress.steps += 1;
    progress.ticks = progress.ticks.saturating_add(plan.ticks);
    progress.settled = plan.is_settling;
    let Progress { steps, ticks, .. } = *progress;
    let shared = at.dice.write(world).into_inner();
    let dice = Dice { step: steps, ..*shared };
    *shared = dice;
    if plan.ticks > 0 {
        at.time.write(world).advance_to(clock.duration(ticks));
    }
    if plan.agenda_due.is_some_and(|due| due <= ticks) {
        let queued = agenda::take_due(world, ticks);
        at.moment.write(world).queued = queued;
    }
    let moment = at.moment.write(world).into_inner();
    (moment.inputs, moment.dice) = (plan.inputs, dice);
    moment.due.clear();
    moment.due.extend(due.iter().map(|&(id, actor)| Due::new(id, actor)));
}
