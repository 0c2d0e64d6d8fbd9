use bevy::prelude::*;
use troupe_modules::{ModuleState, Modules};
use troupe_screen::{
    Icons, Panels,
    egui::{self, Color32, RichText},
    egui_color,
};

use super::{BRIGHT, GOLD, RED};
use crate::{Bindings, Controls, Help, HelpPlugin, Rebound};

/// Takes no focus, so that Enter and Space stay free to be bound.
fn button(ui: &mut egui::Ui, words: impl Into<RichText>, is_on: bool) -> egui::Response {
    ui.add(egui::Button::new(words.into()).selected(is_on).sense(egui::Sense::CLICK))
}

pub(crate) fn show(
    mut panels: Panels,
    (controls, icons): (Res<Controls>, Res<Icons>),
    mut help: ResMut<Help>,
    mut rebound: ResMut<Rebound>,
    mut modules: ResMut<Modules>,
) -> Result {
    let (mut closes, mut changes) = (false, rebound.clone());
    panels.dialog("help", egui::Align2::CENTER_TOP, |ui| {
        ui.set_width(ui.available_width().min(860.0));
        ui.horizontal(|ui| {
            let titles: Vec<_> = help
                .pages
                .iter()
                .map(|(title, _)| title.clone())
                .chain(["Keys".to_owned()])
                .collect();
            for (page, title) in titles.into_iter().enumerate() {
                if button(ui, title, help.page == page).clicked() {
                    help.page = page;
                }
            }
            ui.colored_label(Color32::GRAY, "  Tab turns the page.");
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                closes = button(ui, "Close (Esc)", false).clicked();
            });
        });
        ui.separator();
        if let Some((_, lines)) = help.pages.get(help.page) {
            let columns = if lines.iter().all(|line| line.text.len() < 30) { 3 } else { 1 };
            egui::Grid::new(help.page).min_col_width(12.0).spacing([14.0, 4.0]).show(ui, |ui| {
                for row in lines.chunks(columns) {
                    for line in row {
                        ui.horizontal(|ui| {
                            line.icon.into_iter().for_each(|icon| icons.show(ui, icon));
                            ui.colored_label(egui_color(line.color), &line.word);
                        });
                        ui.add(egui::Label::new(&line.text).extend());
                    }
                    ui.end_row();
                }
            });
            return;
        }
        ui.horizontal(|ui| match (&help.listening, &help.conflict) {
            (_, Some((key, holder))) => {
                ui.colored_label(
                    RED,
                    format!("{} is for \"{holder}\". Enter takes it, Esc leaves it.", key.label()),
                );
            }
            (Some((_, control)), _) => {
                _ = ui.colored_label(
                    GOLD,
                    format!("Press a key or a button for \"{control}\", or Esc."),
                )
            }
            _ => {
                ui.label("Click a key to remove it.");
                if changes != default() && button(ui, "Reset all", false).clicked() {
                    changes = default();
                }
            }
        });
        ui.style_mut().override_font_id = Some(egui::FontId::monospace(12.5));
        egui::ScrollArea::vertical().max_height(ui.available_height()).show(ui, |ui| {
            controls.iter().enumerate().for_each(|(place, bindings)| {
                show_keys(ui, place, bindings, &mut help, &mut changes)
            });
        });
    });
    rebound.set_if_neq(changes);
    Ok(if closes { modules.switch(HelpPlugin::NAME, ModuleState::Off) } else { Ok(()) }?)
}

fn show_keys(
    ui: &mut egui::Ui,
    place: usize,
    bindings: &Bindings,
    help: &mut Help,
    changes: &mut Rebound,
) {
    let all: Vec<_> = bindings.describe().collect();
    let half = all.len().div_ceil(2);
    egui::Grid::new(("keys", place)).spacing([12.0, 3.0]).show(ui, |ui| {
        for row in 0..half {
            for (control, keys) in all.iter().skip(row).step_by(half) {
                ui.colored_label(
                    if keys.is_empty() { RED } else { Color32::from_gray(170) },
                    *control,
                );
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    for key in keys {
                        if button(ui, RichText::new(key).color(BRIGHT), false)
                            .on_hover_text("Remove")
                            .clicked()
                        {
                            changes.unbind(bindings.seat, key);
                        }
                    }
                    let own = Some((bindings.seat, (*control).to_owned()));
                    if button(ui, RichText::new("add").color(GOLD), help.listening == own).clicked()
                    {
                        (help.listening, help.conflict) = (own, None);
                    }
                });
            }
            ui.end_row();
        }
    });
}
