//! Connect Four. One engine serves the window, `--console` and the bots.

mod game;
mod looks;
mod words;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use game::ConnectFour;

fn main() -> AppExit {
    launch_board::<ConnectFour>("connect_four", |app, begins_with_setup| {
        app.add_plugins((
            BoardWindowPlugin::<ConnectFour>::new(begins_with_setup),
            DebugUiPlugin::default(),
        ));
    })
}
