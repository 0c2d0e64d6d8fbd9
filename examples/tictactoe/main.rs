//! Tic-tac-toe, on boards of up to 10 by 10.
//!
//! One engine serves the window, `--console` and the bots.

mod game;
mod looks;
mod words;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use game::TicTacToe;

fn main() -> AppExit {
    launch_board::<TicTacToe>("tictactoe", |app, begins_with_setup| {
        app.add_plugins((
            BoardWindowPlugin::<TicTacToe>::new(begins_with_setup),
            DebugUiPlugin::default(),
        ));
    })
}
