//! The Process phase: runs as many steps as this frame is due.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use troupe_flow::publish_channels;
use troupe_modules::{Faults, KeepAwake, Modules};

use crate::{
    Clock, NewGame, NextGame, Outcome, Pace, Seat, Seats, Status, game,
    moment::NoPlan,
    stint::{Spoiled, Stint},
    usher::{self, Source},
};

/// How long a step took in real time, its brains and bots included.
#[derive(Message, Clone, Copy, Debug)]
pub struct StepTimed(pub Duration);

#[derive(Default)]
pub(crate) struct Pacer {
    last_bot_turn: Option<Duration>,
    /// The steps of this frame, without the interventions.
    timed: Vec<StepTimed>,
}

pub(crate) fn run_steps(world: &mut World, seats: &mut QueryState<&Seat>, mut pacer: Local<Pacer>) {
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
    let is_real_time = *world.resource::<Clock>() != Clock::Turns && !pace.flat_out;
    let status = Stint::scope(world, |world, stint| {
        let is_broken =
            world.contains_resource::<Spoiled>() || world.resource::<Faults>().have_stopped_game();
        let is_broken = is_broken || intervene(world, stint).is_err();
        let is_halted = is_broken || world.resource::<Modules>().is_game_paused();
        pacer.run(world, stint, &pace, is_real_time, is_halted)
    });
    let status = status.unwrap_or(Status::Stopped);

    let seated: Vec<_> = seats.iter(world).copied().collect();
    usher::refuse_hopeless(world, &seated, status == Status::Over);
    publish_channels(world);
    world.resource_mut::<Status>().set_if_neq(status);
    let is_moving = is_real_time && status == Status::Running && !pace.held;
    let ahead = world.resource::<Time<Fixed>>().overstep_fraction();
    world.resource_mut::<Pace>().step_shown = if is_moving { ahead } else { 1.0 };
    if status == Status::Running || !pacer.timed.is_empty() {
        world.write_message(KeepAwake);
        world.write_message_batch(pacer.timed.drain(..));
    }
}

fn intervene(world: &mut World, stint: &mut Stint) -> Result<(), NoPlan> {
    while let seats = world.resource::<Seats>()
        && !seats.interventions.is_empty()
        && !seats.is_guest()
        && !world.contains_resource::<Outcome>()
    {
        world.write_message(KeepAwake);
        stint.step(world, Source::Seats { bots_may_act: false })?;
    }
    Ok(())
}

impl Pacer {
    fn run(
        &mut self,
        world: &mut World,
        stint: &mut Stint,
        pace: &Pace,
        is_real_time: bool,
        is_halted: bool,
    ) -> Status {
        let allowed = match pace.steps_per_frame {
            _ if pace.held && !pace.flat_out => 0,
            most if is_real_time => most.min(pace.fixed_ticks),
            most => most,
        };
        let seats = world.resource::<Seats>();
        let (is_held, is_guest) = (seats.is_held(), seats.is_guest());
        let real_now = world.resource::<Time<Real>>().elapsed();
        let (began, mut spent) = (Instant::now(), Duration::ZERO);
        loop {
            // A listener may have paused the game in the last step.
            let &Pace { paused, owes_step, .. } = stint.at().pace.read(world);
            if stint.is_over(world) {
                return Status::Over;
            } else if is_halted
                || (paused && !owes_step)
                || pace.stop_at.is_some_and(|last| stint.at().progress.read(world).steps >= last)
            {
                return Status::Stopped;
            } else if is_held {
                return Status::Waiting;
            }
            let is_over_budget = !is_real_time && !self.timed.is_empty() && spent >= pace.budget;
            if (self.timed.len() >= allowed as usize || is_over_budget) && !owes_step {
                return Status::Running;
            }
            let bots_may_act = pace.flat_out
                || owes_step
                || self.last_bot_turn.is_none_or(|last| real_now - last >= pace.bot_delay);
            if is_guest {
                if bots_may_act && stint.advise_guest(world) {
                    self.last_bot_turn = Some(real_now);
                }
                return if bots_may_act { Status::Waiting } else { Status::Running };
            }
            match stint.step(world, Source::Seats { bots_may_act }) {
                Ok(true) => self.last_bot_turn = Some(real_now),
                Ok(false) => {}
                Err(NoPlan::Human) => return Status::Waiting,
                Err(NoPlan::Fault) => return Status::Stopped,
                Err(NoPlan::BotDelay) => return Status::Running,
            }
            if owes_step {
                world.resource_mut::<Pace>().owes_step = false;
            }
            let before = std::mem::replace(&mut spent, began.elapsed());
            self.timed.push(StepTimed(spent - before));
        }
    }
}
