use super::*;
use asteroids_game::{Tuning, rocks::Rock, saucer::Saucer};

const PERCH: Vec2 = Vec2::new(512.0, 120.0);

fn perch_saucer(game: &mut TestGame, is_small: bool) {
    let saucer = Saucer::new(is_small, game.resource::<Tuning>());
    put(game, (saucer, Body::new(PERCH, 10.0)));
}

#[test]
fn saucers_score_200_and_1000() {
    for (is_small, points) in [(false, 200), (true, 1000)] {
        let mut game = empty_sky(1, &["waves"]);
        perch_saucer(&mut game, is_small);
        game.act(Fire).unwrap();
        game.run_steps(30);
        assert_eq!((keeper(&mut game).points, count::<Saucer>(&mut game)), (points, 0));
    }
}

#[test]
fn saucers_start_large_grow_more_often_small_and_are_always_small_from_30000() {
    let small_of_40 = |points| {
        let mut plugin = asteroids_plugin();
        plugin.tuning.saucers.delay = 0.1.try_into().unwrap();
        let mut game = TestGame::new(1, plugin);
        vanish::<With<Rock>>(game.switch("waves", ModuleState::Off));
        award(&mut game, points);
        let is_small = |_: &u32| {
            until(&mut game, 20, |game| count::<Saucer>(game) == 1);
            game.run_steps(1);
            let saucer = game.single::<Saucer, ()>();
            vanish::<With<Saucer>>(&mut game);
            saucer.is_small
        };
        (0..40).filter(is_small).count()
    };
    let [none, few, most, all] = [0, 8000, 22_000, 30_000].map(small_of_40);
    assert!(
        none == 0 && 0 < few && few < most && most < 40 && all == 40,
        "{none} {few} {most} {all}"
    );
}

#[test]
fn only_the_small_saucer_aims_and_it_aims_better_from_35000() {
    let worst_miss = |is_small, points| {
        let mut game = empty_sky(1, &["waves"]);
        award(&mut game, points);
        perch_saucer(&mut game, is_small);
        let miss = |_| {
            until(&mut game, 60, |game| count::<Missile>(game) == 1);
            let shot = game.single::<Body, With<Missile>>();
            vanish::<With<Missile>>(&mut game);
            angle::turn(angle::of(Vec2::Y), angle::of(shot.velocity)).abs().to_degrees()
        };
        (0..30).map(miss).fold(0.0, f32::max)
    };
    assert!(worst_miss(false, 35_000) > 120.0);
    assert!((12.0..=20.0).contains(&worst_miss(true, 34_990)));
    assert!(worst_miss(true, 35_000) <= 5.0);
}

#[test]
fn a_saucer_has_two_shots_in_flight_at_most_which_break_rocks_for_no_points_and_kill() {
    let mut game = empty_sky(1, &["waves"]);
    perch_saucer(&mut game, false);
    let in_flight = |_| {
        game.run_steps(1);
        count::<Missile>(&mut game)
    };
    assert_eq!((0..400).map(in_flight).max(), Some(2));

    let mut game = empty_sky(1, &["waves"]);
    put(&mut game, (Rock::Small, Body::new(PERCH, 10.0)));
    put(&mut game, (Missile, Body::new(PERCH, 2.0)));
    put(&mut game, (Missile, Body::new(Vec2::new(512.0, 320.0), 2.0)));
    game.run_steps(3);
    assert_eq!(
        (count::<Rock>(&mut game), keeper(&mut game)),
        (0, ScoreKeeper { points: 0, ships: 2 })
    );
}

#[test]
fn switched_off_in_mid_game_the_saucer_does_nothing_and_no_other_comes_until_it_is_back() {
    let mut game = empty_sky(1, &["waves"]);
    until(&mut game, 900, |game| count::<Saucer>(game) == 1);
    game.switch("saucer", ModuleState::Off);
    let saucer = game.single::<Body, With<Saucer>>();
    put(&mut game, (Missile, Side(0), saucer, Lifetime(0.5)));
    game.run_steps(120);
    assert_eq!((count::<Saucer>(&mut game), count::<Missile>(&mut game)), (1, 0));
    game.run_steps(3000);
    assert_eq!(
        (count::<Saucer>(&mut game), keeper(&mut game)),
        (0, ScoreKeeper { points: 0, ships: 3 })
    );
    game.switch("saucer", ModuleState::On);
    until(&mut game, 900, |game| count::<Saucer>(game) == 1);
}
