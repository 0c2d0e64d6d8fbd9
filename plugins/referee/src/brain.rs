//! Asks the actors that are due what they want to do.

use std::sync::{Arc, Mutex};

use bevy::{
    ecs::{
        component::Mutable,
        system::{RunSystemError, SystemAccess},
    },
    prelude::*,
    tasks::ComputeTaskPool,
};
use troupe_flow::Step;
use troupe_modules::{Faults, Findings, ModuleHandle, short_name};

use crate::{
    AnyAction, Crowd, Decision, RefereeSystems, Think,
    moment::Moment,
    prefetch::{self, HANDFUL},
    think::{Asking, Due},
};

/// How often a brain or a bot is asked in one turn, if it keeps being refused.
pub(crate) const ATTEMPTS: u8 = 3;
/// The fewest actors in a batch. Waking a thread costs about as much as their decisions.
const SMALLEST_BATCH: usize = 64;
/// A batch is at most this part of a thread's share of the actors that are left.
const PARTS: usize = 4;

type Answer = Result<(), RunSystemError>;

pub(crate) trait Thinker: Send + Sync {
    fn name(&self) -> DebugName;
    /// Initialises the system, and returns its access and whether it has `Commands`.
    fn initialize(&mut self, world: &mut World) -> (SystemAccess, bool);
    fn think(&mut self, due: &mut [Due], asking: Asking, world: &World) -> Answer;
}

/// A system, with the way to put questions to its kind.
struct Asked<S>(S, fn(&mut S, &mut [Due], Asking, &World) -> Answer);

impl<S: System> Thinker for Asked<S> {
    fn name(&self) -> DebugName {
        self.0.name()
    }

    fn initialize(&mut self, world: &mut World) -> (SystemAccess, bool) {
        (self.0.initialize(world), self.0.has_deferred())
    }

    fn think(&mut self, due: &mut [Due], asking: Asking, world: &World) -> Answer {
        (self.1)(&mut self.0, due, asking, world)
    }
}

pub(crate) fn single<M: Component<Mutability = Mutable>>(
    system: impl ReadOnlySystem<In = Think<'static, M>, Out = Decision<M>>,
) -> Box<dyn Thinker> {
    Box::new(Asked(system, |system, due, asking, world| {
        Crowd { due, asking, world, memory: default() }
            .try_decide(|think| system.run_readonly(think, world))
    }))
}

pub(crate) fn crowd<M: 'static>(
    system: impl ReadOnlySystem<In = Crowd<'static, M>, Out = ()>,
) -> Box<dyn Thinker> {
    Box::new(Asked(system, |system, due, asking, world| {
        system.run_readonly(Crowd { due, asking, world, memory: default() }, world)
    }))
}

pub(crate) fn bot(
    system: impl ReadOnlySystem<In = Think<'static>, Out = Option<AnyAction>>,
) -> Box<dyn Thinker> {
    Box::new(Asked(system, |system, due, asking, world| {
        for due in due {
            due.action = system.run_readonly(asking.about(due, &()), world)?;
        }
        Ok(())
    }))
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
    pub(crate) fn think(&mut self, due: &mut [Due], asking: Asking, world: &World) {
        for (module, brain) in &mut self.0 {
            if module.as_ref().is_some_and(|module| !module.is_running()) {
                continue;
            }
            let error = match Faults::catch(|| brain.think(due, asking, world)) {
                Ok(Ok(()) | Err(RunSystemError::Skipped(_))) => continue,
                Ok(Err(RunSystemError::Failed(error))) => error.to_string(),
                Err(panic) => panic,
            };
            world.resource::<Faults>().add(module.as_ref(), &brain.name(), &error);
        }
    }

    #[inline]
    pub(crate) fn ask(&mut self, mut due: Due, asking: Asking, world: &World) -> Due {
        self.think(std::slice::from_mut(&mut due), asking, world);
        due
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
    pub(crate) fn wake(&mut self, world: &mut World) -> Vec<(BrainSpec, SystemAccess)> {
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
            let mut access = SystemAccess::None;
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

/// Comes with the first brain, so that the steps of a game with none do not pay for it.
pub(crate) struct Asker;

impl Plugin for Asker {
    fn build(&self, app: &mut App) {
        app.add_systems(Step, ask_brains.in_set(RefereeSystems::Decide));
    }
}

pub(crate) fn ask_brains(world: &mut World) {
    if world.resource::<Moment>().due.is_empty() {
        return;
    }
    let mut due = std::mem::take(&mut world.resource_mut::<Moment>().due);
    let mut workers = std::mem::take(&mut world.resource_mut::<Brains>().workers);
    prefetch::survey(world, &due);
    let (shared, asking) = (&*world, Asking::first(world));
    let (count, shares) = (due.len().div_ceil(SMALLEST_BATCH), PARTS * workers.len().max(1));
    // Threads take batches as they come free, since some minds cost far more than others. The
    // batches shrink, so that all threads finish together.
    let rest = Mutex::new(&mut due[..]);
    let next = || {
        let mut rest = rest.lock().ok()?;
        let size =
            (rest.len() / shares).max(SMALLEST_BATCH).next_multiple_of(HANDFUL).min(rest.len());
        rest.split_off_mut(..size).filter(|batch| !batch.is_empty())
    };
    let work = &|worker: &mut Worker| {
        while let Some(batch) = next() {
            worker.think(batch, asking, shared);
        }
    };
    match &mut workers[..] {
        [own, others @ ..] if count > 1 && !others.is_empty() => {
            ComputeTaskPool::get().scope(|scope| {
                for worker in others.iter_mut().take(count - 1) {
                    scope.spawn(async move { work(worker) });
                }
                work(own);
            });
        }
        workers => workers.iter_mut().take(1).for_each(work),
    }
    world.resource_mut::<Brains>().workers = workers;
    world.resource_mut::<Moment>().due = due;
}
