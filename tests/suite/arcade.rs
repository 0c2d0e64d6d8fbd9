//! Asteroids and spacewar.

mod asteroids;
mod runs;
mod saucers;
mod spacewar;

use bevy::ecs::query::QueryFilter;
use serde::de::DeserializeOwned;

use crate::{
    asteroids_example::game as asteroids_game,
    common::*,
    space::{
        Side,
        guns::{Fire, Missile},
        hyperspace::Jump,
        score::{Score, ScoreKeeper},
        ship::Ship,
    },
    spacewar_example::game as spacewar_game,
};

fn parsed<T: DeserializeOwned>(text: &str) -> T {
    let ron =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    ron.from_str(text).unwrap()
}

fn asteroids_plugin() -> asteroids_game::AsteroidsPlugin {
    use asteroids_game::*;
    AsteroidsPlugin { setup: default(), ships: parsed(SHIP), tuning: parsed(RULES), is_demo: false }
}

fn spacewar_plugin(rival: spacewar_game::Player) -> spacewar_game::SpacewarPlugin {
    use spacewar_game::*;
    let setup = Setup { players: (Player::Human, rival) };
    SpacewarPlugin { setup, ships: parsed(SHIP), tuning: parsed(RULES), is_demo: false }
}

/// Asteroids after its first step, with the ship in the middle and nothing else.
fn empty_sky(seed: u64, off: &[&str]) -> TestGame {
    let mut game = TestGame::new(seed, asteroids_plugin());
    vanish::<With<asteroids_game::rocks::Rock>>(&mut game);
    off.iter().for_each(|module| _ = game.switch(module, ModuleState::Off));
    game.run_steps(1);
    game
}

/// Sets a scene between steps, which a game itself may not do.
fn put(game: &mut TestGame, object: impl Bundle) {
    game.app.world_mut().spawn(object);
    bevy_troupe::flow::sanction_writes(game.app.world_mut());
}

fn vanish<F: QueryFilter>(game: &mut TestGame) {
    let world = game.app.world_mut();
    for entity in world.query_filtered::<Entity, F>().iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    bevy_troupe::flow::sanction_writes(world);
}

fn count<C: Component>(game: &mut TestGame) -> usize {
    game.all::<Id, With<C>>().len()
}

fn keeper(game: &mut TestGame) -> ScoreKeeper {
    game.single::<ScoreKeeper, ()>()
}

fn award(game: &mut TestGame, points: u32) {
    put(game, Score::points(Side(0), points));
    game.run_steps(1);
}

/// Runs steps until something holds, and says how many.
#[track_caller]
fn until(game: &mut TestGame, most: u64, holds: impl Fn(&mut TestGame) -> bool) -> u64 {
    let steps = (1..=most).find(|_| {
        game.run_steps(1);
        holds(game)
    });
    steps.expect("it should have happened by now")
}
