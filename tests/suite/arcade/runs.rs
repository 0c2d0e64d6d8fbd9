//! Whole runs: at any frame rate, through the history, and for an hour.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use serde_json::Value;

use super::*;
use crate::cli::{example, report_of};

const CLOCKS: [&[u64]; 4] =
    [&[33_333], &[16_667], &[6944], &[1000, 120_000, 0, 16_000, 240_000, 3, 49_000]];

fn both() -> [TestGame; 2] {
    [
        TestGame::new(5, (asteroids_plugin(), HistoryPlugin)),
        TestGame::new(5, (spacewar_plugin(spacewar_game::Player::Bot), HistoryPlugin)),
    ]
}

/// Runs frames of these lengths in microseconds, over and over, up to a step.
fn play(
    game: &mut TestGame,
    micros: &[u64],
    last: u64,
    mut before_frame: impl FnMut(&mut TestGame),
) {
    game.resource_mut::<Pace>().stop_at = Some(last);
    for &length in micros.iter().cycle() {
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(length)));
        before_frame(game);
        if game.frame().status() != Status::Running {
            return;
        }
    }
}

#[test]
fn the_checksum_is_the_same_at_30_60_and_144_frames_a_second_and_with_a_stuttering_clock() {
    let checksums = CLOCKS.map(|clock| {
        both().map(|mut game| {
            play(game.switch("autopilot", ModuleState::On), clock, 1200, |_| {});
            assert!(game.progress().steps == 1200 && game.progress().inputs > 20);
            game.checksum()
        })
    });
    assert_eq!(checksums, [checksums[0]; 4]);
}

#[test]
fn no_tap_of_fire_is_lost_at_any_frame_rate() {
    for clock in CLOCKS {
        let mut plugin = asteroids_plugin();
        plugin.ships.gun.most_in_flight = None;
        let mut game = TestGame::new(1, plugin);
        game.switch("rocks", ModuleState::Off).run_steps(1);
        let (mut frames, mut taps) = (0, 0);
        play(&mut game, clock, 300, |game| {
            frames += 1;
            (0..frames % 3).for_each(|_| _ = game.tap(KeyCode::Space));
            taps += frames % 3;
        });
        game.run_steps(1);
        assert_eq!(game.single::<Ship, ()>().fired, taps);
    }
}

#[test]
fn a_humans_keys_replay_and_backspace_rewinds_three_seconds() {
    for (mut game, mut watcher) in both().into_iter().zip(both()) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("run");
        game.app.world_mut().record(&file).unwrap();
        game.press(KeyCode::KeyA).press(KeyCode::KeyW).run_steps(100);
        let earlier = game.checksum();
        game.tap(KeyCode::Space).release(KeyCode::KeyW).run_steps(180);
        assert_eq!(game.tap(KeyCode::Backspace).still_frame().checksum(), earlier);
        game.release(KeyCode::KeyA).tap(KeyCode::KeyS).run_steps(200);
        game.app.world_mut().stop_recording().unwrap();
        watcher.app.world_mut().load(&file).unwrap();
        assert_eq!(watcher.checksum(), game.checksum());
    }
}

/// The benchmark `soak` plays for an hour.
#[test]
fn five_minutes_played_by_the_bot_leak_no_entity() {
    for mut game in both() {
        game.resource_mut::<NextGame>().endless = true;
        game.resource_mut::<NextGame>().start();
        game.resource_mut::<History>().budget = 1 << 17;
        game.switch("autopilot", ModuleState::On).run_steps(600);
        let others = |game: &TestGame| {
            game.app.world().entities().count_spawned() as usize - game.resource::<Ids>().count()
        };
        let at_first = others(&game);
        for _minute in 0..5 {
            assert_eq!(game.run_steps(3600), Status::Stopped);
            assert!(game.resource::<Ids>().count() < 80 && others(&game) == at_first);
            assert!(game.resource::<History>().size() < 2 << 17 && game.snapshot().size() < 8000);
        }
        assert!(game.progress().inputs > 400);
    }
}

fn run(game: &str, folder: &tempfile::TempDir, args: &str) -> Value {
    let output =
        example(game, &format!("--headless --report {args}")).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    report_of(&output)
}

#[test]
fn both_games_verify_replay_and_go_on_from_a_save() {
    for game in ["asteroids", "spacewar"] {
        let folder = tempfile::tempdir().unwrap();
        let checksum = |args: &str| run(game, &folder, args)["checksum"].clone();
        let straight = checksum("--seed 4 --bot --steps 1500 --verify --record tape");
        checksum("--seed 4 --bot --steps 700 --save half");
        assert_eq!(checksum("--bot --steps 1500 --load half"), straight);
        assert_eq!(checksum("--replay tape"), straight);
        let check = example(game, "--check").output().unwrap();
        assert!(
            check.status.success() && !String::from_utf8_lossy(&check.stdout).contains("warning:"),
            "{check:?}"
        );
    }
}

#[test]
fn flags_and_files_set_the_rocks_the_players_and_the_tuning() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run("asteroids", &folder, "--seed 1 --steps 1 --rocks 500")["entities"], 507);
    let robots = run("spacewar", &folder, "--seed 1 --players bot,BOT");
    assert!(robots["inputs"] == 0 && robots["outcome"]["winners"][0].is_u64());

    std::fs::create_dir(folder.path().join("asteroids")).unwrap();
    let edit = |from, to| {
        std::fs::write(
            folder.path().join("asteroids/rules.ron"),
            asteroids_game::RULES.replace(from, to),
        )
        .unwrap()
    };
    edit("first_wave: 4", "first_wave: 9");
    assert_eq!(run("asteroids", &folder, "--seed 1 --steps 1 --assets .")["entities"], 16);
    edit("speed: 64", "speed: -64");
    std::fs::write(folder.path().join("many.ron"), "(rocks: 2000000)").unwrap();
    std::fs::create_dir_all(folder.path().join("wary/asteroids")).unwrap();
    let wary = asteroids_game::SHIP.replace("safe_distance: 100", "safe_distance: 5000");
    std::fs::write(folder.path().join("wary/asteroids/ship.ron"), wary).unwrap();
    for (game, args, status, words) in [
        ("asteroids", "--assets wary", 1, "`safe_distance`: 5000 is over 160"),
        ("asteroids", "--assets .", 1, "rules.ron:4:"),
        ("asteroids", "--assets nowhere", 1, "no such folder"),
        ("asteroids", "--setup many.ron", 1, "not between 1 and 1000000"),
        ("asteroids", "--rocks 0", 2, "--rocks"),
        ("spacewar", "--players bot", 2, "name two players"),
    ] {
        let output = example(game, &format!("--headless --steps 1 {args}"))
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(status)
                && String::from_utf8_lossy(&output.stderr).contains(words),
            "{output:?}"
        );
    }
}
