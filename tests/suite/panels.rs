//! The data behind the message log, the stats and the debug UI.

use bevy_troupe::stats::Stat;

use crate::common::*;

#[test]
fn the_log_folds_repeats_and_keeps_the_latest_lines() {
    let mut log = MessageLog::with_capacity(3);
    for (color, text) in [
        (Color::WHITE, "a"),
        (Color::WHITE, "b"),
        (Color::WHITE, "b"),
        (Color::BLACK, "b"),
        (Color::WHITE, "c"),
    ] {
        log.add(color, text);
    }
    let lines: Vec<_> = log.lines().map(|line| (line.to_string(), line.color)).collect();
    assert_eq!(
        lines,
        [("b ×2".into(), Color::WHITE), ("b".into(), Color::BLACK), ("c".into(), Color::WHITE)]
    );
}

#[test]
fn a_line_is_not_folded_into_one_on_a_hidden_topic() {
    let mut log = MessageLog::default();
    log.hidden.insert("combat");
    log.add_about("combat", Color::WHITE, "Ouch.");
    log.add(Color::WHITE, "Ouch.");
    assert_eq!(log.filtered("").map(ToString::to_string).collect::<Vec<_>>(), ["Ouch."]);
}

#[test]
fn the_sheet_holds_what_the_game_declares_in_this_frame() {
    let mut game = ticking(|app| {
        app.add_plugins(StatsPlugin::default()).add_stats(
            |mut sheet: ResMut<StatSheet>, progress: Res<Progress>| {
                sheet.bar("Fuel", 3, 10, Color::WHITE).value("Step", progress.steps);
            },
        );
    });
    game.run_steps(2);
    let fuel = Stat::Bar { label: "Fuel".into(), value: 3, max: 10, color: Color::WHITE };
    assert_eq!(
        **game.resource::<StatSheet>(),
        [fuel, Stat::Value { label: "Step".into(), text: "2".into() }]
    );

    let screen = game.switch("stats_compact", ModuleState::On).resource::<Screen>();
    assert_eq!((screen.area("stats"), screen.room()), (None, Rect::new(0.0, 38.0, 1280.0, 720.0)));
}

#[test]
fn the_debug_key_is_configurable_and_works_while_keys_are_captured() {
    let mut game = TestGame::new(1, DebugUiPlugin { key: KeyCode::Backquote });
    assert!(!game.tap(KeyCode::F12).frame().resource::<DebugUi>().is_open);
    game.resource_mut::<Capture>().keyboard();
    assert!(
        game.press(KeyCode::Backquote)
            .repeat(KeyCode::Backquote)
            .frame()
            .resource::<DebugUi>()
            .is_open
    );
    assert!(!game.tap(KeyCode::Backquote).frame().resource::<DebugUi>().is_open);
}
