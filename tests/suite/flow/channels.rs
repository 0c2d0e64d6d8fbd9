use bevy_troupe::modules::ModuleState::{Off, On, Paused};

use super::*;

/// What each reader has read, with the step in which it did.
#[derive(Resource, Default)]
struct Read {
    in_step: Vec<(u64, u64)>,
    in_output: Vec<u64>,
}

fn numbered_game() -> TestGame {
    fn write(progress: Res<Progress>, mut notes: MessageWriter<Note<0>>) {
        notes.write(Note(progress.steps));
    }
    fn read(progress: Res<Progress>, mut notes: MessageReader<Note<0>>, mut read: ResMut<Read>) {
        read.in_step.extend(notes.read().map(|note| (progress.steps, note.0)));
    }
    fn show(mut notes: MessageReader<Note<0>>, mut read: ResMut<Read>) {
        read.in_output.extend(notes.read().map(|note| note.0));
    }
    ticking(|app| {
        app.init_resource::<Read>().add_channel::<Note<0>>();
        app.add_module("writer", |app: &mut App| _ = app.add_systems(Step, write));
        app.add_module("reader", |app: &mut App| {
            _ = app.add_systems(Step, read).add_systems(Update, show)
        });
    })
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn no_message_is_lost_doubled_or_stale(frames in vec((0..4_usize, 0..3_usize, 0..3_usize, any::<bool>()), 40)) {
        let mut game = numbered_game();
        for (steps, writer, reader, is_paused) in frames {
            let [writer, reader] = [writer, reader].map(|state| [On, Paused, Off][state]);
            game.resource_mut::<Modules>().switch("writer", writer).unwrap();
            game.resource_mut::<Modules>().switch("reader", reader).unwrap();
            let steps = [0, 1, 2, 50][steps];
            let mut pace = game.resource_mut::<Pace>();
            (pace.flat_out, pace.steps_per_frame, pace.paused) = (true, steps, is_paused);

            let before = game.progress().steps;
            let ran = before + 1..=game.frame().progress().steps;
            prop_assert_eq!(ran.clone().count(), if is_paused { 0 } else { steps as usize });
            let written = ran.filter(|_| writer == On);
            let read = std::mem::take(&mut *game.resource_mut::<Read>());
            let in_step = written.clone().filter(|_| reader == On).map(|step| (step, step));
            prop_assert_eq!(read.in_step, in_step.collect::<Vec<_>>());
            prop_assert_eq!(read.in_output, written.filter(|_| reader != Off).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_reader_that_skips_steps_finds_no_backlog() {
    let mut game = ticking(|app| {
        let third = |progress: Res<Progress>| progress.steps == 3;
        app.add_channel::<Noise>().add_systems(Step, (shout, listen.run_if(third)));
    });
    game.run_steps(5);
    assert_eq!(traced(&mut game), "heard");
}

#[test]
fn a_report_reaches_output_whole_and_a_step_only_once_it_is_another_kind_too() {
    let mut game = ticking(|app| {
        app.add_report::<Noise>().add_systems(Step, shout).add_systems(Update, listen);
    });
    game.run_steps(3);
    assert_eq!(traced(game.still_frame()), "heard heard heard");

    let found = findings_of(|app: &mut App| {
        app.add_report::<Noise>().add_systems(Step, (shout, listen));
    });
    assert!(found.contains("Call `app.add_announcement::<Noise>()`."), "{found}");
    let mut game = ticking(|app| {
        let third = |progress: Res<Progress>| progress.steps == 3;
        app.add_report::<Noise>().add_announcement::<Noise>().add_report::<Noise>();
        app.add_systems(Step, (shout, listen.run_if(third)));
    });
    game.run_steps(5);
    assert_eq!(traced(&mut game), "heard");
}

#[test]
fn channels_within_output_are_ordered_too() {
    let mut game =
        game(|app| _ = app.add_channel::<Noise>().add_systems(Update, (listen, shout, listen)));
    assert_eq!(traced(&mut game), "heard heard");
}

#[test]
fn a_message_that_bevy_already_has_can_become_a_channel() {
    let mut game = ticking(|app| {
        app.add_message::<Noise>().add_channel::<Noise>().add_message::<Noise>();
        app.add_systems(Step, shout).add_systems(Update, listen);
    });
    game.run_steps(2);
    assert_eq!(traced(game.still_frame()), "heard heard");
}

fn looping_game() -> TestGame {
    fn pass_on(
        mut back: MessageReader<Note<1>>,
        mut forth: MessageWriter<Note<0>>,
        progress: Res<Progress>,
    ) {
        let first = (progress.steps == 1).then_some(Note(0));
        forth.write_batch(back.read().map(|note| Note(note.0)).chain(first));
    }
    fn send_back(mut forth: MessageReader<Note<0>>, mut back: MessageWriter<Note<1>>) {
        back.write_batch(forth.read().map(|note| Note(note.0 + 1)));
    }
    fn overhear(
        mut back: MessageReader<Note<1>>,
        progress: Res<Progress>,
        mut trace: ResMut<Trace>,
    ) {
        trace.0.extend(back.read().map(|note| format!("{}@{}", note.0, progress.steps)));
    }
    ticking(|app| {
        app.add_channel::<Note<0>>().add_next_step_channel::<Note<1>>("back");
        app.add_systems(Step, (pass_on, send_back, overhear.after(send_back)));
    })
}

#[test]
fn a_next_step_channel_closes_a_loop_and_every_reader_waits_a_step() {
    let mut game = looping_game();
    game.watch::<Note<1>>().run_steps(4);
    assert_eq!(traced(&mut game), "1@2 2@3 3@4");
    assert_eq!(game.take::<Note<1>>(), [Note(1), Note(2), Note(3)]);
}

#[test]
fn next_step_messages_are_game_state() {
    let mut game = looping_game();
    game.run_steps(2);
    let mut other = looping_game();
    other.restore(&game.snapshot()).run_steps(2);
    assert_eq!(traced(&mut other), "2@3 3@4");
}
