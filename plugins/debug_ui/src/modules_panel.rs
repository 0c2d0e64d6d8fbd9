use bevy::prelude::*;
use troupe_modules::{ModuleHandle, ModuleState, Modules};
use troupe_screen::{
    bevy_egui::EguiContexts,
    egui::{self, Color32, RichText},
};

use crate::DebugUi;

pub(crate) fn draw_modules(
    mut contexts: EguiContexts,
    mut modules: ResMut<Modules>,
    mut debug: ResMut<DebugUi>,
) -> Result {
    let mut request = None;
    egui::Window::new("Modules")
        .open(&mut debug.is_open)
        .default_pos([12.0, 48.0])
        .resizable(false)
        .fade_in(false)
        .show(contexts.ctx_mut()?, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                egui::Grid::new("modules").striped(true).spacing([14.0, 6.0]).show(ui, |ui| {
                    for module in in_families(&modules) {
                        if let Some(state) = row(ui, module) {
                            // Unticking a stand-in brings back what it stood in for.
                            request = Some(match module.alternative_to() {
                                Some(head) if state == ModuleState::Off => {
                                    (head.to_owned(), ModuleState::On)
                                }
                                _ => (module.name().to_owned(), state),
                            });
                        }
                        ui.end_row();
                    }
                });
            });
        });
    if let Some((name, state)) = request {
        modules.switch(&name, state)?;
    }
    Ok(())
}

/// The modules in the order of adding, each followed by its alternatives.
fn in_families(modules: &Modules) -> impl Iterator<Item = &ModuleHandle> {
    modules.iter().filter(|module| module.alternative_to().is_none()).flat_map(|head| {
        let alternatives =
            modules.iter().filter(|other| other.alternative_to() == Some(head.name()));
        std::iter::once(head).chain(alternatives)
    })
}

/// Draws one module, and returns the state that the user has asked for.
fn row(ui: &mut egui::Ui, module: &ModuleHandle) -> Option<ModuleState> {
    let state = module.state();
    let mut request = None;

    let mut is_ticked = module.is_showing();
    let prefix = if module.alternative_to().is_some() { "or " } else { "" };
    let name = RichText::new(format!("{prefix}{}", module.name())).strong();
    let mut checkbox = ui.checkbox(&mut is_ticked, name);
    if !module.about().is_empty() {
        checkbox = checkbox.on_hover_text(module.about());
    }
    if checkbox.changed() {
        request = Some(if is_ticked { ModuleState::On } else { ModuleState::Off });
    }

    let color = match state {
        ModuleState::On => Color32::from_rgb(110, 190, 110),
        ModuleState::Paused => Color32::from_rgb(220, 170, 70),
        ModuleState::Off => Color32::GRAY,
    };
    ui.label(RichText::new(format!("{state:6}")).monospace().color(color));

    let (verb, next) = match state {
        ModuleState::Paused => ("Resume", ModuleState::On),
        ModuleState::On | ModuleState::Off => ("Pause", ModuleState::Paused),
    };
    let button = egui::Button::new(verb).min_size(egui::vec2(58.0, 0.0));
    let hint = "A paused module takes no input and does no processing, but still draws.";
    if ui.add_enabled(module.is_showing(), button).on_hover_text(hint).clicked() {
        request = Some(next);
    }

    request
}
