//! The keys that start a game against the bot, or between two players.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{Player, Setup};
use crate::space::screens::Play;

pub fn plugin(app: &mut App) {
    let bindings =
        Bindings::default().message("Against the bot", Rival(Player::Bot)).key(Typed('1'));
    app.add_message::<Rival>()
        .add_bindings(bindings.message("Two players", Rival(Player::Human)).key(Typed('2')))
        .add_systems(PreUpdate, choose_rival.after(PlayerSystems));
}

#[derive(Message, Clone, Copy)]
struct Rival(Player);

fn choose_rival(
    mut choices: MessageReader<Rival>,
    mut next: ResMut<NextSetup<Setup>>,
    mut play: MessageWriter<Play>,
) {
    for &Rival(rival) in choices.read() {
        next.players = (Player::Human, rival);
        play.write(Play);
    }
}
