//! Asks the actors that are due what they want to do.

use std::sync::Arc;

use bevy::{
    ecs::{component::Mutable, query::FilteredAccessSet, system::RunSystemError},
    prelude::*,
    tasks::ComputeTaskPool,
};
use smallbox::{SmallBox, smallbox, space::S8};
use troupe_modules::{Faults, Findings, ModuleHandle, short_name};

use crate::{AnyAction, Dice, Id, Refusal, Stream, moment::Moment};

/// Handing work to another thread costs about as much as this many decisions.
const SMALLEST_BATCH: usize = 64;

/// How often a brain or a bot is asked in one turn, if it keeps being refused.
pub(crate) const ATTEMPTS: u8 = 3;

/// The first parameter of a brain or a bot: who is to decide, and what it remembers.
pub struct Think<'a, M = ()> {
    /// The actor.
    pub actor: Entity,
    /// Its stable id.
    pub id: Id,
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

#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub(crate) actor: Entity,
    pub(crate) id: Id,
    pub(crate) attempt: u8,
    pub(crate) refused: Option<&'a Refusal>,
}

impl<'a> Question<'a> {
    fn with<M>(self, memory: &'a M, world: &World) -> Think<'a, M> {
        Think {
            actor: self.actor,
            id: self.id,
            memory,
            refused: self.refused,
            attempt: self.attempt,
            dice: *world.resource(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Thought {
    pub(crate) action: Option<AnyAction>,
    pub(crate) remember: Option<SmallBox<dyn FnMut(&mut World, Entity) + Send + Sync, S8>>,
}

pub(crate) trait Thinker: Send + Sync {
    fn name(&self) -> DebugName;
    /// Initialises the system, and returns its access and whether it has `Commands`.
    fn initialize(&mut self, world: &mut World) -> (FilteredAccessSet, bool);
    /// `None` if the actor has no memory of this brain's type.
    fn think(
        &mut self,
        question: Question,
        world: &World,
    ) -> Option<Result<Thought, RunSystemError>>;
}

pub(crate) struct BrainSystem<S>(pub(crate) S);

impl<M, S> Thinker for BrainSystem<S>
where
    M: Component<Mutability = Mutable>,
    S: ReadOnlySystem<In = Think<'static, M>, Out = Decision<M>>,
{
    fn name(&self) -> DebugName {
        self.0.name()
    }

    fn initialize(&mut self, world: &mut World) -> (FilteredAccessSet, bool) {
        (self.0.initialize(world), self.0.has_deferred())
    }

    fn think(
        &mut self,
        question: Question,
        world: &World,
    ) -> Option<Result<Thought, RunSystemError>> {
        let think = question.with(world.get::<M>(question.actor)?, world);
        Some(self.0.run_readonly(think, world).map(|Decision { action, mut memory }| {
            let remember = move |world: &mut World, actor| {
                if let Some(mut old) = world.get_mut::<M>(actor) {
                    std::mem::swap(&mut *old, &mut memory);
                }
            };
            Thought { action, remember: Some(smallbox!(remember)) }
        }))
    }
}

pub(crate) struct BotSystem<S>(pub(crate) S);

impl<S: ReadOnlySystem<In = Think<'static>, Out = Option<AnyAction>>> Thinker for BotSystem<S> {
    fn name(&self) -> DebugName {
        self.0.name()
    }

    fn initialize(&mut self, world: &mut World) -> (FilteredAccessSet, bool) {
        (self.0.initialize(world), self.0.has_deferred())
    }

    fn think(
        &mut self,
        question: Question,
        world: &World,
    ) -> Option<Result<Thought, RunSystemError>> {
        let action = self.0.run_readonly(question.with(&(), world), world);
        Some(action.map(|action| Thought { action, remember: None }))
    }
}

/// On every entity that has some brain's memory.
#[derive(Component, Default)]
pub(crate) struct HasBrain;

#[derive(Clone)]
pub(crate) struct BrainSpec {
    pub(crate) name: &'static str,
    pub(crate) memory: bevy::ecs::component::ComponentId,
    pub(crate) module: Option<ModuleHandle>,
    pub(crate) make: Arc<dyn Fn() -> Box<dyn Thinker> + Send + Sync>,
}

/// One thread's own instances of every brain.
#[derive(Default)]
pub(crate) struct Worker(pub(crate) Vec<(Option<ModuleHandle>, Box<dyn Thinker>)>);

impl Worker {
    /// An actor with no running brain waits.
    pub(crate) fn think(&mut self, question: Question, world: &World) -> Thought {
        let mut running = self
            .0
            .iter_mut()
            .filter(|(module, _)| module.as_ref().is_none_or(ModuleHandle::is_running));
        let thought = running.find_map(|(module, brain)| {
            let error = match Faults::catch(|| brain.think(question, world)).transpose()? {
                Ok(Ok(thought)) => return Some(thought),
                Ok(Err(RunSystemError::Skipped(_))) => return Some(Thought::default()),
                Ok(Err(RunSystemError::Failed(error))) => error.to_string(),
                Err(panic) => panic,
            };
            world.resource::<Faults>().add(module.as_ref(), &brain.name(), &error);
            Some(Thought::default())
        });
        thought.unwrap_or_default()
    }
}

#[derive(Resource, Default)]
pub(crate) struct Brains {
    pub(crate) specs: Vec<BrainSpec>,
    pub(crate) workers: Vec<Worker>,
    pub(crate) bot: Worker,
}

impl Brains {
    /// Makes the instances, and returns each brain's spec with what it reads.
    pub(crate) fn wake(&mut self, world: &mut World) -> Vec<(BrainSpec, FilteredAccessSet)> {
        let initialize = |brain: &mut dyn Thinker, world: &mut World| {
            let (access, has_commands) = brain.initialize(world);
            if has_commands {
                world.resource::<Findings>().error(
                    format!("the brain or bot `{}` takes `Commands`", short_name(&brain.name())),
                    "It may only read. Return an action, and make changes in that action's rule.",
                );
            }
            access
        };
        for (_, bot) in &mut self.bot.0 {
            initialize(bot.as_mut(), world);
        }
        self.specs.sort_by_key(|spec| spec.name);
        let threads = ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num().max(1));
        self.workers.resize_with(threads, Worker::default);
        let wake = |spec: &BrainSpec| {
            let mut access = FilteredAccessSet::new();
            for worker in &mut self.workers {
                let mut brain = (spec.make)();
                access = initialize(brain.as_mut(), world);
                worker.0.push((spec.module.clone(), brain));
            }
            (spec.clone(), access)
        };
        self.specs.iter().map(wake).collect()
    }
}

/// An actor that is due, and what it has decided.
pub(crate) struct Due {
    pub(crate) id: Id,
    pub(crate) actor: Entity,
    pub(crate) thought: Thought,
}

pub(crate) fn ask_brains(world: &mut World) {
    if world.resource::<Moment>().due.is_empty() {
        return;
    }
    let mut due = std::mem::take(&mut world.resource_mut::<Moment>().due);
    let mut workers = std::mem::take(&mut world.resource_mut::<Brains>().workers);
    let shared: &World = world;
    let think = |worker: &mut Worker, batch: &mut [Due]| {
        for Due { id, actor, thought } in batch {
            let question = Question { actor: *actor, id: *id, attempt: 0, refused: None };
            *thought = worker.think(question, shared);
        }
    };
    let batch_size = due.len().div_ceil(workers.len().max(1)).max(SMALLEST_BATCH);
    let is_parallel = due.len() > batch_size;
    let batches = workers.iter_mut().zip(due.chunks_mut(batch_size));
    if is_parallel {
        ComputeTaskPool::get().scope(|scope| {
            batches.for_each(|(worker, batch)| scope.spawn(async move { think(worker, batch) }));
        });
    } else {
        batches.for_each(|(worker, batch)| think(worker, batch));
    }
    world.resource_mut::<Brains>().workers = workers;
    world.resource_mut::<Moment>().due = due;
}
