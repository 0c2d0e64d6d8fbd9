//! A game that is no board game: two seats take turns, and one is half as quick.

use super::*;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Total(u32);

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Goal(u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Add(u32);

#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Whisper(Seat);

fn race(app: &mut App) {
    let add = |act: Act<Add>, mut total: ResMut<Total>, mut whispers: MessageWriter<Whisper>| {
        total.0 += act.0;
        whispers.write_batch([Whisper(Seat(0)), Whisper(Seat(1))]);
    };
    app.init_resource::<Total>()
        .init_resource::<Goal>()
        .register_state::<Total>("total")
        .register_state::<Goal>("goal")
        .add_announcement::<Whisper>()
        .add_rule("add", allow::<Add>, add)
        .add_systems(Start, |mut goal: ResMut<Goal>, mut commands: Commands| {
            goal.0 = 21;
            commands.spawn((Seat(0), Turn::default()));
            commands.spawn((Seat(1), Turn::new(50)));
        });
}

fn shared_race() -> TestGame {
    let mut game = TestGame::new(1, |app: &mut App| {
        race(app.publish_all_state().keep_secret::<Goal>());
        app.publish_message::<Whisper>("whisper", |whisper, seat| Some(whisper.0) == seat);
    });
    game.watch::<Whisper>();
    game
}

#[test]
fn a_guest_sees_what_is_shared_and_acts_only_when_due() {
    let mut room = Room::new(shared_race(), default());
    let guest = room.admit(shared_race(), default());
    let mut verdicts = Vec::new();
    for _ in 0..4 {
        verdicts.push(room.act(guest, 1, Add(100)));
        room.act(HOST, 0, Add(1));
    }
    let applied = verdicts.iter().filter(|verdict| verdict.is_none()).count() as u32;
    assert!(verdicts.contains(&Some("It is not your turn.".into())) && applied > 0, "{verdicts:?}");
    assert_eq!(room[guest].resource::<Total>(), room[HOST].resource::<Total>());
    assert_eq!(room[guest].resource::<Total>().0 / 100, applied);
    assert_eq!(room[guest].resource::<Goal>(), &Goal(0));
    assert_ne!(room[guest].resource::<Dice>().seed(), room[HOST].resource::<Dice>().seed());
    let inputs = room[HOST].progress().inputs as usize;
    assert_eq!(room[guest].take::<Whisper>(), vec![Whisper(Seat(1)); inputs]);
}

#[test]
fn a_game_has_to_say_what_it_shares() {
    let silent = findings_of(|app: &mut App| race(app.add_plugins(NetPlugin)));
    assert!(silent.contains("guests would see nothing"), "{silent}");
    let unregistered = findings_of(|app: &mut App| _ = app.publish_state::<Goal>());
    assert!(unregistered.contains("`Goal` is named to the network"), "{unregistered}");
}
