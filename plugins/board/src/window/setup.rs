//! The set-up screen, which only fills in the next game's options and players.

use bevy::prelude::*;
use troupe_modules::{KeepAwake, Modules};
use troupe_referee::NextSetup;
use troupe_screen::{
    Panels,
    egui::{self, RichText},
};

use super::{
    Looks,
    panel::{GOLD, RED},
};
use crate::{Match, NewMatch, Player, Players, mount::Options};

pub(super) const NAME: &str = "setup";

pub(super) fn show<G: Looks>(
    mut panels: Panels,
    sitting: Res<Match<G>>,
    mut options: ResMut<NextSetup<Options<G>>>,
    mut players: ResMut<NextSetup<Players>>,
    mut modules: ResMut<Modules>,
    mut requests: MessageWriter<NewMatch>,
    mut awake: MessageWriter<KeepAwake>,
) -> Result {
    // A game that was continued, loaded or joined needs no setting up.
    let mut is_done = sitting.check_reset().is_err();
    panels.dialog(NAME, egui::Align2::CENTER_CENTER, |ui| {
        ui.spacing_mut().item_spacing.y = 9.0;
        ui.spacing_mut().interact_size.y = 25.0;
        ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
        ui.label(RichText::new(G::TITLE).font(egui::FontId::monospace(28.0)).color(GOLD));
        let mut count = players.count();
        if G::SEATS.len() > 1 {
            ui.add(egui::Slider::new(&mut count, G::SEATS).text("players"));
            players.resize(count.into(), Player::best::<G>(count));
        }
        let suits = |kind: &Player| match kind {
            Player::Human => true,
            Player::Bot(bot) => bot.suits::<G>(count).is_ok(),
        };
        for (number, player) in (1..).zip(players.iter_mut()) {
            ui.horizontal(|ui| {
                ui.label(format!("Player {number}"));
                for kind in Player::ALL.into_iter().filter(suits) {
                    ui.selectable_value(player, kind, kind.to_string());
                }
            });
        }
        G::edit(ui, &mut options.0.0);
        let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        match players.check::<G>(&options.0.0) {
            Err(problem) => _ = ui.colored_label(RED, problem.to_string()),
            Ok(()) if ui.button("Start (Enter)").clicked() || is_entered => {
                requests.write(NewMatch);
                is_done = true;
            }
            Ok(()) => {}
        }
    });
    if is_done {
        awake.write(KeepAwake);
        modules.end(NAME)?;
    }
    Ok(())
}

/// Offers every seat to guests, when hosting begins from a game that has no seat for one.
#[cfg(feature = "net")]
pub(super) fn make_room_for_guests<G: Looks>(
    link: Res<troupe_net::Link>,
    sitting: Res<Match<G>>,
    mut players: ResMut<NextSetup<Players>>,
    mut modules: ResMut<Modules>,
) -> Result {
    // At the start, the command line has said who plays.
    if !link.is_added()
        && matches!(*link, troupe_net::Link::Hosting { .. })
        && sitting.check_reset().is_ok()
        && !players.iter().skip(1).any(|&player| player == Player::Human)
    {
        players.fill(Player::Human);
        modules.switch(NAME, troupe_modules::ModuleState::On)?;
    }
    Ok(())
}
