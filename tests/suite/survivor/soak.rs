//! Whole games by the bot, with the invariants checked as they go.

use std::collections::{BTreeMap, HashSet};

use super::*;
use crate::example::game::{clock::DAY, models::is_open, pack::Item, score::Score};

const RULES: &str = "attack barricade bash chime climb close dash drop drop_supplies fester fire infect invade kill \
    open push recruit resist rise search shock sleep sprint squint swap take throw upkeep use wait walk wound";
const BEHAVIOURS: &str = "cure delve eat explore fight flee follow fortify heal hide hunt listen loot recruit rest search \
    shelter shoot sleep smash sniff sprint throw tidy wander";

#[derive(Default)]
struct Tally {
    rules: BTreeMap<&'static str, u32>,
    behaviours: BTreeMap<&'static str, u32>,
    dawns: u64,
}

fn assert_invariants(game: &mut TestGame) {
    let bodies = game.all::<Position, With<Solid>>();
    assert_eq!(bodies.iter().collect::<HashSet<_>>().len(), bodies.len(), "two share a cell");
    assert!(
        bodies.iter().all(|&at| game.resource::<Levels>().terrain(at).is_some_and(is_open)),
        "somebody is in a wall"
    );
    let carried = game.all::<Pack, ()>().into_iter().flat_map(|pack| pack.to_vec());
    let serials: Vec<_> = carried.chain(game.all::<Item, ()>()).map(|item| item.serial).collect();
    assert_eq!(serials.iter().collect::<HashSet<_>>().len(), serials.len(), "an item is doubled");
    assert!(
        game.all::<Turn, ()>().iter().all(|turn| turn.wait().is_some_and(|wait| wait <= 200)),
        "a turn has stalled"
    );
}

/// Plays until the hero dies or a day has passed.
fn play(seed: u64, tally: &mut Tally) {
    let mut game =
        TestGame::new(seed, (TroupePlugins, survivor(Setup { size: 75, actors: None, map: None })));
    game.switch("autopilot", ModuleState::On)
        .switch("map_view", ModuleState::Off)
        .watch::<Applied>();
    let world = game.app.world_mut();
    let hero = world.query_filtered::<Entity, With<Seat>>().single(world).unwrap();
    world.entity_mut(hero).insert(Explanation::default());
    while game.progress().ticks < DAY && game.run_steps(4) == Status::Stopped {
        assert_invariants(&mut game);
        assert!(game.progress().steps < 20 + game.progress().ticks / 10, "time stands still");
        game.take::<Applied>()
            .iter()
            .for_each(|applied| *tally.rules.entry(applied.rule).or_default() += 1);
        let own =
            game.app.world().get::<Explanation>(hero).unwrap().steps().pop().map(|step| step.name);
        for name in game.all::<Memory, ()>().iter().filter_map(|memory| memory.doing).chain(own) {
            *tally.behaviours.entry(name.as_str()).or_default() += 1;
        }
    }
    assert!(game.progress().ticks >= DAY || game.status() == Status::Over, "{:?}", game.status());
    assert_eq!(game.findings(), []);
    tally.dawns += u64::from(game.resource::<Score>().nights);
}

#[test]
fn a_few_games_hold_the_invariants() {
    (0..2).for_each(|seed| play(seed, &mut default()));
}

#[test]
#[ignore = "takes minutes; add --nocapture"]
fn a_hundred_games_hold_the_invariants_and_use_every_rule_and_behaviour() {
    let mut tally = Tally::default();
    (0..100).for_each(|seed| play(seed, &mut tally));
    println!(
        "rules: {:?}\nbehaviours, sampled: {:?}\nthe bot saw the dawn in {} games",
        tally.rules, tally.behaviours, tally.dawns
    );
    for (counts, all) in [(tally.rules, RULES), (tally.behaviours, BEHAVIOURS)] {
        assert_eq!(
            counts.into_keys().collect::<Vec<_>>(),
            all.split_whitespace().collect::<Vec<_>>()
        );
    }
    assert!((10..=90).contains(&tally.dawns));
}

#[test]
#[ignore = "takes minutes"]
fn the_same_hundred_pass_verify() {
    for seed in 0..100 {
        let report =
            crate::cli::headless(&format!("--seed {seed} --size 75 --bot --verify --steps 3000"));
        assert!(report["steps"] == 3000 || !report["outcome"].is_null());
    }
}
