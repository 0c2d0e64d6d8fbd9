use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};
use troupe_modules::{Faults, KeepAwake, ModuleState, Modules};

use crate::Panels;

/// Tells the player of the oldest fault, until it is answered.
pub(crate) fn show_fault(
    mut panels: Panels,
    faults: Res<Faults>,
    mut modules: ResMut<Modules>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let Some(fault) = faults.first() else { return };
    panels.dialog("fault", egui::Align2::RIGHT_TOP, |ui| {
        ui.set_max_width(ui.available_width().min(440.0));
        let title = fault.module.as_ref().map_or("The game has failed".to_owned(), |name| {
            format!("The module {name} has failed")
        });
        ui.label(
            RichText::new(title).font(egui::FontId::monospace(17.0)).color(crate::palette::RED),
        );
        ui.add(
            egui::Label::new(RichText::new(format!("{}: {}", fault.system, fault.error)).strong())
                .wrap(),
        );
        fault.stopped_game.iter().for_each(|note| _ = ui.add(egui::Label::new(note).wrap()));
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if let Some(name) = &fault.module
                && ui.button("Switch it on again").clicked()
            {
                // The fault has the name from that module.
                let _ = modules.switch(name, ModuleState::On);
            }
            if ui
                .button(if fault.module.is_some() { "Go on without it" } else { "Try again" })
                .clicked()
            {
                faults.dismiss_first();
                awake.write(KeepAwake);
            }
        });
    });
}
