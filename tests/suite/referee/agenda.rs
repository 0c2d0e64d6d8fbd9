use bevy_troupe::referee::{Agenda, Ticket};

use super::*;

actions!(Starve, Defuse);

#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Boom(u8);

#[derive(Resource, Serialize, Deserialize)]
struct Fuse(Ticket);

fn starve(act: Act<Starve>, mut purse: Single<&mut Coins>) {
    assert!(act.actor().is_err());
    purse.0 -= 1;
}

#[test]
fn a_react_system_changes_what_rules_own_by_queuing_an_action_with_no_actor() {
    fn hunger(mut applied: MessageReader<Applied>, mut later: Later) {
        applied
            .read()
            .filter(|applied| applied.seat.is_some())
            .for_each(|_| _ = later.queue(Starve));
    }
    let mut game =
        bank(|app| _ = app.add_rule("starve", allow::<Starve>, starve).add_systems(Step, hunger));
    game.act(Earn(5)).unwrap();
    assert_eq!((coins(&mut game), game.progress().ticks), (4, 0), "it lands before the next turn");
}

#[test]
fn queuing_in_every_step_cannot_stop_time() {
    let mut game = bank(|app| {
        app.add_rule("starve", allow::<Starve>, starve)
            .add_systems(Step, |mut later: Later| _ = later.queue(Starve));
    });
    (0..3).for_each(|_| game.act(Earn(10)).unwrap());
    let progress = game.progress();
    assert_eq!((progress.steps, progress.ticks, coins(&mut game)), (6, 200, 25));
}

fn bombs() -> TestGame {
    fn light(mut later: Later, hero: Single<&Id, With<Seat>>, mut commands: Commands) {
        later.write_after(150, Boom(1));
        commands.insert_resource(Fuse(later.write_after(250, Boom(2))));
        later.act_after(200, Some(**hero), Earn(7));
    }
    fn hear(mut booms: MessageReader<Boom>, progress: Res<Progress>, mut trace: ResMut<Trace>) {
        trace.0.extend(booms.read().map(|boom| format!("{}@{}", boom.0, progress.ticks)));
    }
    fn defuse(_: Act<Defuse>, fuse: Res<Fuse>, mut later: Later) {
        assert!(later.cancel(fuse.0) && !later.cancel(fuse.0));
    }
    bank(|app| {
        app.add_delayed_channel::<Boom>("boom").register_state::<Fuse>("fuse");
        app.add_rule("defuse", allow::<Defuse>, defuse)
            .add_systems(Start, light.in_set(StepSystems::Commit))
            .add_systems(Step, hear);
    })
}

#[test]
fn delayed_messages_and_actions_come_at_their_tick() {
    let mut game = bombs();
    game.act(Earn(0)).unwrap();
    assert_eq!((traced(&mut game).as_str(), coins(&mut game)), ("", 0));
    game.act(Earn(0)).unwrap();
    assert_eq!((traced(&mut game).as_str(), coins(&mut game)), ("1@150", 7));
    game.act(Earn(0)).unwrap();
    assert_eq!(
        (traced(&mut game).as_str(), game.resource::<Agenda>().tickets().count()),
        ("2@250", 0)
    );
}

#[test]
fn a_delay_can_be_cancelled_and_is_game_state() {
    let mut game = bombs();
    let lit = game.snapshot();
    game.act(Defuse).unwrap();
    (0..3).for_each(|_| game.act(Earn(0)).unwrap());
    assert_eq!(traced(&mut game), "1@150");
    game.restore(&lit);
    (0..3).for_each(|_| game.act(Earn(0)).unwrap());
    assert_eq!(traced(&mut game), "1@150 2@250");
}

#[test]
fn delaying_an_unregistered_message_is_an_error() {
    let text = findings_of(|app: &mut App| {
        _ = app.add_systems(Start, |mut later: Later| _ = later.write_after(1, Boom(0)))
    });
    assert!(
        text.contains("`Boom` cannot be delayed") && text.contains("add_delayed_channel"),
        "{text}"
    );
}

#[test]
fn durations_convert_to_whole_ticks() {
    let second = std::time::Duration::from_secs(1);
    assert_eq!(
        [Clock::Turns, Clock::hz(60), Clock::hz(64)].map(|clock| clock.ticks(second)),
        [100, 60, 64]
    );
    assert_eq!(Clock::Turns.ticks(second / 1000), 1);
}
