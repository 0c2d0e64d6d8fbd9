//! The side panel: who plays, what has happened, and what else a player can do.

use bevy::prelude::*;
use troupe_history::HistoryRequest;
use troupe_modules::{ModuleState, Modules};
use troupe_referee::{AnyAction, GameStarted, Refused, Restored, Seat, Seats};
use troupe_screen::palette::BRIGHT;
pub(super) use troupe_screen::palette::{GOLD, RED};
use troupe_screen::{
    Panels,
    egui::{self, Color32, RichText},
};

use super::{Looker, Looks, setup};
use crate::{
    Match, Player, Players, Resign, Stage, Stop,
    game::seats,
    words::{News, is_ours, name_of, status},
};

pub(super) const NAME: &str = "panel";
/// The module that the Network button opens, if the app has it.
const LOBBY: &str = "lobby";
const LONGEST_LOG: usize = 600;

#[derive(Resource, Default)]
pub(super) struct Log {
    /// Each with who may read it.
    lines: Vec<(Option<Seat>, String)>,
    refusal: Option<String>,
    moves: u64,
}

pub(super) fn keep_log<G: Looks>(
    sitting: Res<Match<G>>,
    mut news: News<G>,
    mut refusals: MessageReader<Refused>,
    seats: Res<Seats>,
    (mut started, mut restored): (MessageReader<GameStarted>, MessageReader<Restored>),
    mut log: ResMut<Log>,
) {
    // A guest's game is restored at every move.
    let goes_on = sitting.told.is_some() && sitting.moves >= log.moves;
    if started.read().count() + restored.read().count() > 0 && !goes_on {
        *log = default();
    }
    log.moves = sitting.moves;
    for line in news.read(&sitting) {
        log.lines.push(line);
        log.refusal = None;
    }
    let surplus = log.lines.len().saturating_sub(LONGEST_LOG);
    log.lines.drain(..surplus);
    log.refusal = refusals
        .read()
        .filter(|refused| is_ours(refused, &seats))
        .last()
        .map(|refused| refused.reason.to_string())
        .or(log.refusal.take());
}

pub(super) fn show<G: Looks>(
    mut panels: Panels,
    sitting: Res<Match<G>>,
    (players, looker): (Res<Players>, Res<Looker>),
    mut log: ResMut<Log>,
    mut all: ResMut<Seats>,
    mut modules: ResMut<Modules>,
    mut history: MessageWriter<HistoryRequest>,
) -> Result {
    let (mut wants_new, mut wants_lobby) = (false, false);
    let is_guest = all.is_guest();
    panels.show(NAME, |ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
        ui.label(RichText::new(G::TITLE).font(egui::FontId::monospace(22.0)).color(GOLD));
        for (seat, player) in seats(sitting.seats()).zip(players.iter()) {
            let color = if sitting.due().any(|due| due == seat) { BRIGHT } else { Color32::GRAY };
            let player = if *player == Player::Human && all.is_bot(seat) {
                Player::best::<G>(sitting.seats())
            } else {
                *player
            };
            let is_own = all.company.is_some() && looker.seat == Some(seat);
            let player = if is_own { "you".to_owned() } else { player.to_string() };
            ui.colored_label(color, format!("{:<14}{player}", name_of(&sitting, seat)));
        }
        ui.separator();
        ui.horizontal(|ui| {
            let requests = [
                ("Undo", HistoryRequest::Undo),
                ("Redo", HistoryRequest::Redo),
                ("Save", HistoryRequest::QuickSave),
                ("Load", HistoryRequest::QuickLoad),
            ];
            history.write_batch(
                requests
                    .into_iter()
                    .filter(|(label, _)| {
                        ui.add_enabled(!is_guest, egui::Button::new(*label)).clicked()
                    })
                    .map(|(_, request)| request),
            );
        });
        ui.horizontal(|ui| {
            let seat = looker.seat.filter(|_| sitting.stage() != Stage::Over && !all.is_held());
            for (label, action, seat) in [
                ("Resign", AnyAction::from(Resign), seat),
                ("Stop", Stop.into(), seat.filter(|_| !is_guest)),
            ] {
                if let (true, Some(seat)) =
                    (ui.add_enabled(seat.is_some(), egui::Button::new(label)).clicked(), seat)
                {
                    all.submit(seat, action);
                }
            }
            wants_new = ui.add_enabled(!is_guest, egui::Button::new("New game")).clicked();
        });
        wants_lobby = modules.get(LOBBY).is_some() && ui.button("Network").clicked();
        ui.separator();
        let color = if sitting.stage() == Stage::Over { GOLD } else { BRIGHT };
        ui.label(RichText::new(status(&sitting)).font(egui::FontId::monospace(17.0)).color(color));
        ui.colored_label(RED, log.refusal.as_deref().unwrap_or(" "));
        let lines = log.lines.iter().rev().filter(|(reader, _)| *reader == looker.seat);
        lines.take(40).for_each(|(_, line)| _ = ui.label(line));
    });
    if wants_lobby {
        modules.switch(LOBBY, ModuleState::On)?;
    }
    match sitting.check_reset() {
        Ok(()) if wants_new => modules.switch(setup::NAME, ModuleState::On)?,
        Err(refusal) if wants_new => log.refusal = Some(refusal.to_string()),
        _ => {}
    }
    Ok(())
}
