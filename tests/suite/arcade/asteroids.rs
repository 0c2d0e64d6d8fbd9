use super::*;
use crate::space::{
    debris::Explosion,
    guns::GunRefusal,
    respawn::{ShipChecker, ShipDestroyer, ShipMaker},
};
use asteroids_game::{
    fate::is_fatal,
    high_score::HighScore,
    rocks::Rock,
    waves::{WaveChecker, WaveMaker},
};

const MIDDLE: Vec2 = Vec2::new(512.0, 320.0);
const CALM: [&str; 2] = ["waves", "saucer"];

fn wreck(game: &mut TestGame) {
    let ship = game.single::<Body, With<Ship>>();
    put(game, ShipDestroyer::at(ship.center));
    game.run_steps(1);
}

#[test]
fn rocks_score_20_50_and_100_and_split_in_two() {
    for (rock, points, halves) in [
        (Rock::Large, 20, vec![Rock::Medium; 2]),
        (Rock::Medium, 50, vec![Rock::Small; 2]),
        (Rock::Small, 100, vec![]),
    ] {
        let mut game = empty_sky(1, &CALM);
        put(&mut game, (rock, Body::new(MIDDLE - Vec2::Y * 200.0, 10.0)));
        game.resource_mut::<Seats>().submit(Seat(0), Fire);
        game.act(Fire).unwrap();
        until(&mut game, 30, |game| count::<Score>(game) == 1);
        assert_eq!((game.all::<Rock, ()>(), count::<Explosion>(&mut game)), (halves, 1));
        assert_eq!(count::<Missile>(&mut game), 1, "one rock takes one shot");
        vanish::<With<Missile>>(&mut game);
        game.run_steps(1);
        assert_eq!((keeper(&mut game).points, count::<Score>(&mut game)), (points, 0));
    }
}

#[test]
fn the_score_keeper_gives_a_ship_for_each_10000() {
    let mut game = empty_sky(1, &CALM);
    for (points, ships) in [(9999, 3), (1, 4), (9999, 4), (20_001, 7)] {
        award(&mut game, points);
        assert_eq!(keeper(&mut game).ships, ships);
    }
}

#[test]
fn the_wave_checker_and_maker_take_turns_to_bring_4_6_8_10_and_then_11_rocks() {
    let mut game = TestGame::new(3, asteroids_plugin());
    game.switch("saucer", ModuleState::Off);
    for expected in [4, 6, 8, 10, 11, 11] {
        assert_eq!(game.all::<Rock, ()>(), vec![Rock::Large; expected]);
        assert_eq!((count::<WaveChecker>(&mut game), count::<WaveMaker>(&mut game)), (1, 0));
        assert!(
            game.all::<Body, With<Rock>>().iter().all(|rock| rock.center.distance(MIDDLE) > 200.0)
        );
        vanish::<With<Rock>>(&mut game);
        game.run_steps(1);
        assert_eq!((count::<WaveChecker>(&mut game), count::<WaveMaker>(&mut game)), (0, 1));
        assert_eq!(until(&mut game, 200, |game| count::<Rock>(game) > 0), 121);
    }
}

#[test]
fn the_ship_has_four_shots_in_flight_at_most_and_they_last_a_second() {
    let mut game = empty_sky(1, &CALM);
    (0..6).for_each(|_| _ = game.tap(KeyCode::Space));
    game.run_steps(1);
    assert_eq!(count::<Missile>(&mut game), 4);
    assert_eq!(game.act(Fire).unwrap_err().get(), Some(&GunRefusal::Crowded));
    assert_eq!(until(&mut game, 99, |game| count::<Missile>(game) == 0), 59);
    game.act(Fire).unwrap();
}

#[test]
fn the_ship_checker_gives_way_to_a_maker_that_waits_for_a_safe_moment() {
    let mut game = empty_sky(1, &CALM);
    put(&mut game, (Rock::Small, Body::new(MIDDLE, 5.0)));
    game.run_steps(3);
    let counts = |game: &mut TestGame| {
        (count::<Ship>(game), count::<ShipChecker>(game), count::<ShipMaker>(game))
    };
    assert_eq!(
        (counts(&mut game), keeper(&mut game)),
        ((0, 0, 1), ScoreKeeper { points: 100, ships: 2 })
    );

    put(&mut game, (Rock::Small, Body::new(MIDDLE, 10.0).moving(Vec2::X * 22.0)));
    let waited = until(&mut game, 400, |game| count::<Ship>(game) == 1);
    assert!(
        (300..=302).contains(&waited),
        "the rock needs five seconds to leave, not {waited} steps"
    );
    assert_eq!(counts(&mut game), (1, 1, 0));
    assert_eq!(game.single::<Body, With<Ship>>().center, MIDDLE);
}

#[test]
fn a_destroyer_blows_up_the_ship_and_the_third_loss_ends_the_game() {
    let mut game = empty_sky(1, &CALM);
    award(&mut game, 70);
    for _ in 0..2 {
        wreck(&mut game);
        assert_eq!(
            (
                count::<Ship>(&mut game),
                count::<ShipDestroyer>(&mut game),
                count::<Explosion>(&mut game)
            ),
            (0, 0, 1)
        );
        assert_eq!(until(&mut game, 200, |game| count::<Ship>(game) == 1), 122);
    }
    wreck(&mut game);
    assert_eq!(game.run_steps(200), Status::Over);
    assert_eq!(game.resource::<Outcome>().summary, "You scored 70.");
}

#[test]
fn a_jump_is_fatal_one_time_in_four_with_up_to_4_rocks_and_never_with_19() {
    let fatal_rolls = |rocks| (0..32).filter(|&roll| is_fatal(roll, rocks)).count();
    assert_eq!([0, 4, 5, 6, 7, 12, 18, 19, 99].map(fatal_rolls), [8, 8, 7, 7, 6, 4, 1, 0, 0]);

    for (rocks, expected) in [(4, 35..65), (19, 0..1)] {
        let mut game = empty_sky(1, &CALM);
        // No ship comes out this near the edge.
        (0..rocks).for_each(|_| put(&mut game, (Rock::Small, Body::new(Vec2::ZERO, 5.0))));
        award(&mut game, 2_000_000);
        let is_lost = |_: &u32| {
            game.act(Jump).unwrap();
            game.run_steps(55);
            let is_lost = count::<Ship>(&mut game) == 0;
            game.run_steps(if is_lost { 125 } else { 0 });
            is_lost
        };
        let lost = (0..200).filter(is_lost).count();
        assert!(expected.contains(&lost), "{lost} of 200 with {rocks} rocks");
        assert_eq!(keeper(&mut game).ships as usize, 203 - lost);
    }
}

#[test]
fn hyperspace_stops_the_ship_and_sets_it_down_elsewhere() {
    let mut game = empty_sky(1, &CALM);
    game.press(KeyCode::ArrowUp).press(KeyCode::ArrowRight).run_steps(20);
    game.release(KeyCode::ArrowUp).release(KeyCode::ArrowRight).run_steps(2);
    let before = game.single::<Body, With<Ship>>();
    assert!(
        before.velocity.length() > 80.0 && before.velocity.x > 0.0 && before.velocity.y < 0.0,
        "{before:?}"
    );
    game.tap(KeyCode::ArrowDown).tap(KeyCode::ArrowDown).run_steps(1);
    assert_eq!(
        (count::<Ship>(&mut game), count::<ShipMaker>(&mut game), count::<Explosion>(&mut game)),
        (0, 1, 0)
    );
    until(&mut game, 60, |game| count::<Ship>(game) == 1);
    let after = game.single::<Body, With<Ship>>();
    assert_eq!((after.velocity, after.angle), (Vec2::ZERO, before.angle));
    assert!(after.center.distance(before.center) > 20.0);
}

#[test]
fn robots_play_until_enter_starts_a_game_and_only_a_human_sets_the_kept_high_score() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let path = folder.path().to_owned();
        let autosave = move |app: &mut App| _ = app.insert_resource(Autosave::in_folder(&path));
        TestGame::new(
            1,
            (asteroids_game::AsteroidsPlugin { is_demo: true, ..asteroids_plugin() }, autosave),
        )
    };
    let is_offered = |game: &TestGame| {
        game.app.world().contains_resource::<bevy_troupe::history::ContinueOffer>()
    };
    let quit = |mut game: TestGame| {
        game.app.world_mut().write_message(AppExit::Success);
        game.still_frame();
    };
    let mut game = start();
    game.run_steps(600);
    assert!(keeper(&mut game).points > 0);
    quit(game);

    let mut game = start();
    assert_eq!((is_offered(&game), *game.resource::<HighScore>()), (false, HighScore(0)));
    game.tap(KeyCode::Enter).frame().run_steps(5);
    assert_eq!((*game.resource::<Demo>(), count::<Seat>(&mut game)), (Demo(false), 1));
    award(&mut game, 100);
    award(&mut game, 230);
    quit(game);

    let game = start();
    assert_eq!((is_offered(&game), *game.resource::<HighScore>()), (true, HighScore(330)));
    quit(game);

    let file = folder.path().join("high-score.ron");
    std::fs::write(&file, "(lots)").unwrap();
    let mut game = start();
    game.resource_mut::<HighScore>().0 = 5;
    quit(game);
    assert_eq!(
        std::fs::read_to_string(file).unwrap(),
        "(lots)",
        "a file that cannot be read is not replaced"
    );
}

#[test]
fn a_game_with_changed_tuning_sets_no_high_score() {
    let (mut more_ships, mut richer_rocks) = (asteroids_plugin(), asteroids_plugin());
    more_ships.ships.ships = 9.try_into().unwrap();
    richer_rocks.tuning.large_rock.points += 1;
    let scores = [asteroids_plugin(), more_ships, richer_rocks].map(|plugin| {
        let mut game = TestGame::new(1, plugin);
        game.run_steps(1);
        award(&mut game, 100);
        game.still_frame().resource::<HighScore>().0
    });
    assert_eq!(scores, [100, 0, 0]);
}
