//! Controls that are held down, and gamepads.

use bevy::input::{
    InputPlugin,
    gamepad::{
        GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
        RawGamepadButtonChangedEvent, RawGamepadEvent,
    },
    keyboard::KeyboardFocusLost,
};

use crate::common::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Gas;

/// Two seats, which note in each step whether they hold the gas.
fn karts() -> TestGame {
    ticking(|app| {
        let trace = |karts: Query<(&Seat, &Held<Gas>)>, mut trace: ResMut<Trace>| {
            let word = |(seat, held): (&Seat, &Held<Gas>)| {
                if held.has(Gas) { seat.0.to_string() } else { "-".to_owned() }
            };
            trace.0.push(karts.iter().sort::<&Seat>().map(word).collect());
        };
        app.add_plugins((InputPlugin, PlayerPlugin))
            .add_held::<Gas>("gas")
            .add_systems(Step, trace);
        for (seat, keys) in
            [(Seat(0), [KeyCode::KeyA, KeyCode::KeyB]), (Seat(1), [KeyCode::KeyY, KeyCode::KeyZ])]
        {
            let bindings = Bindings::for_seat(seat).hold("Gas", Gas).key(keys[0]).key(keys[1]);
            app.add_bindings(
                bindings
                    .key(Pad::Button(GamepadButton::South))
                    .key(Pad::Minus(GamepadAxis::LeftStickY)),
            )
            .add_systems(Start, move |mut commands: Commands| {
                _ = commands.spawn((seat, Held::<Gas>::default()))
            });
        }
    })
}

fn step(game: &mut TestGame) -> String {
    game.run_steps(1);
    traced(game)
}

#[test]
fn a_control_is_held_while_any_of_its_keys_is_and_a_tap_lasts_a_step() {
    let mut game = karts();
    assert_eq!(
        step(
            game.press(KeyCode::KeyA)
                .press(KeyCode::KeyB)
                .tap(KeyCode::KeyY)
                .still_frame()
                .still_frame()
        ),
        "01"
    );
    assert_eq!(step(game.release(KeyCode::KeyA).repeat(KeyCode::KeyB)), "0-");
    let inputs = game.progress().inputs;
    assert_eq!((step(&mut game), game.progress().inputs), ("0-".to_owned(), inputs));
    assert_eq!(step(game.release(KeyCode::KeyB)), "--");
}

#[test]
fn nothing_stays_stuck_after_a_switch_a_lost_focus_or_a_restore() {
    let mut game = karts();
    assert_eq!(step(game.press(KeyCode::KeyA)), "0-");
    let held = game.snapshot();
    assert_eq!(step(game.switch("player", ModuleState::Off)), "--");
    assert_eq!(step(game.switch("player", ModuleState::On)), "0-");
    game.resource_mut::<Capture>().keyboard();
    assert_eq!(step(&mut game), "--");
    assert_eq!(step(&mut game), "0-");
    game.app.world_mut().write_message(KeyboardFocusLost);
    assert_eq!(step(&mut game), "--");
    assert_eq!(step(game.restore(&held)), "--");
}

#[test]
fn each_gamepad_works_its_own_seat_and_keeps_it_when_another_drops_out() {
    let mut game = karts();
    let connect = |game: &mut TestGame| {
        let pad = game.app.world_mut().spawn_empty().id();
        let connection = GamepadConnection::Connected {
            name: "pad".to_owned(),
            vendor_id: None,
            product_id: None,
        };
        game.app.world_mut().write_message(GamepadConnectionEvent::new(pad, connection));
        game.still_frame();
        pad
    };
    let (first, second) = (connect(&mut game), connect(&mut game));
    let send =
        |game: &mut TestGame, event: RawGamepadEvent| _ = game.app.world_mut().write_message(event);
    let button =
        |pad, value| RawGamepadButtonChangedEvent::new(pad, GamepadButton::South, value).into();
    let stick =
        |pad, value| RawGamepadAxisChangedEvent::new(pad, GamepadAxis::LeftStickY, value).into();

    [button(second, 1.0), button(second, 0.0), stick(first, -0.3)]
        .into_iter()
        .for_each(|event| send(&mut game, event));
    assert_eq!(step(&mut game), "-1");
    send(&mut game, stick(first, -0.9));
    assert_eq!(step(&mut game), "0-");
    game.app
        .world_mut()
        .write_message(GamepadConnectionEvent::new(first, GamepadConnection::Disconnected));
    send(&mut game, button(second, 1.0));
    assert_eq!([step(&mut game), step(&mut game)], ["-1", "-1"]);
}
