use super::*;

/// Records 300 steps of the pond, and returns each step's checksum.
fn record(disk: &Disk, checksum_every: u64) -> Vec<bevy_troupe::referee::Checksum> {
    let mut game = pond(3, disk);
    game.resource_mut::<History>().checksum_every = Some(checksum_every);
    world(&mut game).record("pond").unwrap();
    let states = (0..=300)
        .map(|step| {
            pond::play_until(&mut game, step);
            game.checksum()
        })
        .collect();
    world(&mut game).stop_recording().unwrap();
    states
}

#[test]
fn a_replay_has_pause_speed_and_seek_and_can_be_taken_over() {
    let disk = Disk::default();
    let (states, mut game) = (record(&disk, 50), pond(77, &disk));
    world(&mut game).replay("pond").unwrap();
    for (paused, speed, position) in
        [(false, 1.0, 20), (true, 1.0, 20), (false, 4.0, 100), (false, 0.25, 105)]
    {
        let mut replay = game.resource_mut::<Replay>();
        (replay.paused, replay.speed) = (paused, speed);
        (0..20).for_each(|_| game.frame().resource_mut::<Seats>().submit(Seat(0), pond::Net));
        let reached = game.resource::<Replay>().position();
        assert!(reached.abs_diff(position) <= 1, "{reached}");
        assert_eq!(game.checksum(), states[reached as usize]);
    }
    for position in [300, 0, 131, 130] {
        world(&mut game).seek(position).unwrap();
        assert_eq!(game.checksum(), states[position as usize]);
    }
    world(&mut game).write_message(HistoryRequest::PlayFromHere);
    pond::play_until(game.still_frame(), 300);
    assert_eq!(game.checksum(), states[300]);
}

#[test]
fn undos_loads_switches_and_restarts_are_all_in_the_recording() {
    let disk = Disk::default();
    let mut game = town(1, &disk);
    world(&mut game).record("town").unwrap();
    world(game.type_text("lj.").settle()).save("a").unwrap();
    game.type_text("..")
        .settle()
        .type_text("z")
        .settle()
        .switch("actors", ModuleState::Off)
        .type_text("kk")
        .settle();
    world(&mut game).load("a").unwrap();
    game.type_text("l").settle().resource_mut::<NextGame>().start_another();
    game.settle().switch("doors", ModuleState::Off).type_text("l.").settle();
    world(&mut game).stop_recording().unwrap();

    let mut viewer = town(2, &disk);
    assert_eq!(replay_all(viewer.watch::<Applied>(), "town"), None);
    assert_eq!(viewer.snapshot(), game.snapshot());
    assert_eq!(
        viewer.take::<Applied>().iter().filter(|applied| applied.seat.is_some()).count(),
        10
    );
}

#[test]
fn a_divergence_names_where_it_begins_and_which_state_differs() {
    let nudge = |progress: Res<Progress>, mut fish: Query<&mut pond::Fish>| {
        fish.iter_mut().filter(|_| progress.steps == 123).for_each(|mut fish| fish.place.x += 1.0);
    };
    for (every, place) in [(1, "in step 123"), (50, "in one of the steps 101 to 150")] {
        let disk = Disk::default();
        record(&disk, every);
        let mut game = pond_with(3, &disk, move |app| {
            _ = app.share_state::<pond::Fish>().add_systems(Step, nudge.in_set(StepSystems::Commit))
        });
        let failure = replay_all(&mut game, "pond").unwrap();
        assert!(
            failure.starts_with(&format!(
                "pond: the game goes another way {place}, and this state differs: \"fish\"."
            )),
            "{failure}"
        );
    }
}

#[test]
fn a_divergence_that_changes_a_count_is_placed_between_checksums_too() {
    let disk = Disk::default();
    record(&disk, 50);
    let stray = |progress: Res<Progress>, mut commands: Commands| {
        _ = (progress.steps == 111).then(|| commands.spawn(Frozen))
    };
    let failure =
        replay_all(&mut pond_with(3, &disk, move |app| _ = app.add_systems(Step, stray)), "pond")
            .unwrap();
    assert!(
        failure.contains("steps 101 to 111") && failure.contains("\"troupe.frozen\""),
        "{failure}"
    );
}

#[test]
fn under_other_rules_or_content_it_says_so_and_opens_at_its_snapshots() {
    let disk = Disk::default();
    let states = record(&disk, 50);
    let changes: [fn(&mut App); 3] = [
        |app| _ = app.add_content("fish", b"faster"),
        |app| _ = app.set_game_version(2),
        |app| _ = app.add_rule("wait", allow, |_: Act<()>| {}),
    ];
    for change in changes {
        let mut game = pond_with(1, &disk, change);
        assert!(
            replay_all(&mut game, "pond")
                .unwrap()
                .contains("recorded under other rules or content")
        );
        for (position, step) in [(299, 0), (300, 300)] {
            world(&mut game).seek(position).unwrap();
            assert_eq!(game.checksum(), states[step]);
        }
        assert_eq!(world(&mut game).load("pond").unwrap().step, 300);
    }
}
