//! The Process phase: runs as many steps as this frame is due.

use std::time::Duration;

use bevy::{ecs::system::SystemState, platform::time::Instant, prelude::*};
use troupe_flow::{clear_channels, publish_channels, run_step};
use troupe_modules::{Faults, KeepAwake, Modules};

use crate::{
    Clock, GameEvent, NewGame, NextGame, Outcome, Pace, Progress, Seat, Seats, Status, game,
    moment::{self, Actors, NoPlan, Source},
    script,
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
        let steps = world.resource::<Progress>().steps;
        // A listener may have paused the game in the last step.
        let &Pace { paused, owes_step, .. } = world.resource();
        if world.contains_resource::<Outcome>() {
            break Status::Over;
        } else if is_halted
            || (paused && !owes_step)
            || pace.stop_at.is_some_and(|last| steps >= last)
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
    moment::refuse_hopeless(world, &seated, status == Status::Over);
    publish_channels(world);
    world.resource_mut::<Status>().set_if_neq(status);
    let is_moving = is_real_time && status == Status::Running && !pace.held;
    let ahead = world.resource::<Time<Fixed>>().overstep_fraction();
    world.resource_mut::<Pace>().step_shown = if is_moving { ahead } else { 1.0 };
    if status == Status::Running || steps_run > 0 {
        world.write_message(KeepAwake);
    }
}

#[derive(Resource)]
pub(crate) struct Stepper(Option<SystemState<Actors<'static, 'static>>>);

impl FromWorld for Stepper {
    fn from_world(world: &mut World) -> Self {
        Self(Some(SystemState::new(world)))
    }
}

/// Lets the bot choose for a guest, with dice of its own. Says whether it has.
fn advise_guest(world: &mut World) -> bool {
    let Some(mut actors) = world.resource_mut::<Stepper>().0.take() else { return false };
    let due = actors.get_mut(world).map(|actors| actors.look_ahead(Clock::Turns).1);
    world.resource_mut::<Stepper>().0 = Some(actors);
    troupe_flow::sanction_writes(world);
    let (seed, step) = (world.resource::<NextGame>().seed, world.resource::<Progress>().steps);
    world.insert_resource(crate::Dice { seed, step });
    moment::queue_bot_actions(world, due.unwrap_or_default())
}

/// Runs one step if one can run, and says whether the bot had a turn in it.
pub(crate) fn step(world: &mut World, source: Source) -> Result<bool, NoPlan> {
    let mut actors = world.resource_mut::<Stepper>().0.take().ok_or(NoPlan::Human)?;
    let (clock, progress @ Progress { ticks, .. }) =
        (*world.resource::<Clock>(), *world.resource());
    let mut time = clock.time(ticks);
    // Checks and bots are asked ahead of the step, and must not see the frame's time either.
    let outside_time = std::mem::replace(&mut *world.resource_mut::<Time>(), time);
    let ahead = actors.get_mut(world).map(|actors| actors.look_ahead(clock)).unwrap_or_default();
    let stepped = moment::plan(world, ahead, source, clock, progress).map(|plan| {
        let (has_bot_turn, inputs) = (plan.has_bot_turn, script::note_inputs(world, &plan.inputs));
        let mark = world.resource::<Faults>().count();
        run_step(world, |world| {
            let mut due = std::mem::take(&mut world.resource_mut::<moment::Moment>().due);
            due.clear();
            actors
                .get_mut(world)
                .into_iter()
                .for_each(|mut actors| actors.advance(&plan, clock, &mut due));
            if plan.ticks > 0 {
                time.advance_to(clock.duration(ticks.saturating_add(plan.ticks)));
            }
            moment::begin(world, time, plan, due);
        });
        (has_bot_turn, inputs, mark)
    });
    *world.resource_mut::<Time>() = outside_time;
    world.resource_mut::<Stepper>().0 = Some(actors);
    let (has_bot_turn, inputs, mark) = stepped?;
    if world.resource::<Faults>().count() > mark {
        abandon_step(world, mark);
        return Err(NoPlan::Fault);
    }
    script::announce(world, GameEvent::Stepped(&inputs));
    Ok(has_bot_turn)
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
