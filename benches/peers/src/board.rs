//! Tic-tac-toe beside the figures of boardgame.io 0.50.

use bevy::prelude::*;
use bevy_troupe::{
    board::{Bot, Budget, NewMatch},
    prelude::*,
    referee::rand::SeedableRng,
    testing::TestGame,
};

use crate::{race, tictactoe::TicTacToe};

const MOVES: u64 = 20_000;

/// `work` does `jobs` of it.
fn report(name: &str, baseline: f64, target: f64, jobs: u64, work: &mut dyn FnMut() -> u64) {
    let [rate] = race(21, jobs as usize, [work]).map(|micros| 1e6 / micros);
    let verdict = if rate >= baseline * target { "met" } else { "MISSED" };
    println!(
        "{name}: {rate:.0} a second, {:.1}x boardgame.io (target {target}x, {verdict})",
        rate / baseline
    );
}

fn random_players(is_endless: bool) -> TestGame {
    let players = vec![Player::Bot(Bot::Random); 2];
    let endless =
        move |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = is_endless;
    let mut game = TestGame::new(1, (BoardPlugin::<TicTacToe> { players, ..default() }, endless));
    game.resource_mut::<Pace>().steps_per_frame = u32::MAX;
    game
}

pub fn run() {
    let mut game = random_players(true);
    report("moves through the referee, in an endless run", 20_000.0, 25.0, MOVES, &mut || {
        assert_eq!(game.run_steps(MOVES), Status::Stopped);
        game.progress().actions
    });

    let mut game = random_players(false);
    // Bevy's fixed schedules would wake its threads for each game.
    game.resource_mut::<Time<Virtual>>().pause();
    game.still_frame();
    report(
        "the same with a restart, and no frame, for each game",
        20_000.0,
        25.0,
        MOVES,
        &mut || {
            let mut moves = 0;
            while moves < MOVES {
                game.app.world_mut().write_message(NewMatch);
                game.app.world_mut().run_schedule(RunFixedMainLoop);
                bevy_troupe::flow::clear_channels(game.app.world_mut());
                moves += game.progress().actions;
            }
            game.still_frame();
            moves
        },
    );

    let dice = &mut Stream::seed_from_u64(1);
    let empty =
        *Match::<TicTacToe>::new(&default(), 2, dice).expect("the usual options fit").game();
    for playouts in [1000, 20_000] {
        report(
            &format!("playouts, {playouts} for a move"),
            6000.0,
            200.0,
            playouts.into(),
            &mut || {
                let budget = Budget { playouts, ..default() };
                Bot::Mcts.choose::<TicTacToe>(&empty, Seat(0), 2, budget, dice).is_some().into()
            },
        );
    }
}
