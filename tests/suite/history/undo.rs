use super::*;
use crate::example::game::{sewers::Climb, walking::Wait};

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn rewinding_and_playing_on_equals_straight_play(seed in any::<u64>(), targets in vec(0..=300_u64, 4)) {
        let disk = Disk::default();
        let mut bot = town(seed, &disk);
        bot.switch("autopilot", ModuleState::On);
        let by_bot: fn(&mut TestGame, u64) = |game, last| _ = game.run_steps(last - game.progress().steps);
        for (mut game, play_until) in [(pond(seed, &disk), pond::play_until as fn(&mut TestGame, u64)), (bot, by_bot)] {
            let states: Vec<_> = (0..=300).map(|step| {
                play_until(&mut game, step);
                game.checksum()
            }).collect();
            for &step in &targets {
                world(&mut game).rewind(step).unwrap();
                prop_assert_eq!(game.checksum(), states[step as usize]);
            }
            play_until(&mut game, 300);
            prop_assert_eq!(game.checksum(), states[300]);
        }
    }
}

#[test]
fn undo_and_redo_go_by_the_humans_moves_until_another_is_made() {
    let mut game = town(1, &Disk::default());
    let mut states = vec![game.snapshot()];
    states.extend((0..40).map(|_| game.type_text(".").settle().snapshot()));
    game.watch::<HistoryNotice>().watch::<Applied>();
    for state in states.iter().rev().skip(1) {
        assert_eq!(&game.type_text("z").settle().settle().snapshot(), state);
    }
    assert!(game.take::<Applied>().is_empty(), "Output hears nothing of steps that are run again");
    assert_eq!(
        game.type_text("z").settle().take::<HistoryNotice>().last().unwrap().text,
        "There is nothing to undo."
    );
    for state in &states[1..4] {
        assert_eq!(&game.type_text("x").settle().snapshot(), state);
    }
    game.type_text("j").settle();
    assert!(matches!(world(&mut game).redo(), Err(HistoryError::NothingToRedo)));
    assert_eq!(game.type_text("z").settle().snapshot(), states[3]);
}

#[test]
fn death_can_be_undone() {
    let mut game = crate::survivor::on_map("Z@Z");
    while game.act(Wait).is_ok() {}
    assert_eq!(game.type_text("z").settle().settle().status(), Status::Waiting);
}

#[test]
fn a_game_can_mark_an_action_as_final_or_forbid_undo() {
    let mut game = crate::survivor::on_map("@>");
    game.app.mark_final::<Climb>();
    game.type_text("l>.").settle();
    world(&mut game).undo().unwrap();
    assert!(matches!(world(&mut game).undo(), Err(HistoryError::Final)));
    game.resource_mut::<History>().allows_undo = false;
    assert!(matches!(world(&mut game).redo(), Err(HistoryError::Forbidden)));
}

#[test]
fn memory_stays_within_its_budget_and_what_is_in_reach_is_right() {
    const BUDGET: usize = 40_000;
    let mut game = pond_with(1, &Disk::default(), |app| {
        let mut history = app.world_mut().resource_mut::<History>();
        (history.budget, history.checksum_every) = (BUDGET, Some(20));
    });
    let states: Vec<_> = (0..=2000)
        .map(|step| {
            pond::play_until(&mut game, step);
            assert!(game.resource::<History>().size() < BUDGET + 2000);
            game.checksum()
        })
        .collect();
    let first = *game.resource::<History>().reach().start();
    assert!((1..1800).contains(&first), "{first}");
    assert!(matches!(world(&mut game).rewind(first - 1), Err(HistoryError::OutOfReach(..))));
    world(&mut game).rewind(first + 1).unwrap();
    assert_eq!(game.checksum(), states[first as usize + 1]);
}

#[test]
fn quick_save_and_quick_load_are_in_the_players_hands() {
    let disk = Disk::default();
    let mut game = crate::survivor::town(
        1,
        (TroupePlugins, disk.plugin(), |app: &mut App| {
            _ = app.insert_resource(Autosave::in_folder("data"))
        }),
    );
    let saved = game.type_text("..").tap(KeyCode::F5).settle().snapshot();
    assert_ne!(game.type_text("..").settle().snapshot(), saved);
    assert_eq!(game.tap(KeyCode::F9).settle().snapshot(), saved);
}
