use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::Duration,
};

use bevy_troupe::{
    history::{AutosaveMode, ContinueOffer},
    referee::{GameEvent, add_listener, rand::SeedableRng},
};

use super::*;

const AUTOSAVE: &str = "data/autosave.troupe";

fn autosaving(seed: u64, disk: &Disk) -> TestGame {
    pond_with(seed, disk, |app| {
        _ = app.add_plugins(ScreenPlugin).insert_resource(Autosave::in_folder("data"))
    })
}

fn answer(game: &mut TestGame, request: HistoryRequest) -> &mut TestGame {
    world(game).write_message(request);
    game.still_frame()
}

#[test]
fn the_next_start_offers_to_continue_and_waits_for_the_answer() {
    let disk = Disk::default();
    let mut game = autosaving(1, &disk);
    pond::play_until(&mut game, 700);
    world(&mut game).rewind(690).unwrap();
    pond::play_until(&mut game, 695);
    let left = game.snapshot();
    drop(game);

    let mut next = autosaving(2, &disk);
    assert_eq!(
        (next.frame().frame().progress().steps, next.resource::<ContinueOffer>().step),
        (0, 695)
    );
    assert_eq!(next.tap(KeyCode::Enter).still_frame().still_frame().snapshot(), left);
    pond::play_until(&mut next, 710);
    assert_eq!(autosaving(3, &disk).resource::<ContinueOffer>().step, 710);
}

#[test]
fn a_panic_loses_only_its_own_step() {
    let disk = Disk::default();
    let mut game = autosaving(1, &disk);
    game.app.add_systems(Step, |progress: Res<Progress>| {
        assert!(progress.steps != 45, "a planted bug")
    });
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || game.run_steps(60))).is_err()
    );
    assert_eq!(answer(&mut autosaving(2, &disk), HistoryRequest::Continue).progress().steps, 44);
}

#[test]
fn a_game_that_is_turned_down_or_cannot_be_read_is_set_aside() {
    let disk = Disk::default();
    pond::play_until(&mut autosaving(1, &disk), 10);
    let earlier = disk.get(AUTOSAVE);
    assert_eq!(
        answer(&mut autosaving(2, &disk), HistoryRequest::Discard).resource::<Dice>().seed(),
        2
    );
    assert_eq!(disk.get("data/autosave.old-1.troupe"), earlier);
    assert!(
        !autosaving(3, &disk).app.world().contains_resource::<ContinueOffer>(),
        "no step was played"
    );
    assert_eq!(disk.get("data/autosave.old-1.troupe"), earlier);

    for seed in 4..20 {
        if seed < 6 {
            disk.put(AUTOSAVE, &[seed as u8]);
        }
        pond::play_until(answer(&mut autosaving(seed, &disk), HistoryRequest::Discard), 1);
    }
    assert_eq!(
        [1, 2].map(|number| disk.get(&format!("data/autosave.kept-{number}.troupe"))),
        [[4], [5]]
    );
    assert_eq!(disk.names().matches(".old-").count(), 9);
}

#[test]
fn a_game_that_fails_to_continue_is_kept_and_the_one_behind_the_offer_is_never_saved() {
    let disk = Disk::default();
    pond::play_until(&mut autosaving(1, &disk), 40);
    let earlier = disk.get(AUTOSAVE);
    let mut next = pond_with(2, &disk, |app| {
        _ = app.insert_resource(Autosave::in_folder("data")).migrate_state(
            1,
            "basket",
            |_: pond::Basket| "no basket",
        )
    });
    assert!(matches!(world(&mut next).save("mine"), Err(HistoryError::NotPlaying)));
    let notices =
        answer(next.watch::<HistoryNotice>(), HistoryRequest::Continue).take::<HistoryNotice>();
    assert_eq!(disk.get("data/autosave.kept-1.troupe"), earlier, "{notices:?}");
}

#[test]
fn zeros_after_a_power_cut_count_as_the_end() {
    let disk = Disk::default();
    pond::play_until(&mut autosaving(1, &disk), 20);
    let whole = disk.get(AUTOSAVE);
    for (lost, step) in [(0, 20), (6, 19)] {
        disk.put(AUTOSAVE, &[&whole[..whole.len() - lost], &[0; 512]].concat());
        assert_eq!(world(&mut pond(2, &disk)).load(AUTOSAVE).unwrap().step, step);
    }
}

#[test]
fn playing_on_from_a_replay_is_autosaved() {
    let disk = Disk::default();
    let mut first = pond(1, &disk);
    world(&mut first).record("pond").unwrap();
    pond::play_until(&mut first, 9);
    let mut game = pond_with(2, &disk, |app| {
        let replay = |world: &mut World| world.replay("pond").unwrap();
        app.insert_resource(Autosave::in_folder("data")).add_systems(
            bevy_troupe::modules::Preflight,
            replay.in_set(bevy_troupe::history::HistorySystems::Open),
        );
    });
    game.run_steps(5);
    assert_eq!(disk.names(), "pond");
    pond::play_until(answer(&mut game, HistoryRequest::PlayFromHere), 30);
    assert_eq!(autosaving(3, &disk).resource::<ContinueOffer>().step, 30);
}

#[test]
fn a_finished_game_is_not_offered_and_a_closed_one_survives_new_rules() {
    let disk = Disk::default();
    let mut game = autosaving(1, &disk);
    pond::play_until(&mut game, 50);
    world(&mut game).write_message(AppExit::Success);
    let closed = game.still_frame().snapshot();
    let mut next = pond_with(2, &disk, |app| {
        _ = app.insert_resource(Autosave::in_folder("data")).set_game_version(1)
    });
    assert_eq!(answer(&mut next, HistoryRequest::Continue).snapshot(), closed);

    next.app
        .add_systems(Step, |mut commands: Commands| commands.end_game(Outcome::no_winner("Dry.")));
    next.run_steps(1);
    let again = pond_with(3, &disk, |app| {
        _ = app.insert_resource(Autosave::in_folder("data")).set_game_version(1)
    });
    assert!(!again.app.world().contains_resource::<ContinueOffer>());
}

#[test]
fn a_slow_disk_holds_up_no_frame_and_loses_no_step() {
    let disk = Disk::default();
    let mut game = autosaving(1, &disk);
    game.resource_mut::<History>().checksum_every = Some(32);
    let stuck = disk.sync_gate.lock().unwrap();
    pond::play_until(&mut game, 600);
    let long = disk.get(AUTOSAVE).len();
    assert_eq!(world(&mut pond(2, &disk)).load(AUTOSAVE).unwrap().step, 600);
    drop(stuck);
    while disk.get(AUTOSAVE).len() == long {
        game.still_frame();
    }
    let mut loaded = pond(2, &disk);
    world(&mut loaded).load(AUTOSAVE).unwrap();
    assert!(loaded.snapshot() == game.snapshot() && disk.get(AUTOSAVE).len() < long);
}

#[test]
fn a_full_disk_is_reported_once_keeps_the_autosave_and_is_got_over() {
    let disk = Disk::default();
    let mut game = autosaving(1, &disk);
    pond::play_until(game.watch::<HistoryNotice>(), 20);
    *disk.room.lock().unwrap() = Some(5);
    pond::play_until(&mut game, 600);
    assert_eq!(game.take::<HistoryNotice>().iter().filter(|notice| notice.is_problem).count(), 1);
    let saved_step = || world(&mut pond(2, &disk)).load(AUTOSAVE).unwrap().step;
    assert_eq!(saved_step(), 20);

    *disk.room.lock().unwrap() = None;
    let has_caught_up = (1..200).any(|round| {
        pond::play_until(&mut game, 600 + round * 100);
        saved_step() == game.progress().steps
    });
    assert!(has_caught_up);
}

#[test]
fn a_second_copy_of_the_game_leaves_the_autosave_to_the_first() {
    let folder = tempfile::tempdir().unwrap();
    let autosave = Autosave::in_folder(folder.path());
    let copies = [1, 2].map(|seed| {
        let autosave = autosave.clone();
        let mut game = TestGame::new(
            seed,
            (pond::plugin, move |app: &mut App| _ = app.insert_resource(autosave.clone())),
        );
        pond::play_until(&mut game, 10 * seed);
        game
    });
    let mut loaded = TestGame::new(3, pond::plugin);
    world(&mut loaded).load(autosave.path()).unwrap();
    assert_eq!((loaded.snapshot(), copies[1].progress().steps), (copies[0].snapshot(), 20));
}

const VICTIM: &str = "TROUPE_VICTIM_FOLDER";

/// Continues the autosave, and plays on for ever, printing each step that it completes.
#[test]
#[ignore = "is started and killed by the test below"]
fn victim() {
    let Some(folder) = std::env::var_os(VICTIM) else { return };
    let mut game = TestGame::new(
        9,
        (
            |app: &mut App| {
                add_listener(app, |world, event| {
                    if matches!(event, GameEvent::Stepped(_))
                        && !world.contains_resource::<Continuing>()
                    {
                        writeln!(io::stdout(), "\nstep {}", world.resource::<Progress>().steps)
                            .unwrap();
                    }
                })
            },
            pond::plugin,
            move |app: &mut App| {
                _ = app.insert_resource(Autosave::in_folder(&folder)).insert_resource(Continuing)
            },
        ),
    );
    #[derive(Resource)]
    struct Continuing;
    if game.app.world().contains_resource::<ContinueOffer>() {
        answer(&mut game, HistoryRequest::Continue);
    }
    world(&mut game).remove_resource::<Continuing>();
    pond::play_until(&mut game, u64::MAX);
}

#[test]
fn a_kill_at_any_moment_loses_at_most_the_step_in_flight() {
    let folder = tempfile::tempdir().unwrap();
    let autosave = Autosave { mode: AutosaveMode::Off, ..Autosave::in_folder(folder.path()) };
    let (mut dice, mut reference) = (Stream::seed_from_u64(1), TestGame::new(9, pond::plugin));
    let (mut recovered, mut completed, mut in_rewrite) = (TestGame::new(0, pond::plugin), 0, 0);
    for round in 0..100 {
        let mut victim = Command::new(std::env::current_exe().unwrap());
        victim
            .args(["--ignored", "--exact", "history::recovery::victim"])
            .env(VICTIM, folder.path());
        let mut victim = victim.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(victim.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut steps = lines.filter_map(|line| line.strip_prefix("step ")?.parse::<u64>().ok());
        let draft = folder.path().join("autosave.troupe.part");
        // Kills fall while it starts and continues, in plain play, and while the file is rewritten.
        let seen = match round % 4 {
            3 => None,
            2 => steps.by_ref().take(2000).find(|_| draft.exists()),
            _ => steps.nth(dice.random_range(0..200)),
        };
        std::thread::sleep(Duration::from_micros(
            dice.random_range(0..if round % 4 == 3 { 25_000 } else { 300 }),
        ));
        victim.kill().unwrap();
        completed = steps.last().or(seen).unwrap_or(completed);
        victim.wait().unwrap();
        in_rewrite += usize::from(draft.exists());

        let step = world(&mut recovered).load(autosave.path()).unwrap().step;
        assert!(step == completed || step + 1 == completed, "round {round}: {step} of {completed}");
        completed = step;
        pond::play_until(&mut reference, step);
        assert_eq!(recovered.snapshot(), reference.snapshot(), "round {round}");
    }
    println!("{completed} steps, {in_rewrite} kills during a rewrite");
}
