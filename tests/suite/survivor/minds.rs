//! What the others do, by the hero's own actions.

use super::*;
use crate::example::game::{clock::HOUR, firearms::Fire, needs::Needs};

fn doing(game: &mut TestGame) -> &'static str {
    game.single::<Memory, ()>().doing.map_or("", Symbol::as_str)
}

#[test]
fn the_dead_follow_a_scent_round_corners() {
    let mut game = without_actors("######z#\n..@.....\n#######.\n........\n.#######\n........");
    game.type_text("llllljjhhhhhhhjj").settle().switch("actors", ModuleState::On);
    wait(&mut game, 2);
    assert_eq!(doing(&mut game), "sniff");
    wait(&mut game, 14);
    assert!(others(&mut game)[0].is_next_to(hero(&mut game)));
}

#[test]
fn a_shot_is_heard_through_a_wall_and_draws_the_dead() {
    let mut game = on_map("@}.#......s\n...#.......\n...#.......\n...........");
    game.type_text("l").settle().act(Fire(IVec2::Y)).unwrap();
    wait(&mut game, 2);
    assert_eq!(doing(&mut game), "listen");
    wait(&mut game, 24);
    assert!(others(&mut game)[0].is_next_to(hero(&mut game)));
}

#[test]
fn raiders_fight_the_townsfolk_and_the_dead() {
    for map in ["@#Rc", "@#Rs"] {
        let mut game = on_map(map);
        wait(&mut game, 25);
        assert_eq!(kinds(&mut game).len(), 1, "{map}");
    }
}

#[test]
fn a_civilian_loots_eats_and_at_night_shuts_itself_in_and_sleeps() {
    let mut game = on_map("@##+.c.p$");
    game.switch("events", ModuleState::Off).watch::<Applied>();
    let world = game.app.world_mut();
    let mut needs = world.query_filtered::<&mut Needs, With<Mind>>().single_mut(world).unwrap();
    (needs.fed_until, needs.awake_until) = (HOUR, 20 * HOUR);
    wait(&mut game, 13 * 30);
    let rules: Vec<_> = game.take::<Applied>().iter().map(|applied| applied.rule).collect();
    assert!(
        ["take", "use", "barricade", "sleep"].iter().all(|rule| rules.contains(rule)),
        "{rules:?}"
    );
    assert_eq!((terrain(&game, 3).as_str(), doing(&mut game)), ("reinforced door", "sleep"));
}

#[test]
fn a_decision_is_explained_and_the_explaining_changes_nothing() {
    let (mut game, mut plain) = (on_map("@....z"), on_map("@....z"));
    let world = game.app.world_mut();
    let zombie = world.query_filtered::<Entity, With<Mind>>().single(world).unwrap();
    world.entity_mut(zombie).insert(Explanation::default());
    [&mut game, &mut plain].into_iter().for_each(|game| wait(game, 1));
    let steps = game.app.world().get::<Explanation>(zombie).unwrap().steps();
    let line = steps.iter().map(ToString::to_string).collect::<String>();
    assert!(line.starts_with("hunt: Walk(West); sees ") && line.contains(" at [0, 0]"), "{line}");
    assert_eq!(game.checksum(), plain.checksum());
}
