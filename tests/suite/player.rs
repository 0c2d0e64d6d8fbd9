mod holding;

use bevy::input::keyboard::KeyboardFocusLost;
use bevy_troupe::player::{Binding, Control, Rebound};

use crate::common::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Say(String);

#[derive(Message, Clone, Debug)]
struct Menu;

fn say(word: &str) -> Say {
    Say(word.to_owned())
}

/// A game with no grid, whose actions are words that go into the trace.
pub fn talker() -> TestGame {
    game(|app| {
        let bindings = Bindings::default().directions("Go", |way| {
            (way != IVec2::ONE).then(|| Say(format!("{},{}", way.x, way.y)))
        });
        let bindings = bindings
            .action("Wait", say("wait"))
            .key(KeyCode::Period)
            .action("Down", say("down"))
            .once()
            .key(Typed('>'));
        let bindings = bindings
            .action("Z", say("z"))
            .key(KeyCode::KeyZ)
            .action("Undo", say("undo"))
            .key(ModifierKey::Control.with(KeyCode::KeyZ));
        let bindings = bindings
            .action("Run", say("run"))
            .key(Typed('L'))
            .message("Menu", Menu)
            .key(KeyCode::Escape);
        app.add_plugins(PlayerPlugin).add_message::<Menu>().add_bindings(bindings);
        app.add_rule("say", allow::<Say>, |act: Act<Say>, mut trace: ResMut<Trace>| {
            trace.0.push(act.0.clone())
        });
        app.add_bot(|_: Think| Some(say("bot").into()));
        app.add_systems(Start, |mut commands: Commands| {
            _ = commands.spawn((Seat(0), Turn::default()))
        });
    })
}

#[test]
fn arrows_numpad_and_vi_keys_become_the_games_actions() {
    let mut game = talker();
    game.tap(KeyCode::ArrowUp).tap(KeyCode::Numpad1).type_text("hun");
    assert_eq!(traced(game.settle()), "0,-1 -1,1 -1,0 1,-1");
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn no_tap_is_lost_or_doubled_wherever_the_frames_fall(taps in vec((0..3_usize, 0..3, 0..3), 0..40), steps_per_frame in 1..4_u32) {
        let keys = [(KeyCode::ArrowLeft, "-1,0"), (KeyCode::Numpad4, "-1,0"), (KeyCode::ArrowDown, "0,1")];
        let mut game = talker();
        game.resource_mut::<Pace>().steps_per_frame = steps_per_frame;
        for &(key, frames_down, frames_up) in &taps {
            game.press(keys[key].0);
            (0..frames_down).for_each(|_| _ = game.frame());
            game.release(keys[key].0);
            (0..frames_up).for_each(|_| _ = game.frame());
        }
        prop_assert_eq!(traced(game.settle()), taps.iter().map(|tap| keys[tap.0].1).collect::<Vec<_>>().join(" "));
    }
}

#[test]
fn a_held_key_repeats_but_builds_no_backlog() {
    let mut game = talker();
    game.press(KeyCode::Period).frame().repeat(KeyCode::Period).frame();
    assert_eq!(traced(&mut game), "wait wait");
    (0..30).for_each(|_| _ = game.repeat(KeyCode::Period));
    assert_eq!(traced(game.release(KeyCode::Period).settle()), "wait");
}

#[test]
fn a_message_control_does_not_repeat() {
    let mut game = talker();
    game.watch::<Menu>().press(KeyCode::Escape).frame().repeat(KeyCode::Escape).frame();
    assert_eq!((game.take::<Menu>().len(), game.progress().steps), (1, 0));
}

#[test]
fn symbols_go_by_the_character_typed_on_any_layout() {
    let mut game = talker();
    game.press(KeyCode::ShiftLeft)
        .tap_typing(KeyCode::Period, '>')
        .tap_typing(KeyCode::IntlBackslash, '>');
    game.release(KeyCode::ShiftLeft).tap_typing(KeyCode::Period, '.').type_text("HL");
    assert_eq!(traced(game.settle()), "down down wait -1,0 run");
}

#[test]
fn a_chord_wins_over_its_key_and_ends_with_the_focus() {
    let mut game = talker();
    game.press(KeyCode::ControlLeft).tap_typing(KeyCode::KeyZ, 'z').type_text("h").frame();
    game.app.world_mut().write_message(KeyboardFocusLost);
    game.frame().tap(KeyCode::KeyZ);
    assert_eq!(traced(game.settle()), "undo z");
}

#[test]
fn keys_pressed_while_off_are_gone_and_the_autopilot_plays_instead() {
    let mut game = talker();
    game.switch("player", ModuleState::Off).tap(KeyCode::Period).frame();
    assert_eq!(traced(game.switch("player", ModuleState::On).settle()), "");
    game.switch("autopilot", ModuleState::On).tap(KeyCode::Period).run_steps(2);
    assert_eq!(traced(&mut game), "bot bot");
    assert_eq!(
        traced(game.switch("player", ModuleState::On).tap(KeyCode::Period).settle()),
        "wait"
    );
}

#[test]
fn bindings_can_be_changed_and_describe_themselves() {
    let mut game = talker();
    game.resource_mut::<Controls>()[0].map.insert(Control("Wait".into()), KeyCode::Space);
    assert_eq!(traced(game.tap(KeyCode::Space).settle()), "wait");
    let keys = |wanted| {
        game.resource::<Controls>()[0]
            .describe()
            .find(|&(name, _)| name == wanted)
            .unwrap()
            .1
            .join(", ")
    };
    assert_eq!(
        ["Go west", "Wait", "Undo"].map(keys),
        ["Left, Pad 4, h, 🎮←", "Period, Space", "Control+Z"]
    );
}

#[test]
fn a_rebound_key_leaves_every_other_control_of_its_seat_until_the_changes_are_reset() {
    let mut game = talker();
    let more = Bindings::default().action("Sing", say("sing"));
    game.resource_mut::<Controls>().push(more);
    let period = Binding::Key(KeyCode::Period, Vec::new());
    let said = |game: &mut TestGame| traced(game.frame().tap(KeyCode::Period).settle());

    game.resource_mut::<Rebound>().bind(Seat(0), "Sing", period.clone());
    assert_eq!(said(&mut game), "sing");
    game.resource_mut::<Rebound>().unbind(Seat(0), &period.label());
    assert_eq!(said(&mut game), "");
    *game.resource_mut::<Rebound>() = default();
    assert_eq!(said(&mut game), "wait");
}

#[test]
fn only_a_modifier_loses_its_side_in_the_name_of_a_chord() {
    let name = |key| Binding::Key(key, vec![ModifierKey::Control]).label();
    assert_eq!(
        [KeyCode::BracketLeft, KeyCode::BracketRight, KeyCode::ArrowLeft].map(name),
        ["Control+BracketLeft", "Control+BracketRight", "Control+Left"]
    );
}

#[test]
fn under_the_autopilot_message_controls_still_work() {
    let mut game = talker();
    game.watch::<Menu>().switch("autopilot", ModuleState::On).tap(KeyCode::Escape).still_frame();
    assert_eq!(game.take::<Menu>().len(), 1);
    assert!(
        game.switch("autopilot", ModuleState::Off)
            .tap(KeyCode::Escape)
            .frame()
            .take::<Menu>()
            .is_empty()
    );
}

#[test]
fn a_key_bound_twice_and_a_control_with_no_rule_are_found_at_the_start() {
    let text = findings_of(|app: &mut App| {
        app.add_plugins(PlayerPlugin)
            .add_bindings(Bindings::default().directions("Go", |_| Some(say("go"))));
        app.add_bindings(Bindings::default().action("Look", say("look")).key(Typed('l')));
    });
    assert!(text.contains(r#"the key "l" is bound to both "Go east" and "Look""#), "{text}");
    assert!(
        text.contains(r#"the control "Look" submits `Say("look")`, which has no rule"#),
        "{text}"
    );
}
