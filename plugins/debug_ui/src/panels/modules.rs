//! Switches modules, and keeps a set of them as a chain.

use std::time::Duration;

use bevy::prelude::*;
use troupe_modules::{Chains, Faults, KeepAwake, ModuleHandle, ModuleState, Modules};
use troupe_screen::egui::{self, RichText};

use crate::{
    DebugUi,
    panel::{self, AllPanels},
    widgets::*,
};

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Modules", "Switches modules", show, |_: &mut App| {});
}

type Switches = Vec<(String, ModuleState)>;

#[derive(Default)]
struct State {
    shows_time: bool,
    /// The module that runs alone, and how all were before.
    solo: Option<(String, Switches)>,
    chain_name: String,
    notice: String,
}

fn show(
    InMut(ui): InMut<egui::Ui>,
    (mut modules, mut chains): (ResMut<Modules>, ResMut<Chains>),
    (faults, panels, debug): (Res<Faults>, Res<AllPanels>, Res<DebugUi>),
    mut state: Local<State>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let is_panel =
        |module: &ModuleHandle| panels.iter().any(|panel| panel.module.name() == module.name());
    let (tools, game): (Vec<_>, Vec<_>) = in_families(&modules).cloned().partition(is_panel);
    let (mut switches, mut is_paused) = (Switches::new(), modules.is_game_paused());
    ui.horizontal(|ui| {
        if ui.checkbox(&mut is_paused, "Pause the game").changed() {
            modules.pause_game(is_paused);
        }
        ui.checkbox(&mut state.shows_time, "Show time");
    });
    for (module, fault) in
        game.iter().chain(&tools).filter_map(|module| Some((module, faults.of(module.name())?)))
    {
        ui.colored_label(
            RED,
            format!("{} has failed in {}: {}", module.name(), fault.system, fault.error),
        );
        switches.extend(
            ui.button(format!("Retry {}", module.name()))
                .clicked()
                .then(|| (module.name().to_owned(), ModuleState::On)),
        );
    }
    egui::Grid::new("modules")
        .striped(true)
        .spacing([8.0, 3.0])
        .min_col_width(30.0)
        .num_columns(5)
        .show(ui, |ui| {
            for module in &game {
                switches.extend(row(ui, module));
                if solo_button(ui, module, &state) {
                    switches = toggle_solo(module, &game, &mut state);
                }
                if state.shows_time {
                    time(ui, module)
                } else {
                    ties(ui, module)
                }
                ui.end_row();
            }
        });
    heading(ui, "Chains");
    ui.horizontal_wrapped(|ui| {
        if let Some(chain) = chains.iter().filter(|chain| ui.button(&chain.name).clicked()).last() {
            state.notice =
                modules.start_chain(chain).err().map(|error| error.to_string()).unwrap_or_default();
        }
    });
    ui.horizontal(|ui| {
        field(ui, &mut state.chain_name, "chain name", 130.0);
        if ui
            .add_enabled(
                !state.chain_name.trim().is_empty(),
                egui::Button::new("Save these as a chain"),
            )
            .clicked()
        {
            state.notice = save_chain(state.chain_name.trim(), &game, &debug, &mut chains)
                .unwrap_or_else(|error| error.to_string());
        }
    });
    hint(ui, &state.notice);
    if state.shows_time {
        modules.measure();
        awake.write(KeepAwake);
    }
    // Each name has come from the list of modules.
    switches.iter().for_each(|(name, state)| _ = modules.switch(name, *state));
}

/// The modules in the order of adding, each followed by its alternatives.
fn in_families(modules: &Modules) -> impl Iterator<Item = &ModuleHandle> {
    modules.iter().filter(|module| module.alternative_to().is_none()).flat_map(|head| {
        let alternatives =
            modules.iter().filter(|other| other.alternative_to() == Some(head.name()));
        std::iter::once(head).chain(alternatives)
    })
}

/// Draws a module's name, state and pause button, and returns the switch that the user has asked for.
fn row(ui: &mut egui::Ui, module: &ModuleHandle) -> Option<(String, ModuleState)> {
    use ModuleState::*;
    let (name, state) = (module.name(), module.state());
    let prefix = if module.alternative_to().is_some() { "or " } else { "" };
    let checkbox =
        ui.checkbox(&mut state.is_showing(), RichText::new(format!("{prefix}{name}")).strong());
    let ticked = checkbox.on_hover_ui(|ui| describe(ui, module)).changed().then(|| {
        match module.alternative_to() {
            _ if !state.is_showing() => (name, On),
            // Unticking a stand-in brings back what it stood in for.
            Some(head) => (head, On),
            None => (name, Off),
        }
    });
    let color = match state {
        On => GREEN,
        Paused => GOLD,
        Off => FAINT,
        Failed => RED,
    };
    ui.label(RichText::new(format!("{state:6}")).monospace().color(color));
    let button =
        ui.add_enabled(state.is_showing(), egui::Button::new("Pause").selected(state == Paused));
    let paused = button
        .on_hover_text("A paused module takes no input and does no processing, but still draws.")
        .clicked();
    ticked
        .or(paused.then_some((name, if state == Paused { On } else { Paused })))
        .map(|(name, state)| (name.to_owned(), state))
}

fn solo_button(ui: &mut egui::Ui, module: &ModuleHandle, state: &State) -> bool {
    let is_solo = state.solo.as_ref().is_some_and(|(name, _)| name == module.name());
    let button = ui.add(egui::Button::new("Solo").selected(is_solo));
    button
        .on_hover_text("Switches off all that it does not need. Click again to go back.")
        .clicked()
}

fn toggle_solo(module: &ModuleHandle, all: &[ModuleHandle], state: &mut State) -> Switches {
    let now = || {
        all.iter()
            .filter(|other| other.state() != ModuleState::Failed)
            .map(|other| (other.name().to_owned(), other.state()))
            .collect()
    };
    let (name, before) = state.solo.take().unwrap_or_else(|| (String::new(), now()));
    if name == module.name() {
        return before;
    }
    state.solo = Some((module.name().to_owned(), before));
    all.iter()
        .map(|other| (other.name().to_owned(), ModuleState::Off))
        .chain([(module.name().to_owned(), ModuleState::On)])
        .collect()
}

fn ties(ui: &mut egui::Ui, module: &ModuleHandle) {
    let needs = module.needs().collect::<Vec<_>>().join(", ");
    let words = if needs.is_empty() { module.about().to_owned() } else { format!("Needs {needs}") };
    ui.add(egui::Label::new(RichText::new(words).color(FAINT)).wrap());
}

fn describe(ui: &mut egui::Ui, module: &ModuleHandle) {
    let footprint = module.footprint();
    if !module.about().is_empty() {
        ui.strong(module.about());
    }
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

/// Adds it to the game's chains, writes it to a file for `--modules`, and says where that is.
fn save_chain(
    name: &str,
    modules: &[ModuleHandle],
    debug: &DebugUi,
    chains: &mut Chains,
) -> Result<String, Box<dyn std::error::Error>> {
    let state =
        |module: &ModuleHandle| if module.is_showing() { module.state() } else { ModuleState::Off };
    let links: String = modules
        .iter()
        .map(|module| format!("    (name: {:?}, state: {}),\n", module.name(), state(module)))
        .collect();
    let text = format!("[(name: {name:?}, modules: [\n{links}])]\n");
    Chains::parse(name, &text)?.iter().cloned().for_each(|chain| chains.insert(chain));
    let Some(folder) = &debug.folder else {
        return Ok("It lasts until the game is closed.".to_owned());
    };
    let stem: String = name
        .chars()
        .take(60)
        .map(|letter| if letter.is_alphanumeric() { letter } else { '_' })
        .collect();
    let path = folder.join(format!("{stem}.chain.ron"));
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(&path, text))
        .map_err(|error| format!("{}: {error}.", path.display()))?;
    Ok(format!("Saved as {}.", path.display()))
}
