use std::time::Duration;

use bevy::prelude::*;
use troupe_modules::{Chains, Faults, KeepAwake, ModuleHandle, ModuleState, Modules};
use troupe_screen::{
    bevy_egui::EguiContexts,
    egui::{self, Color32, RichText},
};

use crate::DebugUi;

pub(crate) fn draw_modules(
    mut contexts: EguiContexts,
    mut modules: ResMut<Modules>,
    chains: Res<Chains>,
    faults: Res<Faults>,
    mut debug: ResMut<DebugUi>,
    mut shows_time: Local<bool>,
    mut awake: MessageWriter<KeepAwake>,
) -> Result {
    let (mut request, mut chain, mut is_paused) = (None, None, modules.is_game_paused());
    let window = egui::Window::new("Modules")
        .open(&mut debug.is_open)
        .default_pos([12.0, 48.0])
        .default_height(600.0);
    window.resizable(false).fade_in(false).show(contexts.ctx_mut()?, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| {
            egui::Grid::new("modules").striped(true).spacing([14.0, 6.0]).show(ui, |ui| {
                for module in in_families(&modules) {
                    request = request.take().or(switches(ui, module, &faults));
                    if *shows_time {
                        time(ui, module);
                    }
                    ui.end_row();
                }
            });
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                ui.checkbox(&mut is_paused, "Pause the game");
                ui.checkbox(&mut shows_time, "Show time");
            });
            ui.horizontal(|ui| {
                chains.iter().next().inspect(|_| _ = ui.label("Chains"));
                chain = chains.iter().filter(|chain| ui.button(&chain.name).clicked()).last();
            });
        });
    });
    if *shows_time {
        modules.measure();
        awake.write(KeepAwake);
    }
    if is_paused != modules.is_game_paused() {
        modules.pause_game(is_paused);
    }
    chain.map_or(Ok(()), |chain| modules.start_chain(chain))?;
    Ok(request.map_or(Ok(()), |(name, state): (String, _)| modules.switch(&name, state))?)
}

/// The modules in the order of adding, each followed by its alternatives.
fn in_families(modules: &Modules) -> impl Iterator<Item = &ModuleHandle> {
    modules.iter().filter(|module| module.alternative_to().is_none()).flat_map(|head| {
        let alternatives =
            modules.iter().filter(|other| other.alternative_to() == Some(head.name()));
        std::iter::once(head).chain(alternatives)
    })
}

/// Draws a module's name, state and buttons, and returns the switch that the user has asked for.
fn switches(
    ui: &mut egui::Ui,
    module: &ModuleHandle,
    faults: &Faults,
) -> Option<(String, ModuleState)> {
    use ModuleState::*;
    let (name, state) = (module.name(), module.state());
    let mut request = None;

    let prefix = if module.alternative_to().is_some() { "or " } else { "" };
    let checkbox =
        ui.checkbox(&mut state.is_showing(), RichText::new(format!("{prefix}{name}")).strong());
    if checkbox.on_hover_ui(|ui| describe(ui, module)).changed() {
        request = Some(match module.alternative_to() {
            _ if !state.is_showing() => (name, On),
            // Unticking a stand-in brings back what it stood in for.
            Some(head) => (head, On),
            None => (name, Off),
        });
    }

    let color = match state {
        On => Color32::from_rgb(110, 190, 110),
        Paused => Color32::from_rgb(220, 170, 70),
        Off => Color32::GRAY,
        Failed => Color32::from_rgb(255, 110, 100),
    };
    let label = ui.label(RichText::new(format!("{state:6}")).monospace().color(color));
    if let Some(fault) = faults.of(name) {
        label.on_hover_text(fault.to_string());
    }

    let (verb, next) = if state == Paused { ("Resume", On) } else { ("Pause", Paused) };
    let button = egui::Button::new(verb).min_size(egui::vec2(58.0, 0.0));
    let hint = "A paused module takes no input and does no processing, but still draws.";
    if ui.add_enabled(state.is_showing(), button).on_hover_text(hint).clicked() {
        request = Some((name, next));
    }
    request.map(|(name, state)| (name.to_owned(), state))
}

fn describe(ui: &mut egui::Ui, module: &ModuleHandle) {
    let footprint = module.footprint();
    if !module.about().is_empty() {
        ui.strong(module.about());
    }
    module.needs().for_each(|need| _ = ui.label(format!("Needs {need}")));
    ui.label(format!("Systems that are switched: {}", footprint.systems));
    ui.separator();
    ui.label("Not switched: its resources and component hooks");
    for (count, what) in [
        (footprint.exempt_systems, "Exempt systems"),
        (footprint.free_observers, "Observers"),
        (footprint.sub_app_systems, "Render world systems"),
    ] {
        ui.label(format!("{what}: {count}"));
    }
}

fn time(ui: &mut egui::Ui, module: &ModuleHandle) {
    let micros =
        |time: Duration| RichText::new(format!("{:7.1} µs", time.as_secs_f64() * 1e6)).monospace();
    let mut times = module.times();
    ui.label(micros(times.iter().map(|(_, time)| *time).sum())).on_hover_ui(|ui| {
        times.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        for (system, time) in times.iter().take(12) {
            ui.horizontal(|ui| (ui.label(micros(*time)), ui.label(system)));
        }
    });
}
