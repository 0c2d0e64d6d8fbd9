use bevy_troupe::referee::{GameEvent, SeatInput, StoredAction, add_listener};

use super::*;

#[derive(Resource, Default)]
struct Heard(Vec<SeatInput>);

/// Its fields are written as those of `Earn` are.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Owe(i32);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Say {
    Yes,
    No,
    Words(String),
}

#[test]
fn a_listener_hears_each_action_as_it_is_stored_whatever_came_before() {
    let mut game = bank(|app| {
        app.init_resource::<Heard>().add_rule("owe", allow, |_: Act<Owe>| {}).add_rule(
            "say",
            allow,
            |_: Act<Say>| {},
        );
        add_listener(app, |world, event| {
            if let GameEvent::Stepped(inputs) = event {
                world.resource_mut::<Heard>().0.extend_from_slice(inputs);
            }
        });
    });
    let long = |end: &str| Say::Words("a".repeat(100) + end).into();
    let alike =
        [Earn(1).into(), Owe(1).into(), Say::Yes.into(), Say::No.into(), long("b"), long("c")];
    // More different ones than the referee keeps notes of.
    let many = (0..5000).map(|number| Owe(number).into());
    let all: Vec<AnyAction> =
        alike.iter().cycle().take(12).cloned().chain(many).chain(alike.clone()).collect();
    for batch in all.chunks(Seats::BACKLOG) {
        batch
            .iter()
            .for_each(|action| game.resource_mut::<Seats>().submit(Seat(0), action.clone()));
        game.run_steps(batch.len() as u64);
    }
    let heard = game.resource::<Heard>().0.iter().map(|input| input.action.clone());
    assert!(heard.eq(all.iter().map(|action| StoredAction::of(game.app.world(), action))));
}
