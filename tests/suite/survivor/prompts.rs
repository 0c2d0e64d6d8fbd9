//! The player plugin's menus, cursor, errands and rebinding, and the map view's side of them.

use bevy_troupe::{
    levels::{Cursor, MapClick},
    player::{Prompting, Rebound, Underway},
    stats::Stat,
};

use super::*;

fn tooltip(game: &TestGame) -> Vec<&str> {
    game.resource::<MapTooltip>().lines.iter().map(|(_, words, _)| words.as_str()).collect()
}

/// Runs frames for as long as an errand lasts.
fn finish(game: &mut TestGame) -> IVec2 {
    game.frame().frame();
    assert!((0..3000).any(|_| !game.frame().app.world().contains_resource::<Underway>()));
    hero(game.settle()).cell
}

fn click(game: &mut TestGame, cell: (i32, i32)) -> IVec2 {
    game.app.world_mut().write_message(MapClick {
        button: MouseButton::Left,
        position: LevelId::default().at(cell.into()),
    });
    finish(game)
}

#[test]
fn a_menu_takes_the_keys_shows_refusals_and_submits_its_choice() {
    let mut game = on_map("@!.");
    game.type_text("l").settle().type_text("ij").frame();
    let Some(Prompt::Menu(menu)) = game.resource::<Prompting>().get() else { panic!("no menu") };
    let refusals: Vec<_> = menu.choices.iter().map(|choice| choice.refusal.as_deref()).collect();
    assert_eq!((menu.selected, refusals), (1, vec![None, Some("You are not hurt.")]));
    game.tap(KeyCode::Escape).type_text("i").tap(KeyCode::Digit1).type_text("l").settle();
    assert_eq!((pack(&mut game), hero(&mut game).cell.x), (vec!["first aid kit"], 2));
}

#[test]
fn the_cursor_starts_on_the_nearest_threat_and_previews_spread_and_check() {
    let mut game = without_actors("...Z.\n@{...\n.#...\n...Z.\n.Z...");
    game.type_text("l").settle().type_text("f").frame();
    let shown = |game: &mut TestGame| {
        let cursor = game.frame().frame().resource::<Cursor>();
        (cursor.position.map(|at| at.cell.to_array()), cursor.cells.len() > 1, cursor.is_refused)
    };
    assert_eq!(shown(&mut game), (Some([3, 0]), true, false));
    assert_eq!(shown(game.tap(KeyCode::Tab)), (Some([3, 3]), true, false));
    assert_eq!(shown(game.type_text("hh")), (Some([1, 3]), false, true));
    assert_eq!(shown(game.tap(KeyCode::Tab).tap(KeyCode::Enter).settle()), (None, false, false));
    assert!(game.all::<Health, With<Mind>>()[0].0 < 22 && game.progress().inputs == 2);
}

#[test]
fn calling_out_lists_who_would_hear_and_lets_nobody_go_unasked() {
    let choices =
        |game: &mut TestGame| match game.type_text("T").settle().resource::<Prompting>().get() {
            Some(Prompt::Menu(menu)) => menu.choices.iter().map(|it| it.label.clone()).collect(),
            _ => Vec::new(),
        };
    let mut game = without_actors("g..@z#c\n....c##");
    assert_eq!(
        choices(&mut game),
        ["Ask the civilian along (1 southeast)", "Ask the guard along (3 west)"]
    );
    game.tap(KeyCode::Digit2).settle();
    assert_eq!(game.single::<Position, With<Leader>>().cell, IVec2::ZERO);

    let mut game = without_actors("@..c");
    assert!(choices(&mut game).is_empty() && has_logged(&game, "The civilian follows you."));
    assert_eq!(choices(&mut game), ["Let the civilian go (3 east)"]);

    let mut game = without_actors("@.z");
    assert!(choices(&mut game).is_empty() && has_logged(&game, "No civilian or guard is near"));
}

#[test]
fn smashing_and_pushing_always_ask_where_and_no_shot_hits_a_follower() {
    for key in ["a", "p"] {
        let mut game = without_actors("@t.");
        assert!(game.type_text(key).frame().frame().resource::<Prompting>().get().is_some());
        assert_eq!(game.progress().steps, 0);
    }

    let mut game = without_actors("@{cz");
    game.type_text("l").settle().type_text("T").settle();
    let shot = crate::example::game::firearms::Fire(IVec2::X * 3);
    assert_eq!(refusal(&mut game, shot), "That would hit your follower.");
}

#[test]
fn looking_names_what_is_there_and_costs_no_turn() {
    let mut game = without_actors("@.z");
    game.type_text("vll").frame().frame();
    assert_eq!(
        (tooltip(&game), game.progress().steps),
        (vec!["zombie", "health 10 of 10", "floor"], 0)
    );
}

#[test]
fn looking_tells_what_a_creature_is_doing_and_how_it_is_armed() {
    let mut game = on_map("@...R");
    wait(&mut game, 1);
    game.type_text("vlll").frame().frame();
    assert_eq!(tooltip(&game), ["raider", "health 14 of 14, hunting", "armed: crowbar", "floor"]);
}

#[test]
fn a_click_travels_through_known_ground_and_bumps_into_its_goal() {
    let mut game = on_map("@.=..&\n..=...\n......\n######\n......");
    assert_eq!(click(&mut game, (0, 4)), IVec2::new(0, 2));
    assert!(has_logged(&game, "You know no way there."), "{:?}", log(&game));
    assert_eq!(click(&mut game, (3, 0)), IVec2::new(3, 0));
    click(&mut game, (5, 0));
    assert_eq!(terrain(&game, 5), "empty cupboard");
}

#[test]
fn a_click_into_the_unknown_leads_on_as_the_way_comes_into_sight() {
    let mut game = on_map(&format!("@{}", ".".repeat(40)));
    assert_eq!(click(&mut game, (40, 0)), IVec2::X * 40);
}

#[test]
fn a_click_past_somebody_in_a_passage_says_so() {
    let mut game = without_actors("@.c..");
    assert_eq!(click(&mut game, (4, 0)), IVec2::ZERO);
    assert!(has_logged(&game, "Somebody is in the way."), "{:?}", log(&game));
}

#[test]
fn exploring_and_travel_go_round_an_electrified_door_or_say_that_it_is_in_the_way() {
    let mut game = on_map("@.E..\n##+##");
    assert_eq!(click(&mut game, (1, 0)), IVec2::X);
    finish(game.type_text("o"));
    assert!(has_logged(&game, "There is nothing left to explore"), "{:?}", log(&game));
    assert_eq!(click(&mut game, (4, 0)), IVec2::X * 4);
    assert_eq!(click(&mut game, (0, 0)), IVec2::ZERO);
    assert_eq!((terrain(&game, 2).as_str(), health(&mut game)), ("electrified door", 30));

    let mut game = on_map("@.E..");
    finish(game.type_text("o"));
    assert!(has_logged(&game, "The only way on is through the electrified door."));
    click(&mut game, (2, 0));
    assert_eq!(terrain(&game, 2), "open steel door");
}

#[test]
fn exploring_leaves_a_barricade_standing_and_looking_tells_its_strength() {
    let mut game = on_map("@p+..");
    game.type_text("l").settle().type_text("B").settle().type_text("B").settle();
    finish(game.type_text("o"));
    assert!(has_logged(&game, "The only way on is through the reinforced door."));
    game.type_text("vl").frame().frame();
    assert_eq!(tooltip(&game), ["reinforced door", "strength 100, the most that it can have"]);
}

#[test]
fn a_question_for_a_direction_shows_no_tooltip() {
    let mut game = on_map("t@t");
    assert_eq!(game.type_text("a").frame().frame().resource::<Cursor>().cells.len(), 2);
    assert_eq!(tooltip(&game), [""; 0]);
}

#[test]
fn beside_an_enemy_a_click_flees_and_exploring_does_not_start() {
    let mut game = without_actors("z@...+..");
    assert_eq!(finish(game.type_text("o")), IVec2::X);
    assert_eq!(click(&mut game, (4, 0)), IVec2::new(2, 0));
}

#[test]
fn a_sleeper_wakes_when_the_dead_begin_to_pound_on_a_window() {
    let mut game = on_map("@..=s");
    finish(game.type_text("S"));
    assert!(has_logged(&game, "pounds") && terrain(&game, 3) == "window", "{:?}", log(&game));
    assert!(game.progress().inputs < 4);
}

#[test]
fn sleep_shows_in_the_stats_the_light_and_the_log_until_a_key_ends_it() {
    let mut game = on_map("@.");
    let signs = |game: &mut TestGame| {
        let sheet = game.frame().frame().frame().resource::<StatSheet>();
        let is_told =
            sheet.iter().any(|stat| matches!(stat, Stat::Status(word, _) if word == "Asleep"));
        (is_told, game.resource::<MapStyle>().ambient.luminance() < 0.1)
    };
    assert_eq!(signs(game.type_text("S")), (true, true));
    assert_eq!(signs(game.type_text("l")), (false, false));
    assert_eq!(log(&game)[2], "You fall asleep.");
    assert!(log(&game)[3].starts_with("You wake up. It is "), "{:?}", log(&game));
}

#[test]
fn a_key_that_asks_something_ends_an_errand_as_any_other_does() {
    for key in ["v", "i", "f", "B"] {
        let mut game = on_map("@.");
        let is_underway =
            |game: &mut TestGame| game.frame().frame().app.world().contains_resource::<Underway>();
        assert!(is_underway(game.type_text("S")));
        assert!(!is_underway(game.type_text(key)), "{key}");
        assert!(game.resource::<Prompting>().get().is_none(), "{key}");
    }
}

#[test]
fn exploring_searches_and_gathers_and_then_ends() {
    let mut game = without_actors("&&&...\n&@&..!\n&.&...\n......");
    // Each piece of equipment is a reason to stop.
    (0..8).for_each(|_| _ = finish(game.type_text("o")));
    let stocked = |game: &TestGame| {
        let grid = &game.resource::<Levels>().get(LevelId::default()).unwrap().grid;
        let cells = bevy_troupe::grid::cells_in(IRect::new(0, 0, 2, 2));
        cells.filter(|&cell| grid.get(cell).unwrap().name == "cupboard").count()
    };
    assert_eq!(stocked(&game), 0);
    assert!(pack(&mut game).contains(&"first aid kit"));
    assert!(has_logged(&game, "There is nothing left to explore"), "{:?}", log(&game));
}

#[test]
fn exploring_running_and_resting_end_at_danger() {
    let mut game = without_actors("@...+....\n########.\n########.\n########.\nz........");
    assert_eq!(finish(game.type_text("o")), IVec2::new(7, 4));
    assert!(has_logged(&game, "You stop, for an enemy is in sight."));

    let mut game = on_map("@.........\n#####.####");
    assert_eq!(
        finish(game.press(KeyCode::ShiftLeft).tap(KeyCode::ArrowRight).release(KeyCode::ShiftLeft)),
        IVec2::new(5, 0)
    );
    finish(game.type_text("R"));
    assert_eq!(game.progress().inputs, 35);

    let mut game = on_map("@......z");
    finish(game.type_text("R"));
    assert!((2..9).contains(&game.progress().inputs) && health(&mut game) == 30);
}

#[test]
fn a_key_is_rebound_after_a_warning_and_that_is_kept_between_runs() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let autosave = Autosave::in_folder(folder.path());
        let keep = move |app: &mut App| _ = app.insert_resource(autosave.clone());
        TestGame::new(
            1,
            (TroupePlugins, survivor(Setup { size: 27, actors: Some(0), map: None }), keep),
        )
    };
    let mut game = start();
    game.type_text("?").frame().frame().frame().resource_mut::<Help>().listening =
        Some((Seat(0), "Wait a turn".to_owned()));
    let holder =
        game.type_text("o").frame().resource::<Help>().conflict.clone().map(|(_, holder)| holder);
    assert_eq!((holder.as_deref(), game.resource::<Rebound>()), (Some("Explore"), &default()));
    game.tap(KeyCode::Enter).frame().app.world_mut().write_message(AppExit::Success);
    game.app.update();
    drop(game);
    std::fs::remove_file(folder.path().join("autosave.troupe")).ok();

    let mut game = start();
    let home = hero(&mut game);
    assert_eq!((finish(game.type_text("o")), game.progress().inputs), (home.cell, 1));
}

#[test]
fn a_gamepad_walks_in_eight_directions_and_works_a_menu() {
    let mut game = on_map("@.\n..");
    let pad = game.app.world_mut().spawn(Gamepad::default()).id();
    for tilt in [0.7, 0.0] {
        let mut gamepad = game.app.world_mut().get_mut::<Gamepad>(pad).unwrap();
        gamepad.analog_mut().set(GamepadAxis::LeftStickX, tilt);
        gamepad.analog_mut().set(GamepadAxis::LeftStickY, -tilt);
        game.settle();
    }
    for button in [GamepadButton::North, GamepadButton::South] {
        let press = bevy::input::gamepad::GamepadButtonStateChangedEvent::new(
            pad,
            button,
            bevy::input::ButtonState::Pressed,
        );
        game.app.world_mut().write_message(press);
        game.settle();
    }
    assert_eq!((hero(&mut game).cell, pack(&mut game).len()), (IVec2::ONE, 0));
}

#[test]
fn a_figure_glides_while_the_game_is_already_there_and_zoom_has_steps() {
    let mut game = on_map("@...");
    let offset = |game: &TestGame| game.resource::<MapView>().figures().next().unwrap().1.offset;
    game.type_text("ll").frame();
    assert!(hero(&mut game).cell.x == 2 && offset(&game).x < -1.0);
    (0..8).for_each(|_| _ = game.frame());
    assert_eq!(offset(&game), Vec2::ZERO);
    let style = game.type_text("++-").tap(KeyCode::F2).frame().resource::<MapStyle>();
    assert_eq!((style.cell_size, style.uses_sheet), (36.0, false));
}
