use std::time::Duration;

use bevy::{app::TerminalCtrlCHandlerPlugin, prelude::*};
use indicatif::{ProgressBar, ProgressStyle};
use troupe_modules::Findings;
use troupe_referee::{Pace, Progress, Seats, Status};

/// A run that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(TerminalCtrlCHandlerPlugin)
        .add_systems(Last, (stop_when_idle, show_progress).chain());
}

fn stop_when_idle(
    status: Res<Status>,
    findings: Res<Findings>,
    seats: Res<Seats>,
    mut exit: ResMut<Messages<AppExit>>,
) {
    if !exit.is_empty() && !findings.has_errors() {
        return;
    }
    if findings.has_errors() {
        exit.write(AppExit::error());
    } else if *status != Status::Running && (*status != Status::Waiting || seats.company.is_none())
    {
        if *status == Status::Waiting {
            eprintln!("The game is waiting for a human. Pass --bot to play on.");
        }
        exit.write(AppExit::Success);
    }
}

/// The bar goes to standard error, and hides itself unless that is a terminal.
fn show_progress(
    progress: Res<Progress>,
    pace: Res<Pace>,
    time: Res<Time<Real>>,
    run: If<Res<crate::exit::Run>>,
    exit: MessageReader<AppExit>,
    mut bar: Local<Option<ProgressBar>>,
) -> Result {
    let is_alone = run.options.is_unattended() && !run.options.is_host() && !run.options.is_guest();
    if is_alone && bar.is_none() && time.elapsed() > PATIENCE {
        let (length, template) = match pace.stop_at {
            Some(last) => (last, "{wide_bar} step {human_pos} of {human_len}, {eta} left"),
            None => (u64::MAX, "{spinner} step {human_pos}"),
        };
        *bar = Some(ProgressBar::new(length).with_style(ProgressStyle::with_template(template)?));
    }
    if let Some(bar) = &*bar {
        bar.set_position(progress.steps);
        if !exit.is_empty() {
            bar.finish_and_clear();
        }
    }
    Ok(())
}
