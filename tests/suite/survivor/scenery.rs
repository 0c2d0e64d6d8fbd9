//! Walking, doors, furniture and the sewers.

use super::*;
use crate::example::game::{
    doors::{Barricade, Bash, Close},
    followers::Recruit,
    furniture::Push,
    models::is_open,
    sewers::{Climb, is_underground},
};

#[test]
fn walls_and_edges_refuse_and_the_log_says_why() {
    let mut game = on_map("@#");
    game.type_text("llh").settle();
    assert_eq!(log(&game)[2..], ["The wall is in the way. ×2", "The map ends here."]);
    assert_eq!(game.progress().steps, 0);
}

#[test]
fn a_door_opens_by_walking_into_it_and_closes_unless_blocked() {
    let mut game = without_actors("@+c");
    assert_eq!(refusal(&mut game, Close(EAST)), "There is nothing to close.");
    assert_eq!(
        (chain(&mut game, Walk(EAST)), terrain(&game, 1)),
        (vec!["open".into()], "open door".into())
    );
    assert_eq!(terrain(game.type_text("c").settle(), 1), "closed door");
    game.type_text("lll").settle();
    assert_eq!(others(&mut game)[0].cell.x, 1, "the hero has swapped places with the civilian");
    assert_eq!(refusal(&mut game, Close(Direction::West)), "Something is in the way.");
}

#[test]
fn planks_make_three_barricades_and_each_has_to_be_broken() {
    let mut game = on_map("@p+");
    assert!(refusal(&mut game, Barricade(EAST)).starts_with("You have no planks."));
    game.act(Walk(EAST)).unwrap();
    for _ in 0..3 {
        game.act(Barricade(EAST)).unwrap();
        assert_eq!(terrain(&game, 2), "barricaded door");
        while terrain(&game, 2) == "barricaded door" {
            assert_eq!(chain(&mut game, Walk(EAST))[0], "bash");
        }
        assert_eq!(terrain(&game, 2), "closed door");
    }
    assert_eq!(pack(&mut game), ["bread"]);
    assert_eq!(refusal(&mut game, Bash(Direction::West)), "There is nothing to smash.");
}

#[test]
fn a_barricade_can_be_reinforced_and_a_blocked_doorway_is_named() {
    let mut game = on_map("@p+");
    assert_eq!(
        terrain(game.type_text("l").settle().type_text("B").settle().type_text("B").settle(), 2),
        "reinforced door"
    );
    while terrain(&game, 2) == "reinforced door" {
        game.act(Walk(EAST)).unwrap();
    }
    assert_eq!(terrain(&game, 2), "barricaded door");

    let mut game = without_actors("@+c");
    game.type_text("lll").settle().type_text("c").settle();
    assert_eq!(log(&game).last().unwrap(), "Something is in the way.");
}

#[test]
fn the_townsfolk_shut_no_friend_out_and_let_no_zombie_in() {
    let door_after = |map: &str, turns| {
        let mut game = on_map(map);
        let world = game.app.world_mut();
        // The dead stay where they are.
        let mut dead = world.query_filtered::<Entity, (With<Mind>, Without<Pack>)>();
        for entity in dead.iter(world).collect::<Vec<_>>() {
            world.entity_mut(entity).insert(Turn::new(0));
        }
        wait(&mut game, turns);
        (terrain(&game, 1), has_logged(&game, "The civilian opens a door."))
    };
    assert_eq!(door_after("c+.@", 20), ("open door".into(), true));
    assert_eq!(door_after("c+z#@", 20), ("closed door".into(), false));

    let mut game = on_map("c+,@");
    game.resource_mut::<Progress>().ticks = 12 * crate::example::game::clock::HOUR;
    assert_eq!(terrain(game.type_text("hh").settle(), 1), "open door");
    assert_eq!(hero(game.type_text("h").settle()).cell.x, 1);
}

#[test]
fn an_undo_cannot_change_what_a_cupboard_holds_and_undos_share_a_line() {
    let finds = [0, 1, 2, 3].map(|turns| {
        let mut game = on_map("@&");
        wait(&mut game, turns);
        game.act(Walk(EAST)).unwrap();
        pack(&mut game)
    });
    assert!(finds.iter().all(|found| found.len() == 2 && *found == finds[0]), "{finds:?}");

    let mut game = on_map("@...");
    game.type_text("lll").settle().type_text("z").settle().type_text("z").settle();
    assert_eq!(log(&game)[2..], ["It is now day 1, 07:00."]);
}

#[test]
fn an_undo_takes_back_its_lines_and_no_others() {
    let mut game = on_map("@/!");
    game.type_text("l").settle().type_text("l").settle();
    assert!(has_logged(&game, "first aid kit"));
    game.type_text("z").settle();
    assert!(
        has_logged(&game, "crowbar") && !has_logged(&game, "first aid kit"),
        "{:?}",
        log(&game)
    );
}

#[test]
fn a_followers_wounds_are_told_in_sight_and_its_death_anywhere() {
    use crate::example::game::melee::{Cause, Wound};
    let mut game = without_actors("c@+.");
    game.act(Recruit(IVec2::ZERO)).unwrap();
    let target = game.single::<Id, With<Leader>>();
    let wound = |damage| Wound { target, damage, cause: Cause::Fever };
    game.act(wound(2)).unwrap();
    assert!(has_logged(&game, "The fever hurts your follower for 2."), "{:?}", log(&game));
    game.type_text("lll").settle().type_text("c").settle();
    assert!(has_logged(&game, "You shut a door."), "{:?}", log(&game));
    game.act(wound(3)).unwrap();
    game.act(wound(99)).unwrap();
    assert!(!has_logged(&game, "for 3") && has_logged(&game, "Your follower is dead."));
}

#[test]
fn a_call_carries_five_cells_and_through_no_wall() {
    for (map, x, is_heard) in [
        ("@....c", 5, true),
        ("@.....c", 6, false),
        ("@#c", 2, false),
        ("@.z", 2, false),
        ("@.", 0, false),
    ] {
        let answer = without_actors(map).act(Recruit(IVec2::X * x)).map_err(|why| why.to_string());
        let refused = Err("No civilian or guard is near enough to call to.".to_owned());
        assert_eq!(answer, if is_heard { Ok(()) } else { refused }, "{map}");
    }
}

#[test]
fn a_followers_kill_is_told_as_its_own() {
    let mut game = on_map("@g#\n##s");
    game.act(Recruit(IVec2::X)).unwrap();
    wait(&mut game, 12);
    assert!(has_logged(&game, "Your follower kills the shambler."), "{:?}", log(&game));
}

#[test]
fn what_was_seen_lying_stays_on_the_map_out_of_sight() {
    let mut game = without_actors("$c.@+.");
    game.type_text("lllc").settle();
    let shown = [0, 1].map(|x| *game.frame().resource::<MapView>().tile(IVec2::new(x, 0)).unwrap());
    assert_eq!(
        shown.map(|tile| (tile.light, tile.glyph)),
        [(Light::Remembered, '$'), (Light::Remembered, '·')]
    );
}

#[test]
fn the_dead_break_doors_and_windows() {
    for (map, line) in
        [("@+Z", "The brute breaks the closed door!"), ("@=z", "The zombie breaks the window!")]
    {
        let mut game = on_map(map);
        (0..60).take_while(|_| game.act(Wait).is_ok()).count();
        assert!(has_logged(&game, line) && health(&mut game) < 30, "{:?}", log(&game));
    }
}

#[test]
fn an_electrified_door_shocks_the_shocked_resist_and_the_rest_wounds() {
    let mut game = on_map("@E");
    assert_eq!(chain(&mut game, Walk(EAST)), ["open", ">shock", ">>resist", ">>>wound"]);
    assert!((22..=26).contains(&health(&mut game)));
    game.act(Close(EAST)).unwrap();
    assert_eq!(chain(game.switch("shock", ModuleState::Off), Walk(EAST)), ["open"]);

    let mut booted = on_map("@bE");
    assert_eq!(chain(booted.type_text("l").settle(), Walk(EAST)), ["open", ">shock", ">>resist"]);
    assert_eq!(health(&mut booted), 30);
}

#[test]
fn furniture_is_searched_once_and_pushed_over_bare_floor() {
    let mut game = on_map("@&.$");
    assert_eq!(chain(&mut game, Walk(EAST))[..2], ["search", ">take"]);
    assert_eq!(
        (pack(&mut game).len(), refusal(&mut game, Walk(EAST))),
        (2, "The empty cupboard is in the way.".into())
    );
    game.act(Push(EAST)).unwrap();
    assert_eq!([terrain(&game, 1), terrain(&game, 2)], ["floor", "empty cupboard"]);
    assert_eq!(refusal(game.type_text("l").settle(), Push(EAST)), "There is no room behind it.");
}

#[test]
fn furniture_that_is_pushed_up_to_a_door_or_into_a_window_barricades_it() {
    for (map, row) in [
        ("@t.+", ["floor", "floor", "barricaded door"]),
        ("@t+.", ["floor", "barricaded door", "floor"]),
        ("@t=.", ["floor", "boarded window", "floor"]),
        ("@t.=", ["floor", "table", "window"]),
    ] {
        let mut game = on_map(map);
        game.act(Push(EAST)).unwrap();
        assert_eq!([1, 2, 3].map(|x| terrain(&game, x)), row, "{map}");
    }
}

#[test]
fn what_lies_in_a_doorway_does_not_hide_its_barricade() {
    let mut game = without_actors("@p+");
    let doorway = LevelId::default().at(IVec2::new(2, 0));
    game.type_text("llld").tap(KeyCode::Digit1).type_text("h").settle();
    let shown =
        |game: &mut TestGame| game.frame().resource::<MapView>().tile(doorway.cell).unwrap().glyph;
    assert_eq!(shown(&mut game), '$');
    game.act(Barricade(EAST)).unwrap();
    assert_eq!(shown(&mut game), '╬');
}

#[test]
fn followers_keep_up_and_climb_along_while_the_town_lives_on() {
    let mut game = on_map("c@.......>..\n############\n.....s......");
    assert_eq!(refusal(&mut game, Climb), "There is no manhole or ladder here.");
    game.act(Recruit(IVec2::ZERO)).unwrap();
    game.type_text("llllllll>").settle();
    let (follower, here) = (game.single::<Position, With<Leader>>(), hero(&mut game));
    assert!(is_underground(here) && follower.is_next_to(here));
    assert_eq!(game.single::<Sight, With<Seat>>(), Sight(6));
    let places: std::collections::HashSet<_> =
        (0..9).map(|_| (wait(&mut game, 1), others(&mut game)[1])).collect();
    assert!(places.len() > 1, "the shambler walks on");
    game.type_text("<T").settle().tap(KeyCode::Digit1).settle();
    assert!(!is_underground(hero(&mut game)) && has_logged(&game, "The civilian leaves you."));
    assert_eq!(game.all::<Mind, ()>()[0], Mind::new("civilian"));
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn a_town_of_any_size_has_its_people_and_every_room_and_ladder_can_be_reached(seed in any::<u64>(), size in 27..110_u32) {
        let setup = Setup { size, actors: Some(size * size / 2), map: None };
        prop_assert_eq!(setup.validate(), Ok(()));
        let mut game = TestGame::new(seed, survivor(setup));
        let (home, bodies) = (hero(&mut game), game.all::<Position, With<Solid>>());
        prop_assert_eq!(bodies.iter().collect::<std::collections::HashSet<_>>().len() as u32, size * size / 2 + 1);
        prop_assert!(bodies.iter().all(|&at| game.resource::<Levels>().terrain(at).is_some_and(is_open)));
        for (id, level) in game.resource::<Levels>().iter() {
            let grid = &level.grid;
            let goals = || grid.cells().filter(|&cell| ["floor", "manhole", "ladder"].contains(&&*grid.get(cell).unwrap().name));
            let start = if id == home.level { home.cell } else { goals().next().unwrap() };
            let distances = DistanceMap::new(grid, Movement::Diagonal, [start]);
            prop_assert!(goals().all(|cell| distances.get(cell).is_some()));
        }
    }
}
