//! The Process phase: runs as many steps as this frame is due.

use std::{sync::Arc, time::Duration};

use bevy::{ecs::system::SystemState, platform::time::Instant, prelude::*};
use troupe_flow::{clear_channels, publish_channels, run_step};
use troupe_modules::{Faults, KeepAwake, Modules};

use crate::{
    Clock, GameEvent, NewGame, NextGame, Outcome, Pace, Progress, Seat, SeatInput, Seats, Status,
    game,
    moment::{self, Actors, NoPlan},
    script,
    usher::{self, Source, Usher},
};

/// How long a step took in real time, its brains and bots included.
#[derive(Message, Clone, Copy, Debug)]
pub struct StepTimed(pub Duration);

pub(crate) fn run_steps(
    world: &mut World,
    seats: &mut QueryState<&Seat>,
    mut last_bot_turn: Local<Option<Duration>>,
) {
    if !world.resource::<Messages<NewGame>>().is_empty() {
        world.resource_mut::<Messages<NewGame>>().clear();
        world.resource_mut::<NextGame>().start_another();
    }
    if world.resource::<Seats>().is_guest() {
        world.resource_mut::<NextGame>().requested = false;
    } else if world.resource::<NextGame>().requested {
        game::start_again(world);
    }
    let pace = world.resource::<Pace>().clone();
    let mut settings = world.resource_mut::<Pace>();
    (settings.held, settings.fixed_ticks) = (false, 0);
    if pace.scripted {
        world.resource_mut::<Seats>().clear();
        return publish_channels(world);
    }
    let clock = *world.resource::<Clock>();
    let is_real_time = clock != Clock::Turns && !pace.flat_out;
    let allowed = match pace.steps_per_frame {
        _ if pace.held && !pace.flat_out => 0,
        most if is_real_time => most.min(pace.fixed_ticks),
        most => most,
    };
    let real_now = world.resource::<Time<Real>>().elapsed();
    let frame_began = Instant::now();
    let mut step_began = frame_began;

    let is_broken =
        world.contains_resource::<Spoiled>() || world.resource::<Faults>().have_stopped_game();
    let is_halted = is_broken || world.resource::<Modules>().is_game_paused();

    let (is_held, is_guest) =
        (world.resource::<Seats>().is_held(), world.resource::<Seats>().is_guest());
    let mut may_intervene = !is_broken && !is_guest && !world.contains_resource::<Outcome>();
    while may_intervene && !world.resource::<Seats>().interventions.is_empty() {
        let stepped = step(world, Source::Seats { bots_may_act: false });
        may_intervene = stepped.is_ok() && !world.contains_resource::<Outcome>();
        world.write_message(KeepAwake);
    }
    let mut steps_run = 0;
    let status = loop {
        // A listener may have paused the game in the last step.
        let &Pace { paused, owes_step, .. } = world.resource();
        if world.contains_resource::<Outcome>() {
            break Status::Over;
        } else if is_halted
            || (paused && !owes_step)
            || pace.stop_at.is_some_and(|last| world.resource::<Progress>().steps >= last)
        {
            break Status::Stopped;
        } else if is_held {
            break Status::Waiting;
        }
        let is_over_budget =
            !is_real_time && steps_run > 0 && step_began - frame_began >= pace.budget;
        if (steps_run >= allowed || is_over_budget) && !owes_step {
            break Status::Running;
        }
        let bots_may_act = pace.flat_out
            || owes_step
            || last_bot_turn.is_none_or(|last| real_now - last >= pace.bot_delay);
        if is_guest {
            if bots_may_act && advise_guest(world) {
                *last_bot_turn = Some(real_now);
            }
            break if bots_may_act { Status::Waiting } else { Status::Running };
        }
        match step(world, Source::Seats { bots_may_act }) {
            Ok(has_bot_turn) => {
                *last_bot_turn = has_bot_turn.then_some(real_now).or(*last_bot_turn)
            }
            Err(NoPlan::Human) => break Status::Waiting,
            Err(NoPlan::Fault) => break Status::Stopped,
            Err(NoPlan::BotDelay) => break Status::Running,
        }
        steps_run += 1;
        if owes_step {
            world.resource_mut::<Pace>().owes_step = false;
        }
        let now = Instant::now();
        world.write_message(StepTimed(now - std::mem::replace(&mut step_began, now)));
    };

    let seated: Vec<_> = seats.iter(world).copied().collect();
    usher::refuse_hopeless(world, &seated, status == Status::Over);
    publish_channels(world);
    world.resource_mut::<Status>().set_if_neq(status);
    let is_moving = is_real_time && status == Status::Running && !pace.held;
    let ahead = world.resource::<Time<Fixed>>().overstep_fraction();
    world.resource_mut::<Pace>().step_shown = if is_moving { ahead } else { 1.0 };
    if status == Status::Running || steps_run > 0 {
        world.write_message(KeepAwake);
    }
}

/// All that a step needs besides the game, in one place, since each resource takes time to find.
pub(crate) struct Stepper {
    actors: SystemState<Actors<'static, 'static>>,
    usher: Usher,
}

#[derive(Resource)]
struct Lodge(Option<Box<Stepper>>);

impl Stepper {
    pub(crate) fn install(world: &mut World) {
        let stepper = Self { actors: SystemState::new(world), usher: Usher::new(world) };
        world.insert_resource(Lodge(Some(Box::new(stepper))));
    }

    fn lend<R>(world: &mut World, work: impl FnOnce(&mut World, &mut Self) -> R) -> Option<R> {
        let mut stepper = world.resource_mut::<Lodge>().0.take()?;
        let result = work(world, &mut stepper);
        world.resource_mut::<Lodge>().0 = Some(stepper);
        Some(result)
    }
}

/// Lets the bot choose for a guest, with dice of its own. Says whether it has.
fn advise_guest(world: &mut World) -> bool {
    troupe_flow::sanction_writes(world);
    let (seed, step) = (world.resource::<NextGame>().seed, world.resource::<Progress>().steps);
    world.insert_resource(crate::Dice { seed, step });
    let advise = |world: &mut World, Stepper { actors, usher }: &mut Stepper| {
        let due = actors.get_mut(world).map(|actors| actors.look_ahead(Clock::Turns).1);
        usher.queue_bot_actions(world, due.unwrap_or_default())
    };
    Stepper::lend(world, advise).unwrap_or(false)
}

/// Runs one step if one can run, and says whether the bot had a turn in it.
pub(crate) fn step(world: &mut World, source: Source) -> Result<bool, NoPlan> {
    let stepped = Stepper::lend(world, |world, stepper| stepper.step(world, source));
    let Stepped { has_bot_turn, inputs, failure } = stepped.unwrap_or(Err(NoPlan::Human))?;
    if let Some(mark) = failure {
        abandon_step(world, mark);
        return Err(NoPlan::Fault);
    }
    script::announce(world, GameEvent::Stepped(&inputs));
    Ok(has_bot_turn)
}

struct Stepped {
    has_bot_turn: bool,
    inputs: Arc<[SeatInput]>,
    /// If it has failed, how many faults there were before it.
    failure: Option<usize>,
}

impl Stepper {
    fn step(&mut self, world: &mut World, source: Source) -> Result<Stepped, NoPlan> {
        let Self { actors, usher } = self;
        let (clock, progress) = (*world.resource::<Clock>(), *world.resource::<Progress>());
        // Checks and bots are asked ahead of the step, and must not see the frame's time either.
        let outside_time =
            std::mem::replace(&mut *world.resource_mut::<Time>(), clock.time(progress.ticks));
        let ahead = actors.get_mut(world).map(|actors| actors.look_ahead(clock));
        let plan = moment::plan(world, usher, ahead.unwrap_or_default(), source, clock, progress);
        let stepped = plan.map(|plan| {
            let (has_bot_turn, mark) = (plan.has_bot_turn, usher.faults().count());
            let inputs = script::note_inputs(world, &plan.inputs);
            run_step(world, |world| {
                let due = actors.get_mut(world).map(|mut actors| actors.advance(&plan, clock));
                moment::begin(world, clock, plan, due.unwrap_or_default());
            });
            Stepped {
                has_bot_turn,
                inputs,
                failure: (usher.faults().count() > mark).then_some(mark),
            }
        });
        *world.resource_mut::<Time>() = outside_time;
        stepped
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
    script::announce(world, GameEvent::Abandoned);
    let reason = if world.contains_resource::<Spoiled>() {
        format!(
            "Step {step} is half done and cannot be taken back, so the game has to be loaded or restarted."
        )
    } else {
        format!("The game has gone back to the end of step {}, and stopped.", step - 1)
    };
    world.resource::<Faults>().stop_game(mark, reason);
}
