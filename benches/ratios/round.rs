//! Survivor's frame from the hero's move to the hero's next turn, with everybody else's turns in it.

use bevy::prelude::*;
use bevy_troupe::{prelude::*, testing::TestGame};

use crate::{
    example::game::{Setup, SurvivorPlugin, legend, walking::Wait},
    timing::{millis, percentile},
};

const ROUNDS: usize = 300;

pub fn run() {
    match std::env::var("MOVING_AI_MAPS") {
        Ok(folder) => {
            let map = MapFile::read(format!("{folder}/Berlin_0_256.map"), &legend()).unwrap();
            play("Berlin_0_256", Setup { map: Some(map), actors: Some(2000), ..default() });
        }
        Err(_) => println!("round, Berlin_0_256: set MOVING_AI_MAPS to the folder that holds it"),
    }
    for (size, actors) in [(256, 2000), (810, 20_000)] {
        play(&format!("town of {size}"), Setup { size, actors: Some(actors), map: None });
    }
}

fn play(name: &str, setup: Setup) {
    setup.validate().unwrap();
    let endless = |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = true;
    let mut game = TestGame::new(1, (TroupePlugins, SurvivorPlugin(setup), endless));
    let before = game.all::<Id, With<Mind>>().len();
    let mut times: Vec<_> = (0..ROUNDS).map(|_| millis(|| game.act(Wait).unwrap())).collect();
    let [median, p99, worst] = [50, 99, 100].map(|percent| percentile(&mut times, percent));
    let (after, actions) =
        (game.all::<Id, With<Mind>>().len(), game.progress().actions as usize / ROUNDS);
    println!(
        "round, {name}, {before} actors ({after} left after {ROUNDS} rounds, {actions} actions a round): \
         median {median:.2} ms, p99 {p99:.2} ms, worst {worst:.2} ms"
    );
}
