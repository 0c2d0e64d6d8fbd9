//! Pauses, steps, scrubs, saves and loads, and says what has changed.

use std::time::Duration;

use bevy::prelude::*;
use troupe_history::{History, HistoryRequest, Replay};
use troupe_modules::KeepAwake;
use troupe_referee::{Change, GameWorldExt, Ids, Pace, Progress, Snapshot};
use troupe_screen::egui;

use crate::{panel, place::title_of, widgets::*};

const SPEEDS: [f32; 4] = [0.25, 1.0, 4.0, 16.0];
/// Of each type of state, so many changes are listed.
const LISTED: usize = 30;
const TOO_LARGE: &str = "changes, and is too large to show";

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Timeline", "Pauses, steps and rewinds the game", show, |_: &mut App| {});
}

#[derive(Default)]
struct State {
    /// The game's own pause between a bot's turns.
    bot_delay: Option<Duration>,
    path: String,
    /// The step that was last shown while the game stood still.
    seen: Option<(u64, Snapshot)>,
    /// The two steps that are compared, and the lines that come of it.
    changes: Option<([u64; 2], Vec<(bool, String)>)>,
}

fn show(InMut(ui): InMut<egui::Ui>, world: &mut World, mut state: Local<State>) {
    let (now, reach, replay) = (
        world.resource::<Progress>().steps,
        world.resource::<History>().reach(),
        world.get_resource::<Replay>(),
    );
    let (here, reach) =
        replay.map_or((now, reach), |replay| (replay.position(), 0..=replay.length()));
    let (is_replay, was_paused) =
        (replay.is_some(), replay.map_or(world.resource::<Pace>().paused, |replay| replay.paused));
    let (mut is_paused, mut goal, mut requests) = (was_paused, here, Vec::new());
    ui.horizontal(|ui| {
        let verb = if !is_paused {
            "⏸ Pause"
        } else if here < *reach.end() && !is_replay {
            "▶ Play on from here"
        } else {
            "▶ Play"
        };
        is_paused ^= ui.add(egui::Button::new(verb).min_size(egui::vec2(126.0, 0.0))).clicked();
        goal -=
            u64::from(ui.add_enabled(here > *reach.start(), egui::Button::new("Back")).clicked());
        match ui.button("Step").clicked() {
            true if here < *reach.end() => goal += 1,
            true => {
                is_paused = true;
                world.resource_mut::<Pace>().step_once();
            }
            false => {}
        }
        speeds(ui, world, &mut state);
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 120.0).max(40.0);
        ui.add(
            egui::Slider::new(&mut goal, reach.clone())
                .clamping(egui::SliderClamping::Edits)
                .smart_aim(false)
                .trailing_fill(true)
                .text(format!("of {}", reach.end())),
        );
    });
    ui.horizontal(|ui| {
        field(ui, &mut state.path, "file, or the quick save", 180.0);
        let path = Some(state.path.trim()).filter(|path| !path.is_empty());
        requests.extend(ui.button("Save").clicked().then(|| {
            path.map_or(HistoryRequest::QuickSave, |path| HistoryRequest::Save(path.into()))
        }));
        requests.extend(ui.button("Load").clicked().then(|| {
            path.map_or(HistoryRequest::QuickLoad, |path| HistoryRequest::Load(path.into()))
        }));
        hint(ui, format!("{:.1} MB kept", world.resource::<History>().size() as f32 / 1e6));
    });
    if was_paused && !is_paused {
        // Keys that were pressed meanwhile were not meant for now.
        world.resource_mut::<troupe_referee::Seats>().take_all();
    }
    if goal != here {
        is_paused = true;
        requests.push(if is_replay {
            HistoryRequest::Seek(goal)
        } else {
            HistoryRequest::Rewind(goal)
        });
    }
    match world.get_resource_mut::<Replay>() {
        Some(mut replay) => replay.paused = is_paused,
        None => world.resource_mut::<Pace>().paused = is_paused,
    }
    if !requests.is_empty() || is_paused != was_paused {
        world.write_message_batch(requests);
        world.write_message(KeepAwake);
    }
    ui.separator();
    compare(world, &mut state, is_paused);
    match &state.changes {
        Some(([from, to], lines)) => {
            ui.strong(format!("From step {from} to {to}"));
            let height = ui.text_style_height(&egui::TextStyle::Monospace);
            egui::ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                height,
                lines.len(),
                |ui, rows| {
                    lines[rows].iter().for_each(|(is_title, words)| {
                        _ = line(ui, is_title.then_some(GOLD), words)
                    });
                },
            );
        }
        None => hint(ui, "Pause, and step back or on, to see what changes."),
    }
}

fn speeds(ui: &mut egui::Ui, world: &mut World, state: &mut State) {
    let mut speed = world.resource::<Time<Virtual>>().relative_speed();
    if SPEEDS
        .into_iter()
        .filter(|&own| ui.selectable_value(&mut speed, own, format!("{own}×")).clicked())
        .count()
        > 0
    {
        world.resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        world
            .get_resource_mut::<Replay>()
            .into_iter()
            .for_each(|mut replay| replay.speed = speed.into());
        let mut pace = world.resource_mut::<Pace>();
        pace.bot_delay = state.bot_delay.get_or_insert(pace.bot_delay).div_f32(speed);
    }
}

/// A running game is not copied, so this costs it nothing.
fn compare(world: &World, state: &mut State, is_paused: bool) {
    let now = world.resource::<Progress>().steps;
    if !is_paused {
        (state.seen, state.changes) = (None, None);
    } else if state.seen.as_ref().is_none_or(|&(step, _)| step != now)
        && let Ok(snapshot) = world.snapshot()
    {
        state.changes = state.seen.take().map(|(step, seen)| match step < now {
            true => ([step, now], describe(world, &seen, &snapshot)),
            false => ([now, step], describe(world, &snapshot, &seen)),
        });
        state.seen = Some((now, snapshot));
    }
}

fn describe(world: &World, before: &Snapshot, after: &Snapshot) -> Vec<(bool, String)> {
    let mut lines = Vec::new();
    for (name, changes) in before.changes(after, world) {
        lines.push((
            true,
            if changes.len() > 1 { format!("{name}, {} times", changes.len()) } else { name },
        ));
        lines.extend(changes.is_empty().then(|| (false, format!("  {TOO_LARGE}"))));
        lines.extend(changes.iter().take(LISTED).map(|Change { id, before, after }| {
            let who = id.map(|id| {
                world
                    .resource::<Ids>()
                    .entity(id)
                    .map_or(id.to_string(), |entity| title_of(world, entity))
                    + ": "
            });
            (
                false,
                format!(
                    "  {}{}",
                    who.unwrap_or_default(),
                    contrast(before.as_deref(), after.as_deref())
                ),
            )
        }));
    }
    lines
}

/// Leaves out the fields at the start and at the end that are alike.
fn contrast(before: Option<&str>, after: Option<&str>) -> String {
    let (Some(before), Some(after)) = (before, after) else {
        return after
            .map_or(format!("loses {}", before.unwrap_or("")), |after| format!("gains {after}"));
    };
    if before.len() + after.len() < 64 {
        return format!("{before} → {after}");
    }
    let [old, new] = [before, after].map(|text| text.split_inclusive(", ").collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    match [old, new].map(|parts| parts[start..parts.len() - end].concat()) {
        [old, new] if old == new => TOO_LARGE.to_owned(),
        [old, new] => format!(
            "… {} → {} …",
            old.trim_matches([',', ' ', '(']),
            new.trim_matches([',', ' ', '('])
        ),
    }
}
