//! Pauses, steps, scrubs, saves and loads, and says what has changed.

mod changes;

use std::time::Duration;

use bevy::prelude::*;
use troupe_history::{History, HistoryRequest, Replay};
use troupe_modules::KeepAwake;
use troupe_referee::{Pace, Progress};
use troupe_screen::egui;

use crate::{panel, widgets::*};
use changes::Comparison;

const SPEEDS: [f32; 4] = [0.25, 1.0, 4.0, 16.0];

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Timeline", "Pauses, steps and rewinds the game", show, |_: &mut App| {});
}

#[derive(Default)]
struct State {
    /// The game's own pause between a bot's turns.
    bot_delay: Option<Duration>,
    path: String,
    changes: Comparison,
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
    state.changes.follow(world, is_paused);
    state.changes.show(ui);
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
