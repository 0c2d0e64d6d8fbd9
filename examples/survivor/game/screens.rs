//! Title, game and death. Each is a module that ends itself, and a chain says what comes next.

use bevy::prelude::*;
use bevy_troupe::{history::ContinueOffer, prelude::*};

use super::{
    score::{HighScores, Score},
    style::{ALARM, BAD, FAINT, PLAIN, text, title},
};

pub fn plugin(app: &mut App) {
    let chains = Chains::parse("chains.ron", include_str!("../../../assets/survivor/chains.ron"));
    let is_over = || resource_exists::<Outcome>;
    let is_offered = || resource_exists::<ContinueOffer>;
    let screen = |name, about| Module::new(name).about(about).starting(ModuleState::Off);
    app.set_chains(chains.expect("assets/survivor/chains.ron should be valid"))
        .add_module(screen("title", "The first screen").modal(), move |app: &mut App| {
            let is_done = |keys: Res<Keys>| {
                keys.iter().any(|press| {
                    matches!(press.key, KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Space)
                })
            };
            app.add_systems(
                PreUpdate,
                end("title").after(ScreenSystems).run_if(is_done.or_else(is_offered())),
            )
            .add_systems(EguiPrimaryContextPass, show_title.run_if(not(is_offered())));
        })
        .add_module(screen("game", "Lasts as long as the hero does"), move |app: &mut App| {
            app.add_systems(Update, end("game").run_if(is_over()));
        })
        .add_module(screen("death", "The last screen"), move |app: &mut App| {
            app.add_systems(Update, end("death").run_if(not(is_over())))
                .add_systems(EguiPrimaryContextPass, show_death.run_if(is_over()));
        })
        .start_chain("play");
}

fn end(screen: &'static str) -> impl Fn(ResMut<Modules>) -> Result {
    move |mut modules| Ok(modules.end(screen)?)
}

fn show_title(mut panels: Panels, mut modules: ResMut<Modules>) -> Result {
    let mut is_done = false;
    panels.dialog("title", egui::Align2::CENTER_CENTER, |ui| {
        ui.label(
            egui::RichText::new("SURVIVOR")
                .font(egui::FontId::monospace(44.0))
                .color(egui_color(BAD))
                .extra_letter_spacing(8.0),
        );
        ui.add_space(8.0);
        text(ui, PLAIN, "The dead walk the streets of your town.");
        text(ui, PLAIN, "How many nights can you last?");
        ui.add_space(14.0);
        is_done = ui.button("Start (Enter)").clicked();
    });
    Ok(if is_done { modules.end("title") } else { Ok(()) }?)
}

fn show_death(
    mut panels: Panels,
    outcome: Res<Outcome>,
    (score, high, dice): (Res<Score>, Res<HighScores>, Res<Dice>),
    mut next: ResMut<NextGame>,
    mut history: MessageWriter<HistoryRequest>,
) {
    // Not in the middle, where the hero lies.
    panels.dialog("death", egui::Align2::CENTER_TOP, |ui| {
        title(ui, BAD, "You are dead");
        text(ui, PLAIN, &outcome.summary);
        let Score { turns, nights, kills, searches, .. } = *score;
        text(
            ui,
            FAINT,
            format!(
                "Turns {turns}   Nights {nights}   Kills {kills}   Searches {searches}   Seed {}",
                dice.seed()
            ),
        );
        text(ui, ALARM, format!("Score {}", score.points()));
        ui.add_space(6.0);
        for (place, entry) in (1..).zip(&high.0) {
            let color = if entry.seed == dice.seed() { ALARM } else { FAINT };
            text(ui, color, format!("{place}. {:>6}  {}", entry.points, entry.end));
        }
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            if ui.button("New game (r)").clicked() {
                next.start_another();
            }
            if ui.button("Undo (z)").clicked() {
                history.write(HistoryRequest::Undo);
            }
        });
    });
}
