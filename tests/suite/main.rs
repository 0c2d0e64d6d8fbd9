//! Every integration test, in one binary, since each binary has to link Bevy.

mod actors;
mod arcade;
mod board;
mod cli;
mod common;
mod debug_ui;
mod flow;
mod grid;
mod history;
mod levels;
mod manual;
mod map_view;
mod mix;
mod modules;
mod net;
mod panels;
mod player;
mod referee;
mod screen;
mod survivor;
mod window;

#[path = "../../examples/survivor"]
mod example {
    pub mod game;
}

#[path = "../support/messy.rs"]
mod messy;

#[path = "../../examples/space/mod.rs"]
mod space;

#[path = "../../examples/asteroids"]
mod asteroids_example {
    pub mod game;
}

#[path = "../../examples/spacewar"]
mod spacewar_example {
    pub mod game;
}

#[path = "../../examples/tictactoe/game.rs"]
#[expect(dead_code, reason = "the front ends use the rest")]
mod tictactoe;

#[path = "../../examples/connect_four/game.rs"]
#[expect(dead_code, reason = "the front ends use the rest")]
mod connect_four;

#[path = "../../examples/crazy_eights/game.rs"]
mod crazy_eights;

#[path = "../../examples/sokoban.rs"]
#[expect(dead_code, reason = "it has its own tests, and a `main`")]
mod sokoban;

#[path = "../support/relay.rs"]
mod relay;
