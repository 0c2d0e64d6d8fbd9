//! Attract mode is a game that robots play behind the title. It returns a while after game over.

use std::time::Duration;

use bevy::prelude::*;
use bevy_troupe::{
    history::{ContinueOffer, Replay},
    prelude::*,
};

use super::{
    pilot::list_keys,
    view::{FAINT, GOLD, INK},
};

const GAME_OVER_SHOWN: Duration = Duration::from_secs(20);
const THREE_SECONDS: u64 = 180;

pub fn plugin(app: &mut App) {
    let is_live = || not(resource_exists::<Replay>).and_then(not(resource_exists::<ContinueOffer>));
    app.add_message::<Play>()
        .add_bindings(bindings())
        .add_systems(Update, (start_games.run_if(is_live()), toggle_pause))
        .add_systems(
            EguiPrimaryContextPass,
            show_screen.run_if(not(resource_exists::<ContinueOffer>)),
        );
}

#[derive(Resource, Clone)]
pub struct Title {
    pub name: &'static str,
    /// How to start.
    pub prompt: &'static str,
}

/// Starts a game, unless one is being played.
#[derive(Message, Clone, Copy, Debug)]
pub struct Play;

fn bindings() -> Bindings {
    let bindings = Bindings::default().message("Start", Play);
    let bindings = bindings.key(KeyCode::Enter).key(Pad::Button(GamepadButton::Start));
    let bindings = bindings
        .message("Rewind 3 s", HistoryRequest::RewindBy(THREE_SECONDS))
        .key(KeyCode::Backspace);
    let bindings = bindings.message("Save", HistoryRequest::QuickSave).key(KeyCode::F5);
    bindings.message("Load", HistoryRequest::QuickLoad).key(KeyCode::F9)
}

pub fn list_game_keys(mut sheet: ResMut<StatSheet>) {
    list_keys(sheet.heading("Game"), &bindings());
    sheet.note(FAINT, format!("{:<16}{:>9}", "Pause", "P"));
}

fn start_games(
    mut requests: MessageReader<Play>,
    outcome: Option<Res<Outcome>>,
    demo: Res<Demo>,
    time: Res<Time>,
    mut next_demo: ResMut<NextSetup<Demo>>,
    mut next: ResMut<NextGame>,
    mut shown: Local<Duration>,
) {
    *shown = if outcome.is_some() { *shown + time.delta() } else { Duration::ZERO };
    let wants_to_play = requests.read().count() > 0 && (demo.0 || outcome.is_some());
    if wants_to_play || (outcome.is_some() && (demo.0 || *shown >= GAME_OVER_SHOWN)) {
        next_demo.0 = Demo(!wants_to_play);
        next.start_another();
    }
}

/// A pause stops the player module too, so this reads the keys itself.
fn toggle_pause(keys: Res<Keys>, mut modules: ResMut<Modules>) {
    if keys.iter().any(|press| matches!(press.typed, Some('p' | 'P')) && !press.is_repeat) {
        let is_paused = modules.is_game_paused();
        modules.pause_game(!is_paused);
    }
}

fn show_screen(
    mut panels: Panels,
    title: Res<Title>,
    demo: Res<Demo>,
    outcome: Option<Res<Outcome>>,
    replay: Option<Res<Replay>>,
    modules: Res<Modules>,
) {
    let prompt = if replay.is_some() { "" } else { title.prompt };
    let (heading, text, prompt) = match &outcome {
        _ if modules.is_game_paused() => ("PAUSED", "", "Press P to go on"),
        _ if demo.0 => (title.name, "", prompt),
        Some(outcome) => ("GAME OVER", &*outcome.summary, prompt),
        None => return,
    };
    panels.room(|ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() * 0.16);
            for (words, size, spacing, color) in
                [(heading, 56.0, 14.0, INK), (text, 20.0, 1.0, INK), (prompt, 17.0, 1.0, GOLD)]
            {
                if !words.is_empty() {
                    let words = egui::RichText::new(words).font(egui::FontId::monospace(size));
                    ui.label(words.extra_letter_spacing(spacing).color(egui_color(color)));
                    ui.add_space(12.0);
                }
            }
        });
    });
}
