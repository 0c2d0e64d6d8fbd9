//! The notices, the offer to continue, and the replay bar.

use std::time::Duration;

use bevy::{
    app::ScheduleRunnerPlugin, input::keyboard::KeyboardInput, platform::time::Instant, prelude::*,
};
use troupe_modules::KeepAwake;
use troupe_screen::palette::{GOLD, RED};
use troupe_screen::{
    Capture, EguiPrimaryContextPass, Panels, Screen, ScreenPlugin, Slot,
    egui::{self, RichText},
};

use crate::{ContinueOffer, History, HistoryNotice, HistoryRequest, HistorySystems, Replay};

const BAR: &str = "replay";
const SPEEDS: [f64; 5] = [0.25, 1.0, 4.0, 16.0, 64.0];

pub(crate) fn plugin(app: &mut App) {
    let shows_ui = |history: Res<History>| history.shows_ui;
    let is_offered = || resource_exists::<ContinueOffer>;
    let is_asking = is_offered().and_then(resource_exists::<Capture>).and_then(shows_ui);
    app.add_systems(
        RunFixedMainLoop,
        answer_offer_by_key.run_if(is_asking).before(HistorySystems::Requests),
    );
    // Even idle systems in the other schedules would wake threads in each frame of a headless run.
    if app.is_plugin_added::<ScheduleRunnerPlugin>() {
        return;
    }
    app.add_plugins(ScreenPlugin).add_systems(Update, reserve_bar.run_if(shows_ui)).add_systems(
        EguiPrimaryContextPass,
        (draw_notice, draw_offer.run_if(is_offered()), draw_bar.run_if(resource_exists::<Replay>))
            .run_if(shows_ui),
    );
}

fn draw_notice(
    mut panels: Panels,
    mut notices: MessageReader<HistoryNotice>,
    mut shown: Local<Option<(HistoryNotice, Instant)>>,
    mut awake: MessageWriter<KeepAwake>,
) {
    if let Some(notice) = notices.read().last() {
        let time_to_read = Duration::from_millis(1000 + 50 * notice.text.len() as u64);
        *shown = Some((notice.clone(), Instant::now() + time_to_read));
    }
    shown.take_if(|(_, until)| Instant::now() > *until);
    if let Some((notice, _)) = &*shown {
        awake.write(KeepAwake);
        panels.banner(
            "history notice",
            RichText::new(&notice.text).color(if notice.is_problem { RED } else { GOLD }),
        );
    }
}

fn answer_offer_by_key(
    mut keyboard: MessageReader<KeyboardInput>,
    mut capture: ResMut<Capture>,
    mut requests: MessageWriter<HistoryRequest>,
) {
    capture.keyboard();
    let answer = |press: &KeyboardInput| match press.key_code {
        KeyCode::Enter | KeyCode::NumpadEnter => Some(HistoryRequest::Continue),
        KeyCode::Escape => Some(HistoryRequest::Discard),
        _ => None,
    };
    requests.write_batch(
        keyboard.read().filter(|press| press.state.is_pressed()).filter_map(answer).take(1),
    );
}

fn draw_offer(mut panels: Panels, mut requests: MessageWriter<HistoryRequest>) {
    panels.dialog("continue", egui::Align2::CENTER_CENTER, |ui| {
        ui.label(
            RichText::new("You have an unfinished game")
                .font(egui::FontId::monospace(20.0))
                .color(GOLD),
        );
        ui.add_space(12.0);
        ui.horizontal(|ui| {
            for (label, request) in [
                ("Continue (Enter)", HistoryRequest::Continue),
                ("New game (Esc)", HistoryRequest::Discard),
            ] {
                if ui.button(label).clicked() {
                    requests.write(request);
                }
            }
        });
    });
}

fn reserve_bar(replay: Option<Res<Replay>>, mut screen: ResMut<Screen>) {
    match (replay, screen.area(BAR)) {
        (Some(_), None) => screen.reserve(BAR, Slot::top(42.0)),
        (None, Some(_)) => screen.release(BAR),
        _ => {}
    }
}

fn draw_bar(
    mut panels: Panels,
    mut replay: ResMut<Replay>,
    mut requests: MessageWriter<HistoryRequest>,
) {
    panels.show(BAR, |ui| {
        ui.horizontal_centered(|ui| {
            let has_more = replay.is_repeatable() && replay.position() < replay.length();
            let verb = if has_more && !replay.paused { "Pause" } else { "Play " };
            if ui.add_enabled(has_more, egui::Button::new(verb)).clicked() {
                replay.paused = !replay.paused;
            }
            for speed in SPEEDS {
                ui.selectable_value(&mut replay.speed, speed, format!("{speed}×"));
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("Play on from here").clicked() {
                    requests.write(HistoryRequest::PlayFromHere);
                }
                let (mut position, length) = (replay.position(), replay.length());
                ui.label(format!(
                    "{position:>digits$}/{length}",
                    digits = length.to_string().len()
                ));
                ui.spacing_mut().slider_width = (ui.available_width() - 12.0).max(20.0);
                if ui
                    .add(
                        egui::Slider::new(&mut position, 0..=length)
                            .show_value(false)
                            .smart_aim(false)
                            .trailing_fill(true),
                    )
                    .changed()
                {
                    // A replay that has ended stays stopped wherever it is wound back to.
                    replay.paused |= !has_more;
                    requests.write(HistoryRequest::Seek(position));
                }
            });
        });
    });
    if let Some(failure) = replay.failure() {
        panels.banner("replay failure", RichText::new(failure).color(RED));
    }
}
