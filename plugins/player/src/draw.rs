//! Shows the open prompt, and the errand that is under way.

pub(crate) mod help;

use bevy::prelude::*;
use troupe_modules::KeepAwake;
use troupe_screen::palette::{BRIGHT, GOLD, RED};
use troupe_screen::{
    Panels,
    egui::{self, Color32, RichText},
};

use crate::{Prompt, Prompting};

pub(crate) fn show_prompt(
    mut panels: Panels,
    mut prompting: ResMut<Prompting>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let mut clicked = None;
    match prompting.get() {
        Some(Prompt::Menu(menu)) => panels.dialog("menu", egui::Align2::LEFT_TOP, |ui| {
            ui.set_width(380.0);
            ui.label(RichText::new(&menu.title).font(egui::FontId::monospace(18.0)).color(GOLD));
            ui.add_space(6.0);
            for (index, choice) in menu.choices.iter().enumerate() {
                let digit =
                    if index < 10 { ((index + 1) % 10).to_string() } else { " ".to_owned() };
                let color = if choice.refusal.is_some() { Color32::GRAY } else { BRIGHT };
                let line = RichText::new(format!("{digit}  {}", choice.label)).color(color);
                // A button that took the focus would keep the keys from the menu.
                let button = egui::Button::selectable(index == menu.selected, line)
                    .sense(egui::Sense::CLICK);
                clicked = clicked.or(ui.add(button).clicked().then_some(index));
            }
            ui.separator();
            if let Some(choice) = menu.choices.get(menu.selected) {
                ui.label(&choice.about);
                choice.refusal.iter().for_each(|refusal| _ = ui.colored_label(RED, refusal));
            }
            ui.colored_label(Color32::GRAY, "Enter or a digit chooses, Esc closes.");
        }),
        #[cfg(feature = "levels")]
        Some(Prompt::Aim(aim)) => {
            let stop = if aim.title.ends_with(['?', '!', '.']) { "" } else { "." };
            let words =
                format!("{}{stop} {}", aim.title, aim.refusal.as_deref().unwrap_or(aim.hint()));
            panels.banner(
                "aim",
                RichText::new(words).color(if aim.refusal.is_some() { RED } else { BRIGHT }),
            );
        }
        _ => {}
    }
    if let Some(index) = clicked {
        prompting.choose(index);
        awake.write(KeepAwake);
    }
}

/// A walk to a place is soon over and shows on the map, so it gets no words.
#[cfg(feature = "levels")]
pub(crate) fn show_errand(mut panels: Panels, underway: Res<crate::Underway>) {
    let doing = match underway.errand() {
        crate::Errand::Explore => "Exploring",
        crate::Errand::Repeat { doing, .. } => doing,
        _ => return,
    };
    panels.banner("errand", RichText::new(format!("{doing}. Any key ends it.")).color(BRIGHT));
}
