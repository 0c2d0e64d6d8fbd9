//! Board and card games.

mod cards;
mod console;
mod engine;
mod mounted;

use bevy_troupe::{
    board::{Bot, Budget, MatchRefusal, Stage},
    referee::rand::SeedableRng,
};

use crate::{
    common::*,
    tictactoe::{Cell, Foul, Piece, Place, TicTacToe},
};

const SMALL: Budget = Budget { playouts: 300, positions: 20_000, depth: u8::MAX };

fn dice(seed: u64) -> Stream {
    Stream::seed_from_u64(seed)
}

fn fresh<G: Game>(seats: u8, seed: u64) -> Match<G> {
    Match::new(&default(), seats, &mut dice(seed)).unwrap()
}

fn choice<G: Game>(
    sitting: &Match<G>,
    bot: Bot,
    budget: Budget,
    dice: &mut Stream,
) -> (Seat, G::Move) {
    let seat = sitting.due().next().unwrap();
    (
        seat,
        bot.choose::<G>(&sitting.game().view(Some(seat)), seat, sitting.seats(), budget, dice)
            .unwrap(),
    )
}

fn winners<G: Game>(bots: &[Bot], seed: u64) -> Vec<Seat> {
    let (mut sitting, dice) = (fresh::<G>(bots.len() as u8, seed), &mut dice(!seed));
    while let Some(seat) = { sitting.due().next() } {
        let (_, play) = choice(&sitting, bots[usize::from(seat.0)], SMALL, dice);
        sitting.play(seat, &play, dice).unwrap();
    }
    sitting.winners().unwrap()
}

fn mounted<G: Game>(players: &[Player]) -> TestGame {
    let mut game = TestGame::new(3, BoardPlugin::<G> { players: players.to_vec(), ..default() });
    game.app.insert_resource(SMALL);
    game
}
