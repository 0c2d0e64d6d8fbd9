//! Runs steps in a row. What they need of the world is found once, and not for each of them.

use bevy::prelude::*;
use troupe_flow::{StepRunner, clear_channels, sanction_writes};
use troupe_modules::Faults;

use crate::{
    Clock, Dice, GameEvent, NextGame, Progress,
    clerk::Clerk,
    moment::{self, Actors, NoPlan},
    script::{Listeners, announce},
    shortcuts::Shortcuts,
    usher::{Source, Usher},
};

/// What lasts from one stint to the next.
struct Crew {
    actors: Actors,
    usher: Usher,
    clerk: Clerk,
    at: Shortcuts,
}

/// The crew is lent out of it.
#[derive(Resource)]
struct Lodge(Option<Box<Crew>>);

pub(crate) fn install(world: &mut World) {
    let (actors, usher) = (Actors::new(world), Usher::new(world));
    let crew = Crew { actors, usher, clerk: default(), at: Shortcuts::from_world(world) };
    world.insert_resource(Lodge(Some(Box::new(crew))));
}

pub(crate) struct Stint<'a> {
    crew: &'a mut Crew,
    runner: StepRunner<'a>,
    listeners: Listeners,
    clock: Clock,
    /// The tick that `Time` has been set to.
    time_shown: Option<u64>,
    /// Once a step has failed, how many faults there were before it.
    failure: Option<usize>,
}

impl Stint<'_> {
    /// Lends one to `work`, unless one is running. After a step that fails it must run no other.
    pub(crate) fn scope<R>(
        world: &mut World,
        work: impl FnOnce(&mut World, &mut Stint) -> R,
    ) -> Option<R> {
        let mut crew = world.resource_mut::<Lodge>().0.take()?;
        let (listeners, clock) = (world.resource::<Listeners>().clone(), *world.resource());
        let outside_time = *world.resource::<Time>();
        let (result, failure) = StepRunner::scope(world, |world, runner| {
            let mut stint = Stint {
                crew: &mut crew,
                runner,
                listeners,
                clock,
                time_shown: None,
                failure: None,
            };
            (work(world, &mut stint), stint.failure)
        });
        *world.resource_mut::<Time>() = outside_time;
        world.resource_mut::<Lodge>().0 = Some(crew);
        failure.inspect(|&mark| abandon_step(world, mark));
        Some(result)
    }

    pub(crate) fn at(&self) -> &Shortcuts {
        &self.crew.at
    }

    pub(crate) fn is_over(&self, world: &World) -> bool {
        self.failure.is_none() && self.at().outcome.get(world).is_some()
    }

    /// Runs one step if one can run, and says whether the bot had a turn in it.
    pub(crate) fn step(&mut self, world: &mut World, source: Source) -> Result<bool, NoPlan> {
        let (Crew { actors, usher, clerk, at }, clock) = (&mut *self.crew, self.clock);
        let progress = *at.progress.read(world);
        // Checks and bots are asked ahead of the step, and must not see the frame's time either.
        if self.time_shown.replace(progress.ticks) != Some(progress.ticks) {
            *at.time.write(world) = clock.time(progress.ticks);
        }
        let plan = moment::plan(world, at, usher, actors, source, clock, progress)?;
        let (has_bot_turn, mark) = (plan.has_bot_turn, usher.faults().count());
        let inputs = (!self.listeners.is_empty()).then(|| clerk.note(world, &plan.inputs));
        self.runner.run(world, |world| moment::begin(world, at, actors, clock, plan));
        if usher.faults().count() > mark {
            self.failure = Some(mark);
            return Err(NoPlan::Fault);
        }
        inputs.inspect(|inputs| self.listeners.tell(world, GameEvent::Stepped(inputs)));
        Ok(has_bot_turn)
    }

    /// Lets the bot choose for a guest, with dice of its own. Says whether it has.
    pub(crate) fn advise_guest(&mut self, world: &mut World) -> bool {
        sanction_writes(world);
        let (seed, step) = (world.resource::<NextGame>().seed, world.resource::<Progress>().steps);
        world.insert_resource(Dice { seed, step });
        let (_, due) = self.crew.actors.look_ahead(world, Clock::Turns);
        self.crew.usher.queue_bot_actions(world, due)
    }
}

/// A step has failed halfway, and nothing has put the game back. Its state cannot be played on or
/// copied, until a restore or a restart replaces it.
#[derive(Resource)]
pub(crate) struct Spoiled;

fn abandon_step(world: &mut World, mark: usize) {
    let step = world.resource::<Progress>().steps;
    world.insert_resource(Spoiled);
    clear_channels(world);
    announce(world, GameEvent::Abandoned);
    let reason = if world.contains_resource::<Spoiled>() {
        format!(
            "Step {step} is half done and cannot be taken back, so the game has to be loaded or restarted."
        )
    } else {
        format!("The game has gone back to the end of step {}, and stopped.", step - 1)
    };
    world.resource::<Faults>().stop_game(mark, reason);
}
