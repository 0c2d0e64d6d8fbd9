//! The checks between start-up and the first frame.

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use crate::{
    Findings,
    findings::{has_unprinted, print_new},
};

/// Runs once, after [`PostStartup`] and before the first frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Preflight;

/// The stages of [`Preflight`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PreflightSystems {
    /// Puts together what the plugins have registered.
    Prepare,
    /// Looks for mistakes. Put your own checks here and report them to [`Findings`].
    Check,
    /// Prints the findings. After an error the app exits without running a frame.
    Verdict,
    /// Starts the game. Runs only if there was no error.
    Begin,
}

pub(crate) fn plugin(app: &mut App) {
    use PreflightSystems::*;
    let passed = |findings: Res<Findings>| !findings.has_errors();
    app.init_resource::<Findings>()
        .configure_sets(Preflight, (Prepare, Check, Verdict, Begin.run_if(passed)).chain())
        .add_systems(Preflight, (print_new, abort.run_if(not(passed))).chain().in_set(Verdict))
        .add_systems(Last, print_new.run_if(has_unprinted))
        .edit_schedule(Preflight, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
}

/// The runner looks at `AppExit` only after a frame, so leave that frame nothing to run.
fn abort(world: &mut World) {
    world.insert_resource(Schedules::new());
    world.write_message(AppExit::error());
}
