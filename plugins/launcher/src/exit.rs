//! What happens at the end of a run, however it ends.

use std::io::Write;

use bevy::prelude::*;
use troupe_flow::EndFrame;
use troupe_referee::Status;

use crate::{LaunchError, Options, report};

#[derive(Resource, Clone)]
pub(crate) struct Run {
    pub(crate) game: &'static str,
    pub(crate) options: Options,
}

pub(crate) fn plugin(app: &mut App) {
    let wants_report =
        |run: Res<Run>, exit: Res<Messages<AppExit>>| run.options.report && !exit.is_empty();
    app.init_resource::<report::StepTimes>()
        .add_systems(Last, (report::time_steps, stop_at_last_step))
        .add_systems(EndFrame, print_report.run_if(wants_report));
}

pub(crate) fn stop_at_last_step(
    run: Res<Run>,
    status: Res<Status>,
    mut exit: MessageWriter<AppExit>,
) {
    if run.options.steps.is_some() && matches!(*status, Status::Stopped | Status::Over) {
        exit.write(AppExit::Success);
    }
}

pub(crate) fn print_report(world: &mut World, mut is_printed: Local<bool>) {
    if !std::mem::replace(&mut is_printed, true) {
        match report::to_json(world) {
            Ok(json) => print(&json),
            Err(error) => _ = world.write_message(LaunchError::from(error).exit()),
        }
    }
}

/// Prints the answer to a flag that needs no app, and ends the process with success.
pub fn print_and_exit(lines: impl IntoIterator<Item = String>) -> ! {
    lines.into_iter().for_each(|line| print(&line));
    std::process::exit(0)
}

/// Unlike `println!`, this does not panic when the reader of a pipe has gone.
pub(crate) fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}
