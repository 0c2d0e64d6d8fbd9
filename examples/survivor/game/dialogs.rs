//! Asks before a game is given up.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::style::{ALARM, PLAIN, text, title};

pub fn plugin(app: &mut App) {
    app.add_plugins(ScreenPlugin)
        .add_message::<AskForNewGame>()
        .init_resource::<IsGivingUp>()
        .add_systems(Update, answer)
        .add_systems(EguiPrimaryContextPass, show.run_if(resource_equals(IsGivingUp(true))));
}

#[derive(Message, Clone, Copy)]
pub struct AskForNewGame;

#[derive(Resource, Default, PartialEq)]
struct IsGivingUp(bool);

fn answer(
    mut requests: MessageReader<AskForNewGame>,
    (keys, outcome): (Res<Keys>, Option<Res<Outcome>>),
    mut is_open: ResMut<IsGivingUp>,
    mut next: ResMut<NextGame>,
    mut capture: ResMut<Capture>,
) {
    let typed = keys
        .captured()
        .iter()
        .find(|press| !press.is_repeat)
        .filter(|_| is_open.0)
        .map(|press| press.typed);
    let is_asked = requests.read().count() > 0;
    if matches!(typed, Some(Some('y' | 'Y'))) || (is_asked && outcome.is_some()) {
        next.start_another();
    }
    is_open.0 = (is_open.0 && typed.is_none()) || (is_asked && outcome.is_none());
    if is_open.0 {
        capture.keyboard();
    }
}

fn show(mut panels: Panels) {
    panels.dialog("give up", egui::Align2::CENTER_CENTER, |ui| {
        title(ui, ALARM, "Give up this game?");
        text(ui, PLAIN, "Press y for a new town, or any other key to play on.");
    });
}
