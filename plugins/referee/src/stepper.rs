//! The Process phase: runs as many steps as this frame is due.

use std::time::Duration;

use bevy::{ecs::system::SystemState, platform::time::Instant, prelude::*};
use troupe_flow::{publish_channels, run_step};
use troupe_modules::KeepAwake;

use crate::{
    Clock, NextGame, Outcome, Pace, Progress, Seat, Status, game,
    moment::{self, Actors, NoPlan},
};

/// How long a step took in real time, its brains and bots included.
#[derive(Message, Clone, Copy, Debug)]
pub struct StepTimed(pub Duration);

pub(crate) fn run_steps(
    world: &mut World,
    actors: &mut SystemState<Actors<'static, 'static>>,
    seats: &mut QueryState<&Seat>,
    mut last_bot_turn: Local<Option<Duration>>,
) {
    if world.resource::<NextGame>().requested {
        game::start_again(world);
    }
    let pace = world.resource::<Pace>().clone();
    let mut settings = world.resource_mut::<Pace>();
    (settings.held, settings.fixed_ticks) = (false, 0);
    let clock = *world.resource::<Clock>();
    let is_real_time = clock != Clock::Turns && !pace.flat_out;
    let allowed = match pace.steps_per_frame {
        _ if pace.held && !pace.flat_out => 0,
        most if is_real_time => most.min(pace.fixed_ticks),
        most => most,
    };
    let real_now = world.resource::<Time<Real>>().elapsed();
    let outside_time = *world.resource::<Time>();
    let frame_began = Instant::now();
    let mut step_began = frame_began;

    let mut steps_run = 0;
    let status = loop {
        let Progress { steps, ticks, .. } = *world.resource();
        if world.contains_resource::<Outcome>() {
            break Status::Over;
        } else if pace.paused || pace.stop_at.is_some_and(|last| steps >= last) {
            break Status::Stopped;
        }
        let is_over_budget =
            !is_real_time && steps_run > 0 && step_began - frame_began >= pace.budget;
        if steps_run >= allowed || is_over_budget {
            break Status::Running;
        }
        // Checks and bots are asked ahead of the step, and must not see the frame's time either.
        *world.resource_mut::<Time>() = clock.time(ticks, ticks);
        let Ok(ahead) = actors.get_mut(world).map(|actors| actors.look_ahead(clock)) else {
            break Status::Stopped;
        };
        let bots_may_act =
            pace.flat_out || last_bot_turn.is_none_or(|last| real_now - last >= pace.bot_delay);
        let plan = match moment::plan(world, ahead, bots_may_act) {
            Ok(plan) => plan,
            Err(NoPlan::Human) => break Status::Waiting,
            Err(NoPlan::BotDelay) => break Status::Running,
        };
        if plan.has_bot_turn {
            *last_bot_turn = Some(real_now);
        }
        run_step(world, |world| {
            let due = actors.get_mut(world).map(|mut actors| actors.advance(&plan, clock));
            moment::begin(world, plan, due.unwrap_or_default());
        });
        steps_run += 1;
        let now = Instant::now();
        world.write_message(StepTimed(now - std::mem::replace(&mut step_began, now)));
    };

    *world.resource_mut::<Time>() = outside_time;
    let seated: Vec<_> = seats.iter(world).copied().collect();
    moment::refuse_hopeless(world, &seated, status == Status::Over);
    publish_channels(world);
    world.resource_mut::<Status>().set_if_neq(status);
    if status == Status::Running || steps_run > 0 {
        world.write_message(KeepAwake);
    }
}
