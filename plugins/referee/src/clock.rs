//! Game time, and how fast steps are run in real time.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// What makes game time pass. Insert it as a resource before the app runs.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// A step is the next moment at which anybody is due, and steps wait for human seats.
    /// A tick is 10 ms, so an ordinary action at ordinary speed takes a second.
    #[default]
    Turns,
    /// A step is one tick of this length, and waits for nobody. It sets Bevy's fixed timestep.
    Fixed(Duration),
}

impl Clock {
    /// A fixed clock with this many steps a second.
    pub fn hz(rate: u32) -> Self {
        Self::Fixed(Duration::from_secs(1) / rate.max(1))
    }

    /// The game time that some ticks make.
    pub fn duration(self, ticks: u64) -> Duration {
        let tick = self.tick().as_nanos().try_into().unwrap_or(u64::MAX);
        Duration::from_nanos(ticks.saturating_mul(tick))
    }

    /// The fewest ticks that last as long as `duration`, for use with [`Later`](crate::Later).
    pub fn ticks(self, duration: Duration) -> u64 {
        // A tick of 1/60 s is rounded down to whole nanoseconds; that must not add a tick.
        let ticks = duration.as_nanos().div_ceil(self.tick().as_nanos() + 1);
        ticks.try_into().unwrap_or(u64::MAX)
    }

    fn tick(self) -> Duration {
        match self {
            Self::Turns => Duration::from_millis(10),
            Self::Fixed(tick) => tick.max(Duration::from_micros(1)),
        }
    }

    /// What `Res<Time>` is at a tick, while none passes.
    pub(crate) fn time(self, ticks: u64) -> Time {
        let mut time = Time::default();
        if ticks > 0 {
            time.advance_to(self.duration(ticks));
            time.advance_by(Duration::ZERO);
        }
        time
    }
}

/// How far the game has come.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// The number of the running step, or between steps of the last one. The first is 1.
    pub steps: u64,
    /// Game time.
    pub ticks: u64,
    /// How many actions have been applied, consequences included.
    pub actions: u64,
    /// How many of those came from a seat.
    pub inputs: u64,
    /// Whether the last step ran only for what was queued with no delay.
    pub(crate) settled: bool,
}

/// When steps run. None of this changes what they do.
#[derive(Resource, Clone, Debug)]
pub struct Pace {
    /// No further turn-based step starts in a frame once this much real time has been spent.
    pub budget: Duration,
    /// The most steps in one frame.
    pub steps_per_frame: u32,
    /// No step runs once [`Progress::steps`] has reached this.
    pub stop_at: Option<u64>,
    /// No step runs while this is set.
    pub paused: bool,
    /// The least real time between two turns of a bot, so that people can follow its play.
    pub bot_delay: Duration,
    /// Steps run as fast as they can, whatever the clock, `bot_delay` and [`hold`](Self::hold) say.
    pub flat_out: bool,
    /// Something else, such as a replay, runs the steps and sets the [`Status`]. Seats' actions
    /// are dropped.
    pub scripted: bool,
    /// How much of the last step the picture should show, from 0 to 1, for motion to look smooth
    /// on the fixed clock. Whatever runs the steps sets it in each frame.
    pub step_shown: f32,
    pub(crate) held: bool,
    pub(crate) owes_step: bool,
    pub(crate) fixed_ticks: u32,
}

impl Pace {
    /// Runs one step though the game is [paused](Self::paused), as soon as one can run.
    pub fn step_once(&mut self) {
        self.owes_step = true;
    }

    /// Runs no step in the next frame. Call it from Output in each frame of an animation.
    pub fn hold(&mut self) {
        self.held = true;
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            budget: Duration::from_millis(12),
            steps_per_frame: u32::MAX,
            stop_at: None,
            paused: false,
            bot_delay: Duration::from_millis(120),
            flat_out: false,
            scripted: false,
            step_shown: 1.0,
            held: false,
            owes_step: false,
            fixed_ticks: 0,
        }
    }
}

/// Why this frame ran no further step.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// More steps will follow by themselves.
    #[default]
    Running,
    /// Nothing can happen until a human seat acts.
    Waiting,
    /// [`Pace::paused`], [`Pace::stop_at`], a pause of the whole game or a fault forbids it.
    Stopped,
    /// The game has an [`Outcome`](crate::Outcome).
    Over,
}

pub(crate) fn set_timestep(clock: Res<Clock>, fixed: Option<ResMut<Time<Fixed>>>) {
    if let (Clock::Fixed(_), Some(mut fixed)) = (*clock, fixed) {
        fixed.set_timestep(clock.tick());
    }
}

pub(crate) fn count_fixed_tick(mut pace: ResMut<Pace>) {
    pace.fixed_ticks += 1;
}
