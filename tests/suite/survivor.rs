mod determinism;
mod rules;
mod switching;

use crate::{
    common::*,
    example::game::{Setup, SurvivorPlugin, legend},
};

pub fn on_map(text: &str) -> TestGame {
    let map = MapFile::parse(text, &legend()).unwrap();
    TestGame::new(1, (TroupePlugins, SurvivorPlugin(Setup { map: Some(map), ..default() })))
}

pub fn without_actors(text: &str) -> TestGame {
    let mut game = on_map(text);
    game.switch("actors", ModuleState::Off);
    game
}

/// A small town in which the hero cannot die.
pub fn town<M>(seed: u64, plugins: impl ModuleContents<M>) -> TestGame {
    let endless = |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = true;
    TestGame::new(
        seed,
        (plugins, SurvivorPlugin(Setup { size: 40, actors: Some(30), map: None }), endless),
    )
}

pub fn hero(game: &mut TestGame) -> Position {
    game.single::<Position, With<Seat>>()
}

pub fn others(game: &mut TestGame) -> Vec<Position> {
    game.all::<Position, With<Mind>>()
}

pub fn log(game: &TestGame) -> Vec<String> {
    game.resource::<MessageLog>().lines().map(ToString::to_string).collect()
}
