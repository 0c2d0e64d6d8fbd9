use super::*;
use crate::example::game::score::{HighScores, Score};

#[test]
fn death_ends_the_game_enters_one_high_score_and_a_key_starts_another() {
    let mut game = on_map("Z@Z");
    while game.act(Wait).is_ok() {}
    let summary = game.resource::<Outcome>().summary.clone();
    assert!(summary.starts_with("Killed by a brute on day 1, 07:"), "{summary}");
    game.type_text("z").settle().settle();
    while game.act(Wait).is_ok() {}
    let (points, high) = (game.resource::<Score>().points(), game.frame().resource::<HighScores>());
    assert_eq!(
        high.0.iter().map(|entry| (entry.points, &entry.end)).collect::<Vec<_>>(),
        [(points, &summary)]
    );
    game.type_text("r").settle().settle();
    assert_eq!((game.status(), health(&mut game)), (Status::Waiting, 30));
    assert_eq!((*game.resource::<Score>(), log(&game).len()), (Score::default(), 2));
    assert_ne!(game.resource::<Dice>().seed(), 1);
}

#[test]
fn help_keeps_keys_from_the_game_and_giving_up_asks_first() {
    let mut game = on_map("@...");
    let mut inputs_after = |keys: &str| {
        keys.chars().for_each(|key| _ = game.type_text(&key.to_string()).frame().frame().frame());
        game.progress().inputs
    };
    assert_eq!(["?l", "l", "rn", "ry"].map(&mut inputs_after), [0, 1, 1, 0]);
}

#[test]
fn the_log_has_only_what_the_hero_sees_or_hears_and_can_be_filtered() {
    let mut game = on_map(
        "@#g...z#...........................g...z\n########################################",
    );
    wait(&mut game, 6);
    assert_eq!(kinds(&mut game), ["guard"; 2]);
    assert!(
        log(&game).len() == 3 && has_logged(&game, "You hear gunfire to the east."),
        "{:?}",
        log(&game)
    );
    let count = |game: &TestGame, letters| game.resource::<MessageLog>().filtered(letters).count();
    assert_eq!([count(&game, ""), count(&game, "GUNFIRE")], [3, 1]);
    game.resource_mut::<MessageLog>().hidden.insert("sounds");
    assert_eq!([count(&game, ""), count(&game, "gunfire")], [2, 0]);
}

#[test]
fn the_farm_map_plays_and_the_game_has_no_findings() {
    let mut game = on_map(include_str!("../../../assets/survivor/farm.txt"));
    game.switch("autopilot", ModuleState::On).run_steps(300);
    assert!(game.progress().inputs > 20);
    assert_eq!(game.findings(), []);
}

#[test]
fn title_game_and_death_follow_one_another_as_a_chain() {
    let mut game = on_map("Z@Z");
    let screen = |game: &mut TestGame| {
        let modules = game.frame().frame().resource::<Modules>();
        ["title", "game", "death"]
            .into_iter()
            .filter(|&name| modules.get(name).unwrap().is_showing())
            .collect::<String>()
    };
    assert_eq!(screen(game.start_chain("title").type_text("..")), "title");
    assert_eq!(game.progress().steps, 0, "the title keeps the keys from the hero");
    assert_eq!(screen(game.tap(KeyCode::Enter)), "game");
    while game.act(Wait).is_ok() {}
    assert_eq!(screen(&mut game), "death");
    assert_eq!(screen(game.type_text("r").settle()), "game");
}

#[test]
fn after_the_load_of_another_town_only_the_hero_has_the_focus_and_only_enemies_are_threats() {
    let (mut game, other) = (town(1, TroupePlugins), on_map("@c$$$$$$$$$$$$$$$$$$$$$$$$$$$$$$z"));
    game.restore(&other.snapshot()).still_frame();
    assert_eq!(game.all::<Id, With<MapFocus>>(), game.all::<Id, With<Seat>>());
    assert_eq!(game.all::<Id, With<Threat>>().len(), 1);
}
