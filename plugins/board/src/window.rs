//! Plays any game in a window. The game draws its board, and the rest is the same for all.

mod panel;
mod setup;

use std::{marker::PhantomData, time::Duration};

use bevy::prelude::*;
use troupe_history::{ContinueOffer, Replay};
use troupe_modules::{KeepAwake, Module, ModuleAppExt, ModuleState, Modules};
use troupe_referee::{Pace, Seat, Seats};
use troupe_screen::{EguiPrimaryContextPass, Panels, ScreenAppExt, ScreenPlugin, Slot, egui};

use crate::{Match, Play, Words, game::seats, players::has_match, words::name_of};

/// How a game looks.
pub trait Looks: Words {
    /// Draws a view into all of `ui`, and returns the move that a click means, legal or not.
    /// `moves` are the legal ones of whoever is looking, and there are none unless they are due.
    fn show(ui: &mut egui::Ui, view: &Self::View, moves: &[Self::Move]) -> Option<Self::Move>;

    /// Shows the options on the set-up screen.
    fn edit(_ui: &mut egui::Ui, _options: &mut Self::Options) {}
}

/// Adds the modules `board`, `panel` and `setup` to an app that has the game's
/// [`BoardPlugin`](crate::BoardPlugin).
pub struct BoardWindowPlugin<G> {
    begins_with_setup: bool,
    game: PhantomData<G>,
}

impl<G> BoardWindowPlugin<G> {
    /// With the set-up screen open at the start, or not.
    pub fn new(begins_with_setup: bool) -> Self {
        Self { begins_with_setup, game: PhantomData }
    }
}

impl<G: Looks> Plugin for BoardWindowPlugin<G> {
    fn build(&self, app: &mut App) {
        let has_game = || has_match::<G>;
        let is_free = || not(resource_exists::<ContinueOffer>);
        let state = if self.begins_with_setup { ModuleState::On } else { ModuleState::Off };
        app.world_mut().resource_mut::<Pace>().bot_delay = Duration::from_millis(450);
        #[cfg(feature = "net")]
        app.add_systems(
            Update,
            setup::make_room_for_guests::<G>
                .run_if(resource_exists_and_changed::<troupe_net::Link>),
        );
        app.add_plugins(ScreenPlugin)
            .init_resource::<Looker>()
            .init_resource::<panel::Log>()
            .add_systems(
                Update,
                (choose_looker::<G>, panel::keep_log::<G>).chain().run_if(has_game()),
            )
            .add_module(
                Module::new("board").about("Shows the game, and takes clicks"),
                move |app: &mut App| {
                    app.add_systems(EguiPrimaryContextPass, show_board::<G>.run_if(has_game()));
                },
            )
            .add_module(
                Module::new(panel::NAME).about("Shows the players, the moves and the buttons"),
                move |app: &mut App| {
                    app.add_slot(panel::NAME, Slot::right(290.0))
                        .add_systems(EguiPrimaryContextPass, panel::show::<G>.run_if(has_game()));
                },
            )
            .add_module(
                Module::new(setup::NAME).about("Chooses the next game").starting(state),
                move |app: &mut App| {
                    app.add_systems(
                        EguiPrimaryContextPass,
                        setup::show::<G>.run_if(is_free()).run_if(has_game()),
                    );
                },
            );
    }
}

/// The human whose view is on the screen.
#[derive(Resource, Default)]
struct Looker {
    seat: Option<Seat>,
    /// Another one who is due, and has to ask before their secrets are shown.
    next: Option<Seat>,
}

fn choose_looker<G: Looks>(
    sitting: Res<Match<G>>,
    all: Res<Seats>,
    replay: Option<Res<Replay>>,
    mut looker: ResMut<Looker>,
) {
    if let Some(company) = &all.company {
        *looker = Looker { seat: company.local.first().copied(), next: None };
        return;
    }
    let humans: Vec<_> =
        seats(sitting.seats()).filter(|&seat| !all.is_bot(seat) && replay.is_none()).collect();
    let seat = looker.seat.filter(|seat| humans.contains(seat));
    let due =
        sitting.due().filter(|seat| humans.contains(seat)).min_by_key(|&other| Some(other) != seat);
    *looker = match due {
        _ if G::IS_OPEN || humans.len() < 2 => {
            Looker { seat: due.or(seat).or(humans.first().copied()), next: None }
        }
        Some(due) if Some(due) != seat => Looker { seat: None, next: Some(due) },
        _ => Looker { seat, next: None },
    };
}

fn show_board<G: Looks>(
    mut panels: Panels,
    sitting: Res<Match<G>>,
    offer: Option<Res<ContinueOffer>>,
    modules: Res<Modules>,
    mut looker: ResMut<Looker>,
    mut seats: ResMut<Seats>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let seat = looker.seat.filter(|_| offer.is_none());
    let is_setting_up = modules.get(setup::NAME).is_some_and(|setup| setup.is_running());
    panels.room(|ui| {
        let mover = seat.filter(|_| !seats.is_held() && !is_setting_up);
        let moves = mover.map(|seat| sitting.legal_moves(seat)).unwrap_or_default();
        if let Some((play, seat)) = G::show(ui, &sitting.game().view(seat), &moves).zip(mover) {
            seats.submit(seat, Play(play));
            awake.write(KeepAwake);
        }
    });
    if let Some(next) = looker.next.filter(|_| offer.is_none()) {
        panels.dialog("pass", egui::Align2::CENTER_BOTTOM, |ui| {
            if ui
                .button(format!("I am {}, and nobody else is looking", name_of(&sitting, next)))
                .clicked()
            {
                looker.seat = Some(next);
            }
        });
    }
}
