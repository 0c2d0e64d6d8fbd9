use std::{
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use bevy::{
    app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin, ctrlc},
    prelude::*,
    render::{
        RenderPlugin,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::{ExitSystems, RequestRedraw, WindowCloseRequested},
    winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};
use troupe_referee::{Clock, Pace};

use crate::{
    CommandLine, LaunchError,
    exit::{Run, stop_at_last_step},
};

/// The frames that the last step takes to reach the screen, even if it ran in the very first.
const FRAMES_TO_DRAW: u32 = 12;

pub(crate) fn open(
    app: &mut App,
    command_line: &CommandLine,
    plugins: PluginGroupBuilder,
) -> Result<(), LaunchError> {
    let plugins = plugins
        .set(WindowPlugin {
            primary_window: Some(Window { title: command_line.game.to_owned(), ..default() }),
            // The window has to outlive the request, for the screenshot.
            close_when_requested: false,
            ..default()
        })
        // A sleeping window would not be woken by a shader that is compiled in the background.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<TerminalCtrlCHandlerPlugin>();
    let other_cure = if command_line.offers("headless") { ", or pass --headless" } else { "" };
    add_or_explain(app, plugins, other_cure)?;

    let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    ctrlc::set_handler(move || {
        TerminalCtrlCHandlerPlugin::gracefully_exit();
        // If the loop has ended already, there is nobody to wake.
        let _ = event_loop.send_event(WinitUserEvent::WakeUp);
    })?;
    app.insert_resource(ClearColor(Color::srgb_u8(9, 10, 14)))
        .init_resource::<LastFrame>()
        .add_systems(PreStartup, sleep_between_turns)
        .add_systems(Update, (exit_on_close, TerminalCtrlCHandlerPlugin::exit_on_flag))
        // Bevy closes the window as soon as it sees an exit, right after `ExitSystems`.
        .add_systems(
            Last,
            capture_last_frame
                .after(stop_at_last_step)
                .before(ExitSystems)
                .run_if(any_with_component::<Window>),
        );
    Ok(())
}

/// Bevy reports a missing display or graphics driver only by panicking.
fn add_or_explain(
    app: &mut App,
    plugins: PluginGroupBuilder,
    other_cure: &str,
) -> Result<(), LaunchError> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let added = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(hook);
    added.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = match text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default() {
            text if text.contains("event loop") => "there is no display to connect to",
            text if text.contains("GPU") => "no graphics driver was found",
            text => text,
        };
        LaunchError::failure(format!(
            "cannot open a window: {cause}. Run the game on a desktop{other_cure}."
        ))
    })
}

fn sleep_between_turns(clock: Res<Clock>, run: Res<Run>, mut settings: ResMut<WinitSettings>) {
    if *clock == Clock::Turns {
        // Edits of the assets are looked for in frames.
        let nap = Duration::from_secs(if run.options.assets.is_some() { 1 } else { 15 });
        let mode = UpdateMode::reactive_low_power(nap);
        *settings = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    }
}

fn exit_on_close(
    mut requests: MessageReader<WindowCloseRequested>,
    mut exit: MessageWriter<AppExit>,
) {
    if requests.read().count() > 0 {
        exit.write(AppExit::Success);
    }
}

#[derive(Resource, Default)]
struct LastFrame {
    /// The exit that is being held back.
    exit: Option<AppExit>,
    frames_waited: u32,
    is_saved: bool,
}

fn capture_last_frame(
    run: Res<Run>,
    mut exits: ResMut<Messages<AppExit>>,
    mut last: ResMut<LastFrame>,
    mut pace: ResMut<Pace>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut commands: Commands,
) {
    let Some(path) = run.options.screenshot.clone() else { return };
    last.exit = last.exit.take().or(exits.drain().next());
    let Some(exit) = last.exit.clone() else { return };
    if last.is_saved {
        exits.write(exit);
        return;
    }
    pace.paused = true;
    redraw.write(RequestRedraw);
    last.frames_waited += 1;
    if last.frames_waited == FRAMES_TO_DRAW {
        let save = move |captured: On<ScreenshotCaptured>, mut last: ResMut<LastFrame>| {
            let image =
                captured.image.clone().try_into_dynamic().map_err(|error| error.to_string());
            if let Err(error) = image
                .and_then(|image| image.to_rgb8().save(&path).map_err(|error| error.to_string()))
            {
                let problem = format!(
                    "{}: cannot write the screenshot: {error}. Check the folder.",
                    path.display()
                );
                last.exit = Some(LaunchError::failure(problem).exit());
            }
            last.is_saved = true;
        };
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}
