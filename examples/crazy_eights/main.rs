//! Crazy Eights, with hidden hands, for two to four players.
//!
//! One engine serves the window, `--console` and the bots.

mod game;
mod looks;
mod words;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use game::CrazyEights;

fn main() -> AppExit {
    launch_board::<CrazyEights>("crazy_eights", |app, begins_with_setup| {
        app.add_plugins((
            BoardWindowPlugin::<CrazyEights>::new(begins_with_setup),
            DebugUiPlugin::default(),
        ));
    })
}
