//! The boxes over the map: help, and giving up.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use bevy_troupe::prelude::*;

use super::{
    creatures::{BESTIARY, Kind},
    log::{ALARM, FAINT, PLAIN},
    looks::{SCENERY, glyph_of_item, glyph_of_kind},
    loot::Item,
};

pub fn plugin(app: &mut App) {
    app.add_plugins(ScreenPlugin)
        .add_message::<Request>()
        .init_resource::<Dialog>()
        .add_systems(Update, answer_requests)
        .add_systems(
            EguiPrimaryContextPass,
            (
                show_help.run_if(resource_equals(Dialog::Help)),
                show_give_up.run_if(resource_equals(Dialog::GiveUp)),
            ),
        );
}

/// What the player can ask for that is no move in the game.
#[derive(Message, Clone, Copy)]
pub enum Request {
    Help,
    NewGame,
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialog {
    #[default]
    None,
    Help,
    GiveUp,
}

fn answer_requests(
    mut requests: MessageReader<Request>,
    mut keyboard: MessageReader<KeyboardInput>,
    outcome: Option<Res<Outcome>>,
    mut dialog: ResMut<Dialog>,
    mut next: ResMut<NextGame>,
    mut capture: ResMut<Capture>,
) {
    // An open box has captured the keys, so it reads the keyboard itself.
    let presses = keyboard.read().filter(|press| press.state.is_pressed() && !press.repeat);
    for press in presses.filter(|press| press.logical_key != Key::Shift) {
        let is_yes = press.text.as_ref().is_some_and(|text| text.eq_ignore_ascii_case("y"));
        if *dialog == Dialog::GiveUp && is_yes {
            next.start_another();
        }
        *dialog = Dialog::None;
    }
    for request in requests.read() {
        match request {
            Request::Help => *dialog = Dialog::Help,
            Request::NewGame if outcome.is_some() => next.start_another(),
            Request::NewGame => *dialog = Dialog::GiveUp,
        }
    }
    if *dialog != Dialog::None {
        capture.keyboard();
    }
}

pub fn text(ui: &mut egui::Ui, color: Color, words: impl Into<String>) {
    ui.add(egui::Label::new(egui::RichText::new(words).color(egui_color(color))).extend());
}

pub fn title(ui: &mut egui::Ui, color: Color, words: &str) {
    ui.label(
        egui::RichText::new(words).font(egui::FontId::monospace(22.0)).color(egui_color(color)),
    );
    ui.add_space(8.0);
}

fn show_help(mut panels: Panels, controls: Res<Controls>, debug_ui: Option<Res<DebugUi>>) {
    panels.dialog("help", egui::Align2::CENTER_CENTER, |ui| {
        title(ui, ALARM, "How to survive");
        text(ui, PLAIN, "Walk into the dead to fight them, into a door to open it, and over");
        text(ui, PLAIN, "things to take them. Turns, kills and supplies all score.");
        ui.add_space(10.0);
        ui.horizontal_top(|ui| {
            egui::Grid::new("keys").min_col_width(8.0).spacing([18.0, 1.0]).show(ui, |ui| {
                let debug_key =
                    debug_ui.map(|debug| ("Debug UI", vec![format!("{:?}", debug.key)]));
                for (name, keys) in controls.iter().flat_map(Bindings::describe).chain(debug_key) {
                    text(ui, FAINT, name);
                    keys.into_iter().for_each(|key| text(ui, PLAIN, key));
                    ui.end_row();
                }
            });
            ui.add_space(24.0);
            egui::Grid::new("legend").min_col_width(16.0).spacing([10.0, 1.0]).show(ui, |ui| {
                let creatures =
                    BESTIARY.keys().map(|name| (glyph_of_kind(&Kind(name.clone())), name.as_str()));
                let items = Item::ALL.map(|(item, ..)| (glyph_of_item(item), item.name()));
                for (glyph, name) in creatures.chain(items).chain(SCENERY) {
                    text(ui, glyph.color, glyph.glyph);
                    text(ui, FAINT, name);
                    ui.end_row();
                }
            });
        });
        ui.add_space(10.0);
        text(ui, ALARM, "Press any key to go on.");
    });
}

fn show_give_up(mut panels: Panels) {
    panels.dialog("give up", egui::Align2::CENTER_CENTER, |ui| {
        title(ui, ALARM, "Give up this game?");
        text(ui, PLAIN, "Press y for a new town, or any other key to play on.");
    });
}
