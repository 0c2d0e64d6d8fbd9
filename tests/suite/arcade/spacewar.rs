use super::*;
use crate::space::{guns::GunRefusal, hyperspace::WornOut, respawn::ShipDestroyer, ship::Engine};
use spacewar_game::{Player, star::Star};

fn duel(seed: u64, off: &[&str]) -> TestGame {
    let mut game = TestGame::new(seed, spacewar_plugin(Player::Human));
    off.iter().for_each(|module| _ = game.switch(module, ModuleState::Off));
    game.run_steps(1);
    game
}

fn of_side<C: Component + Clone, K: Component>(game: &mut TestGame, side: u8) -> Option<C> {
    let mut all = game.all::<Side, With<K>>().into_iter().zip(game.all::<C, With<K>>());
    all.find_map(|(other, value)| (other == Side(side)).then_some(value))
}

fn points(game: &mut TestGame) -> [u32; 2] {
    [0, 1].map(|side| of_side::<ScoreKeeper, ScoreKeeper>(game, side).unwrap().points)
}

#[test]
fn a_ship_has_32_torpedoes_and_has_to_reload() {
    let mut game = duel(1, &["star"]);
    for _ in 0..32 {
        game.act(Fire).unwrap();
        game.run_steps(19);
        assert!(game.act(Fire).unwrap_err().get::<GunRefusal>().is_some());
        game.run_steps(1);
    }
    assert_eq!(game.act(Fire).unwrap_err().get(), Some(&GunRefusal::Empty));
    assert_eq!(of_side::<Ship, Ship>(&mut game, 0).unwrap().fired, 32);
}

#[test]
fn thrust_ends_with_the_fuel_and_each_player_has_keys_of_their_own() {
    let mut game = duel(1, &["star"]);
    game.press(KeyCode::ArrowUp).press(KeyCode::KeyA).run_steps(24 * 60);
    let is_burning = |game: &mut TestGame| {
        [0, 1].map(|side| of_side::<Engine, Ship>(game, side).unwrap().is_burning)
    };
    assert_eq!(is_burning(&mut game), [false, true]);
    assert!(of_side::<Body, Ship>(&mut game, 0).unwrap().spin < 0.0);
    game.run_steps(62);
    assert_eq!(is_burning(&mut game), [false, false]);
}

#[test]
fn the_star_pulls_ships_but_not_torpedoes_and_burns_a_ship_that_falls_in() {
    let mut game = duel(1, &[]);
    game.act(Fire).unwrap();
    let speeds = |game: &mut TestGame| {
        (
            of_side::<Body, Ship>(game, 0).unwrap().velocity,
            game.single::<Body, With<Missile>>().velocity,
        )
    };
    let (ship, torpedo) = speeds(&mut game);
    game.run_steps(60);
    let (pulled, straight) = speeds(&mut game);
    assert!(straight == torpedo && (13.0..15.0).contains(&(pulled - ship).x), "{ship} {pulled}");

    let star = game.single::<Body, With<Star>>();
    put(&mut game, (Ship::default(), Side(7), Body::new(star.center + Vec2::X * 80.0, 11.0)));
    until(&mut game, 120, |game| count::<Ship>(game) == 2);
}

#[test]
fn ships_that_collide_both_die_and_the_round_is_drawn() {
    let mut game = duel(1, &[]);
    let world = game.app.world_mut();
    world
        .query_filtered::<&mut Body, With<Ship>>()
        .iter_mut(world)
        .for_each(|mut ship| ship.center = Vec2::splat(50.0));
    bevy_troupe::flow::sanction_writes(world);
    game.run_steps(1);
    assert_eq!(count::<Ship>(&mut game), 0);
    until(&mut game, 300, |game| count::<Ship>(game) == 2);
    assert_eq!(points(&mut game), [0, 0]);
}

#[test]
fn there_are_eight_jumps_each_riskier_than_the_last() {
    let mut game = duel(1, &["star", "duel"]);
    for _ in 0..8 {
        game.act(Jump).unwrap();
        game.run_steps(95);
    }
    assert_eq!(game.act(Jump).unwrap_err().get(), Some(&WornOut));

    let mut game = duel(1, &["star"]);
    let fresh = game.snapshot();
    let failures = [0, 3, 7].map(|jumps| {
        let fails = |&wait: &u64| {
            game.restore(&fresh).run_steps(wait);
            let world = game.app.world_mut();
            world.query::<&mut Ship>().iter_mut(world).for_each(|mut ship| ship.jumps = jumps);
            bevy_troupe::flow::sanction_writes(world);
            game.act(Jump).unwrap();
            game.run_steps(95);
            of_side::<Ship, Ship>(&mut game, 0).is_none()
        };
        (0..100).filter(fails).count()
    });
    let is_near = failures
        .iter()
        .zip([10, 40, 80])
        .all(|(failures, percent)| failures.abs_diff(percent) <= 10);
    assert!(is_near, "{failures:?}");
}

#[test]
fn the_survivor_takes_the_round_and_five_rounds_win() {
    let mut game = duel(1, &[]);
    for round in 1..=5 {
        until(&mut game, 300, |game| count::<Ship>(game) == 2);
        game.act(Fire).unwrap();
        let needle = of_side::<Body, Ship>(&mut game, 1).unwrap();
        put(&mut game, ShipDestroyer::at(needle.center));
        until(&mut game, 200, |game| points(game) == [round, 0]);
        assert_eq!(
            of_side::<Ship, Ship>(&mut game, 0).unwrap().fired,
            1,
            "each round has fresh ships"
        );
    }
    assert_eq!(game.resource::<Outcome>(), &Outcome::won(Seat(0), "Wedge wins, 5 to 0."));
}

#[test]
fn the_bot_beats_a_pilot_who_does_nothing() {
    let mut game = TestGame::new(2, spacewar_plugin(Player::Bot));
    assert_eq!(game.run_steps(40_000), Status::Over);
    assert_eq!(game.resource::<Outcome>().winners, [Seat(1)]);
}
