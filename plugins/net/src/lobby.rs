//! A panel from which to host and join, and which shows who is there.

use std::time::Duration;

use bevy::prelude::*;
use troupe_modules::{KeepAwake, Module, ModuleAppExt, ModuleState, Modules};
use troupe_screen::palette::{BRIGHT, GOLD, RED};
use troupe_screen::{
    EguiPrimaryContextPass, Panels, ScreenAppExt, ScreenPlugin, Slot,
    egui::{self, Color32, RichText},
};

use crate::{
    HostOptions, JoinOptions, Link, NetPlugin, NetRequest, Party, Presence, address::DEFAULT_PORT,
    limits,
};

/// Adds the module `lobby`. It starts off, and comes on whenever the [`Link`] changes.
#[derive(Default)]
pub struct LobbyPlugin;

impl LobbyPlugin {
    /// The module's name.
    pub const NAME: &str = "lobby";
}

impl Plugin for LobbyPlugin {
    fn build(&self, app: &mut App) {
        let module = Module::new(Self::NAME).about("Hosts and joins network games");
        app.add_plugins((NetPlugin, ScreenPlugin))
            .add_systems(Update, come_on.run_if(resource_changed::<Link>))
            .add_module(module.starting(ModuleState::Off), |app: &mut App| {
                app.add_slot(Self::NAME, Slot::left(280.0))
                    .add_systems(EguiPrimaryContextPass, show);
            });
    }
}

fn come_on(link: Res<Link>, mut modules: ResMut<Modules>, mut last: Local<String>) -> Result {
    // A new secret alone is no news.
    if std::mem::replace(&mut *last, link.to_string()) != *last && *link != Link::Offline {
        modules.switch(LobbyPlugin::NAME, ModuleState::On)?;
    }
    Ok(())
}

#[derive(Default)]
struct Form {
    name: String,
    address: String,
    token: String,
    stands_in: bool,
}

fn show(
    mut panels: Panels,
    (link, party): (Res<Link>, Res<Party>),
    mut form: Local<Form>,
    mut modules: ResMut<Modules>,
    mut requests: MessageWriter<NetRequest>,
    mut awake: MessageWriter<KeepAwake>,
) -> Result {
    let (mut request, mut hides) = (None, false);
    panels.show(LobbyPlugin::NAME, |ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Network").font(egui::FontId::monospace(22.0)).color(GOLD));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                hides = ui.button("Hide").clicked();
            });
        });
        let is_bad = matches!(*link, Link::Ended { is_failure: true, .. } | Link::Rejoining);
        ui.colored_label(if is_bad { RED } else { BRIGHT }, link.to_string());
        egui::ScrollArea::vertical().show(ui, |ui| {
            request = match &*link {
                Link::Offline => form.show(ui),
                Link::Ended { .. } => ui.button("Back").clicked().then_some(NetRequest::Leave),
                _ => show_party(ui, &link, &party),
            };
        });
    });
    if let Some(request) = request {
        requests.write(request);
        awake.write(KeepAwake);
    }
    Ok(if hides { modules.switch(LobbyPlugin::NAME, ModuleState::Off) } else { Ok(()) }?)
}

impl Form {
    fn show(&mut self, ui: &mut egui::Ui) -> Option<NetRequest> {
        let this_machine = format!("127.0.0.1:{DEFAULT_PORT}");
        for (label, text, hint, most) in [
            ("Your name", &mut self.name, "", limits::NAME_LENGTH),
            ("Address", &mut self.address, &*this_machine, 300),
            ("Token", &mut self.token, "a host can leave it empty", 300),
        ] {
            ui.label(label);
            ui.add(egui::TextEdit::singleline(text).hint_text(hint).char_limit(most));
        }
        let Self { name, address, token, .. } = self;
        let (name, address, token) = (name.clone(), address.clone(), token.clone());
        ui.separator();
        let join = JoinOptions { address, token, name, ..default() };
        let watches = ui.horizontal(|ui| {
            [("Join", false), ("Watch", true)].into_iter().fold(None, |chosen, (label, watches)| {
                ui.button(label).clicked().then_some(watches).or(chosen)
            })
        });
        ui.separator();
        ui.label("To let other machines in, host on 0.0.0.0.");
        ui.checkbox(&mut self.stands_in, "A bot stands in for players who drop out");
        if ui.button("Host").clicked() {
            let JoinOptions { address, token, name, .. } = join;
            let stand_in_after = self.stands_in.then_some(Duration::from_secs(10));
            return Some(NetRequest::Host(HostOptions {
                address,
                token,
                name,
                stand_in_after,
                ..default()
            }));
        }
        watches.inner.map(|watches| NetRequest::Join(JoinOptions { watches, ..join }))
    }
}

fn show_party(ui: &mut egui::Ui, link: &Link, party: &Party) -> Option<NetRequest> {
    let mut request = None;
    if let Link::Hosting { token, .. } = link {
        ui.label("Guests need this token:");
        ui.label(RichText::new(token).font(egui::FontId::monospace(12.5)).color(GOLD));
        if ui.button("Copy the token").clicked() {
            ui.ctx().copy_text(token.clone());
        }
    }
    ui.separator();
    for place in &party.places {
        let is_away = matches!(place.presence, Presence::Away | Presence::StandIn);
        let is_empty = is_away || place.presence == Presence::Open;
        ui.colored_label(if is_empty { Color32::GRAY } else { BRIGHT }, place.to_string());
        if is_away
            && matches!(link, Link::Hosting { .. })
            && ui.button("Open it to anybody").clicked()
        {
            request = Some(NetRequest::Free(place.seat));
        }
    }
    if party.spectators > 0 {
        ui.label(format!("{} watching", party.spectators));
    }
    if party.is_gathering {
        ui.colored_label(GOLD, "The game begins once every seat is taken.");
    }
    ui.separator();
    ui.button("Leave").clicked().then_some(NetRequest::Leave).or(request)
}
