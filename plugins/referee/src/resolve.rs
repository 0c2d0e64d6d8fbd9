//! The one path that every action takes.

use std::any::TypeId;

use bevy::{
    ecs::{
        component::ComponentId,
        system::{RunSystemError, SystemAccess},
    },
    prelude::*,
};
use troupe_flow::{Delegate, FlowGraph};
use troupe_modules::{Faults, Findings, ModuleHandle};

use crate::{
    AnyAction, Applied, Dice, Endless, Frozen, Id, Ids, Progress, RefereeRefusal, Refusal, Refused,
    Seat, Turn, Verdict,
    act::Context,
    brain::{ATTEMPTS, Brains, ask_brains},
    judge::Judge,
    moment::{Input, Moment},
    prefetch::{HANDFUL, prefetch},
    rulebook::{Apply, Rulebook},
    shortcuts::Shortcuts,
    think::{Asking, Due},
};

/// How many consequences can follow one from another.
const DEEPEST_CHAIN: usize = 100;
/// How many consequences one action can have in all.
const LARGEST_CHAIN: u64 = 1_000_000;

/// Where the referee waits for the first step. After that, its system keeps it.
#[derive(Resource)]
struct Office(Referee);

pub(crate) struct Referee {
    judge: Judge,
    at: Shortcuts,
    frozen: ComponentId,
    /// Those of the running step.
    dice: Dice,
    audit: Option<fn(&mut World, Option<Verdict>)>,
    applies: Vec<(&'static str, Option<ModuleHandle>, Box<dyn Apply>)>,
}

/// Initialises the rules and brains, and tells the flow checks what they touch.
pub(crate) fn take_office(world: &mut World) {
    fn type_of<M>(system: impl IntoSystem<(), (), M>) -> TypeId {
        IntoSystem::into_system(system).system_type()
    }
    let declare = |world: &mut World, name, module, host, access| {
        FlowGraph::add_delegate(world, Delegate { name, module, host, access });
    };
    let judge = Judge::new(world);
    let mut own = judge.access.clone();
    own.add_resource_write(world.register_component::<Progress>());
    own.add_resource_write(world.register_component::<Dice>());
    own.add_resource_write(world.register_component::<Endless>());
    own.add_resource_write(world.register_component::<Messages<Applied>>());
    own.add_resource_write(world.register_component::<Messages<Refused>>());
    own.add(world.query::<(&mut Turn, &mut Id)>().component_access().clone());

    for (spec, access) in world.resource_scope(|world, mut brains: Mut<Brains>| brains.wake(world))
    {
        let mut memory = bevy::ecs::query::FilteredAccess::matches_everything();
        memory.add_write(spec.memory);
        own.add(memory);
        declare(world, format!("brain {}", spec.name), spec.module, type_of(ask_brains), access);
    }

    let rules = world.resource_mut::<Rulebook>().into_inner().rules.iter_mut();
    let rules = rules.filter_map(|rule| Some((rule.name, rule.module.clone(), rule.apply.take()?)));
    let mut applies = Vec::new();
    let mut accesses: Vec<(_, _, SystemAccess)> = Vec::new();
    for (name, module, mut apply) in rules.collect::<Vec<_>>() {
        accesses.push((name, module.clone(), apply.initialize(world)));
        applies.push((name, module, apply));
    }
    accesses.sort_by_key(|&(name, ..)| name);
    for (name, module, access) in
        accesses.into_iter().filter(|&(name, ..)| name != crate::Edit::RULE)
    {
        declare(world, format!("rule {name}"), module, type_of(apply_actions), access);
    }
    declare(
        world,
        "the referee".to_owned(),
        None,
        type_of(apply_actions),
        SystemAccess::Shared(own),
    );
    let at = Shortcuts::from_world(world);
    let frozen = world.register_component::<Frozen>();
    let referee = Referee { judge, at, frozen, dice: default(), audit: None, applies };
    world.insert_resource(Office(referee));
    crate::stint::install(world);
}

pub(crate) fn apply_actions(world: &mut World, mut referee: Local<Option<Referee>>) {
    if referee.is_none() {
        *referee = world.remove_resource::<Office>().map(|office| office.0);
    }
    referee.iter_mut().for_each(|referee| referee.play(world));
}

/// Who does an action.
#[derive(Clone, Copy)]
enum Doer {
    Nobody,
    One(Entity, Option<Id>, Option<Seat>),
    Gone,
}

impl Doer {
    fn find(world: &World, actor: Option<Entity>) -> Self {
        match actor.map(|actor| world.get_entity(actor)) {
            None => Self::Nobody,
            Some(Ok(actor)) => Self::One(actor.id(), actor.get().copied(), actor.get().copied()),
            Some(Err(_)) => Self::Gone,
        }
    }

    fn context(self, dice: Dice, key: [u64; 3]) -> Context {
        match self {
            Self::One(entity, _, seat) => Context::new(Some(entity), seat, dice, key),
            Self::Nobody | Self::Gone => Context::new(None, None, dice, key),
        }
    }
}

impl Referee {
    fn play(&mut self, world: &mut World) {
        let Moment { inputs, queued, mut due, dice } =
            std::mem::take(&mut *self.at.moment.write(world));
        let mark = self.judge.faults.count();
        // After a fault the step will be thrown away, and more of it could only fail the same way.
        let is_over = |referee: &Self, world: &World| {
            referee.at.outcome.get(world).is_some() || referee.judge.faults.count() > mark
        };
        (self.dice, self.audit) = (dice, self.at.audit.read(world).0);
        self.audit.inspect(|audit| audit(world, None));
        // Seats go first: theirs were checked against the state as it is now.
        for (number, input) in (1..).zip(inputs) {
            if !is_over(self, world) {
                self.play_seat(world, number, input);
            }
        }
        for (serial, actor, action) in queued {
            if !is_over(self, world) {
                // A refusal has been announced, and nobody is there to try again.
                let entity = |id| world.resource::<Ids>().entity(id).unwrap_or(Entity::PLACEHOLDER);
                let actor = Doer::find(world, actor.map(entity));
                let _ = self.resolve(world, actor, None, action, [0, serial]);
            }
        }
        for handful in due.chunks_mut(HANDFUL) {
            prefetch(world, handful);
            for due in handful {
                if !is_over(self, world) {
                    self.play_brain(world, due);
                }
            }
        }
        if due.capacity() > 0 {
            // The next step uses its memory again.
            due.clear();
            self.at.moment.write(world).due = due;
        }
    }

    fn play_seat(
        &mut self,
        world: &mut World,
        number: u64,
        Input { seat, id, actor, action, .. }: Input,
    ) {
        let Some(action) = action else {
            return spend(world, actor, Turn::COST);
        };
        let doer = match seat {
            None => Doer::Nobody,
            Some(_) if world.entities().contains_spawned(actor) => Doer::One(actor, Some(id), seat),
            Some(_) => Doer::Gone,
        };
        if let (Ok(cost), Some(_)) = (self.resolve(world, doer, seat, action, [id.0, number]), seat)
        {
            spend(world, actor, cost);
        }
    }

    fn play_brain(&mut self, world: &mut World, due: &mut Due) {
        let (id, actor) = (due.id, due.actor);
        if !world.get_entity(actor).is_ok_and(|actor| !actor.contains_id(self.frozen)) {
            return;
        }
        for attempt in 1..=ATTEMPTS {
            let doer = Doer::One(actor, Some(id), None);
            let resolved = match due.action.take() {
                Some(action) => self.resolve(world, doer, None, action, [id.0, 0]),
                None => Ok(Turn::COST),
            };
            match resolved {
                Ok(cost) => {
                    let Ok(mut actor) = world.get_entity_mut(actor) else { return };
                    due.remember.iter_mut().for_each(|remember| remember(&mut actor));
                    // A brain that found a free action could otherwise stop time for everybody.
                    return actor
                        .get_mut::<Turn>()
                        .into_iter()
                        .for_each(|mut turn| turn.spend(cost.max(1)));
                }
                Err(refusal) if attempt < ATTEMPTS => {
                    let asking =
                        Asking { dice: self.dice, attempt, refused: Some(&refusal), seat: None };
                    let mut worker = std::mem::take(&mut world.resource_mut::<Brains>().workers[0]);
                    *due = worker.ask(Due::new(id, actor), asking, world);
                    world.resource_mut::<Brains>().workers[0] = worker;
                }
                Err(_) => {}
            }
        }
        spend(world, actor, Turn::COST);
    }

    /// Applies an action and then its consequences, depth first, and returns its cost.
    fn resolve(
        &mut self,
        world: &mut World,
        doer: Doer,
        seat: Option<Seat>,
        action: AnyAction,
        [who, which]: [u64; 2],
    ) -> Result<u32, Refusal> {
        let context = doer.context(self.dice, [who, which, 1]);
        let rule = self.apply(world, &context, doer, seat, action, 0)?;
        if context.consequences.borrow().is_empty() {
            return Ok(context.cost.get());
        }

        let mut trail = Vec::new();
        let mut pending = Vec::new();
        let (cost, mut last) = (context.cost.get(), Some((rule, context)));
        for count in 2.. {
            if let Some((rule, context)) = last.take() {
                let consequences = context.consequences.into_inner();
                if !consequences.is_empty() {
                    trail.push(rule);
                    pending.extend(consequences.into_iter().rev().map(|next| (trail.len(), next)));
                }
            }
            let Some((depth, (actor, action))) = pending.pop() else { break };
            trail.truncate(depth);
            if depth > DEEPEST_CHAIN || count > LARGEST_CHAIN {
                report_runaway(world, &trail);
                break;
            }
            let doer = Doer::find(world, actor);
            let context = doer.context(self.dice, [who, which, count]);
            last = self
                .apply(world, &context, doer, None, action, depth)
                .ok()
                .map(|rule| (rule, context));
        }
        Ok(cost)
    }

    /// Checks and applies one action, and returns the name of its rule.
    fn apply(
        &mut self,
        world: &mut World,
        context: &Context,
        doer: Doer,
        seat: Option<Seat>,
        mut action: AnyAction,
        depth: usize,
    ) -> Result<&'static str, Refusal> {
        let (actor, verdict) = match doer {
            Doer::Nobody => (None, self.judge.judge(&mut action, context, world)),
            Doer::One(_, id, _) => (id, self.judge.judge(&mut action, context, world)),
            Doer::Gone => (None, Err(RefereeRefusal::NoActor.into())),
        };
        let (rule, module, apply) = match verdict {
            Ok(index) => &mut self.applies[index],
            Err(reason) => {
                world.write_message(Refused {
                    actor,
                    seat,
                    action: action.clone(),
                    reason: reason.clone(),
                });
                if let Some(audit) = self.audit {
                    audit(
                        world,
                        Some(Verdict {
                            actor,
                            seat,
                            action: &action,
                            depth,
                            outcome: Err(&reason),
                        }),
                    );
                }
                return Err(reason);
            }
        };
        let error = match Faults::catch(|| apply.run(&action, context, world)) {
            Ok(Ok(())) => context
                .redirect
                .take()
                .map(|_| "it calls `Act::instead`, which only a check can".to_owned()),
            Ok(Err(RunSystemError::Skipped(error))) => Some(error.to_string()),
            Ok(Err(RunSystemError::Failed(error))) => Some(error.to_string()),
            Err(panic) => Some(panic),
        };
        if let Some(error) = error {
            apply.drop_commands();
            context.consequences.take();
            self.judge.faults.add(module.as_ref(), &apply.name(), &error);
        }
        let progress = self.at.progress.write(world).into_inner();
        progress.actions += 1;
        progress.inputs += u64::from(seat.is_some());
        let audit = self.audit.map(|audit| (audit, action.clone()));
        self.at.applied.write(world).write(Applied { actor, seat, rule, action, depth });
        if let Some((audit, action)) = audit {
            audit(world, Some(Verdict { actor, seat, action: &action, depth, outcome: Ok(rule) }));
        }
        Ok(rule)
    }
}

fn spend(world: &mut World, actor: Entity, cost: u32) {
    if let Some(mut turn) = world.get_mut::<Turn>(actor) {
        turn.spend(cost);
    }
}

fn report_runaway(world: &World, trail: &[&str]) {
    let shown = trail.iter().take(12).copied().collect::<Vec<_>>().join(" -> ");
    world.resource::<Findings>().error(
        format!("a chain of consequences ran away and was cut: {shown} -> ..."),
        format!(
            "Let one of these checks refuse, or spread the chain over steps with `Later`. A chain \
             can be {DEEPEST_CHAIN} deep and hold {LARGEST_CHAIN} actions."
        ),
    );
}
