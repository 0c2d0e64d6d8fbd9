//! The mix, with no game.

mod pairs;
mod stages;
mod transactions;

use crate::common::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Ball(u32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Pin(u32);

/// A mix of balls and pins that starts with what `first` adds.
fn table(
    first: impl Fn(&mut Transaction) + Clone + Send + Sync + 'static,
    build: impl Fn(&mut App) + Send + Sync + 'static,
) -> TestGame {
    game(move |app| {
        let first = first.clone();
        let begin = move |mut mix: Transact<(Adds<Ball>, Adds<Pin>)>| first(&mut mix);
        build(app.add_kind::<Ball>("ball").add_kind::<Pin>("pin").add_systems(Start, begin));
    })
}

fn in_step(step: u64) -> impl Fn(Res<Progress>) -> bool + Clone {
    move |progress| progress.steps == step
}

fn balls(game: &mut TestGame) -> Vec<u32> {
    let mut numbers: Vec<_> = game.all::<Ball, ()>().iter().map(|ball| ball.0).collect();
    numbers.sort();
    numbers
}

#[test]
fn the_plugin_alone_brings_a_clock_of_60_hz_and_an_open_field() {
    let game = game(|app| _ = app.add_plugins(MixPlugin));
    assert_eq!(game.resource::<Clock>(), &Clock::hz(60));
    assert_eq!(game.resource::<Field>(), &Field::OPEN);
}
