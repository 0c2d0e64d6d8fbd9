use super::*;
use crate::example::game::{
    cellars::{Climb, NoStairs},
    creatures::Health,
    dialogs::Dialog,
    doors::{Close, DoorRefusal},
    loot::Item,
    melee::{Remains, Wound},
    score::Score,
    terrain,
    walking::{Wait, Walk},
};

const EAST: Walk = Walk(Direction::East);

fn last_line(game: &TestGame) -> String {
    log(game).pop().unwrap()
}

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
    assert_eq!(game.act(Close).unwrap_err().get(), Some(&DoorRefusal::NoOpenDoor));
    game.act(EAST).unwrap();
    let door = hero(&mut game).step(Direction::East);
    assert!(game.resource::<Levels>().is(door, &terrain::OPEN_DOOR));
    game.act(Close).unwrap();
    assert!(game.resource::<Levels>().is(door, &terrain::CLOSED_DOOR));

    game.type_text("lll").settle();
    assert_eq!(others(&mut game), [door], "the hero has swapped places with the civilian");
    assert_eq!(game.act(Close).unwrap_err().get(), Some(&DoorRefusal::Blocked));
}

#[test]
fn the_dead_break_doors_down() {
    let mut game = on_map("@+Z");
    (0..60).take_while(|_| game.act(Wait).is_ok()).count();
    assert!(log(&game).contains(&"A brute breaks down a door!".to_owned()), "{:?}", log(&game));
}

#[test]
fn a_bump_attacks_and_a_kill_scores() {
    let mut game = without_actors("@z");
    while !others(&mut game).is_empty() {
        game.act(EAST).unwrap();
    }
    let score = *game.resource::<Score>();
    assert_eq!((score.kills, score.points() - score.turns), (1, 25));
    assert_eq!(
        (last_line(&game).as_str(), game.all::<Remains, ()>().len()),
        ("You kill the zombie.", 1)
    );
}

#[test]
fn loot_scores_heals_and_changes_wounds() {
    let mut game = on_map("@$![/!");
    game.type_text("llll").settle();
    assert_eq!(
        (game.resource::<Score>().supplies, game.all::<Item, ()>()),
        (1, vec![Item::FirstAid; 2])
    );
    let target = game.single::<Id, With<Seat>>();
    game.act(Wound { target, damage: 18 }).unwrap();
    assert_eq!(game.single::<Health, ()>(), Health(30 - (18 + 3 - 1)));
    game.act(EAST).unwrap();
    assert_eq!(game.single::<Health, ()>(), Health(22));
}

#[test]
fn death_ends_the_game_and_a_key_starts_another() {
    let mut game = on_map("Z@Z");
    while game.act(Wait).is_ok() {}
    assert_eq!(game.resource::<Outcome>().summary, "You were killed by a brute.");
    game.type_text("r").settle();
    assert_eq!((game.status(), game.single::<Health, With<Seat>>()), (Status::Waiting, Health(30)));
    assert_eq!((*game.resource::<Score>(), log(&game).len()), (Score::default(), 2));
    assert_ne!(game.resource::<Dice>().seed(), 1);
}

#[test]
fn help_keeps_keys_from_the_game_and_giving_up_asks_first() {
    let mut game = on_map("@...");
    assert_eq!(*game.type_text("?").frame().resource::<Dialog>(), Dialog::Help);
    assert_eq!(*game.type_text("l").frame().resource::<Dialog>(), Dialog::None);
    assert_eq!(game.type_text("l").frame().progress().inputs, 1);
    assert_eq!(game.type_text("r").frame().type_text("n").frame().frame().progress().inputs, 1);
    assert_eq!(game.type_text("r").frame().type_text("y").frame().frame().progress().inputs, 0);
}

#[test]
fn down_the_stairs_and_back_finds_the_level_as_it_was_left() {
    let mut game = on_map("@>+.#.........\n#####.z.....c.\n#####...s.....");
    assert_eq!(game.act(Climb).unwrap_err().get(), Some(&NoStairs));
    game.type_text("ll..").settle();
    let town = hero(&mut game).level;
    let state_of = |game: &mut TestGame, level| {
        let on_level = |game: &mut TestGame| {
            let details =
                game.all::<Health, With<Mind>>().into_iter().zip(game.all::<Memory, ()>());
            others(game)
                .into_iter()
                .zip(details)
                .filter(|(at, _)| at.level == level)
                .collect::<Vec<_>>()
        };
        (on_level(game), game.resource::<Levels>().get(level).unwrap().grid.clone())
    };
    // One step at a time, to look before anybody has had another turn.
    let climb = |game: &mut TestGame| {
        game.resource_mut::<Seats>().submit(Seat(0), Climb);
        game.run_steps(1);
        hero(game).level
    };

    let left = state_of(&mut game, town);
    let cellar = climb(&mut game);
    let untouched = state_of(&mut game, cellar);
    game.type_text(".....").settle();
    let cellar_left = state_of(&mut game, cellar);
    assert!(cellar != town && untouched != cellar_left && !left.0.is_empty());

    assert_eq!((climb(&mut game), state_of(&mut game, town)), (town, left.clone()));
    game.type_text(".....").settle();
    assert_ne!(state_of(&mut game, town), left, "the town has thawed");
    assert_eq!((climb(&mut game), state_of(&mut game, cellar)), (cellar, cellar_left));
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn a_town_of_any_size_has_its_people_and_everything_can_be_reached(seed in any::<u64>(), size in 27..110_u32) {
        let setup = Setup { size, actors: Some(size * size / 2), map: None };
        prop_assert_eq!(setup.validate(), Ok(()));
 let mut game = TestGame::new(seed, SurvivorPlugin(setup));
        let home = hero(&mut game);
        let bodies = game.all::<Position, With<Solid>>();
        prop_assert_eq!(bodies.iter().collect::<std::collections::HashSet<_>>().len() as u32, size * size / 2 + 1);
        let loot = game.all::<Position, With<Item>>();
        let grid = &game.resource::<Levels>().get(home.level).unwrap().grid;
        let from_home = DistanceMap::new(grid, Movement::Diagonal, [home.cell]);
        let stairs: Vec<_> = grid.cells().filter(|&cell| grid.is(cell, &terrain::STAIRS_DOWN)).collect();
        prop_assert!(!stairs.is_empty() && bodies.iter().all(|at| grid.is_walkable(at.cell)));
        prop_assert!(loot.iter().map(|at| at.cell).chain(stairs).all(|cell| from_home.get(cell).is_some()));
    }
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
