use bevy_troupe::modules::ModuleState::{Off, On, Paused};

use super::*;

const STEPS: u64 = 400;

fn by_bot(seed: u64) -> TestGame {
    let mut game = town(seed, TroupePlugins);
    game.switch("autopilot", On);
    game
}

fn straight(seed: u64) -> bevy_troupe::referee::Snapshot {
    let mut game = by_bot(seed);
    game.run_steps(STEPS);
    game.snapshot()
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn switching_the_displays_at_random_changes_nothing(seed in any::<u64>(), switches in vec((0..4_usize, 0..3_usize, 0..10_u64), 40)) {
        let mut game = by_bot(seed);
        for (module, state, steps) in switches {
            game.switch(["map_view", "messages", "stats", "stats_compact"][module], [On, Off, Paused][state]).run_steps(steps);
        }
        game.run_steps(STEPS - game.progress().steps);
        prop_assert_eq!(game.checksum(), straight(seed).checksum());
    }

    #[test]
    fn a_restore_at_a_random_step_changes_nothing(seed in any::<u64>(), cut in 0..STEPS) {
        let mut game = by_bot(seed);
        game.run_steps(cut);
        let snapshot = game.snapshot();
        game.run_steps(150);
        let mut other = by_bot(seed.wrapping_add(1));
        other.run_steps(90);
        let end = straight(seed);
        for game in [&mut game, &mut other] {
            game.restore(&snapshot).run_steps(STEPS - cut);
            prop_assert_eq!(game.snapshot().differences(&end), Vec::<String>::new());
            prop_assert_eq!(game.checksum(), end.checksum());
        }
    }
}

#[test]
fn the_order_of_plugins_changes_nothing() {
    let setup = Setup { size: 40, actors: Some(30), map: None };
    let concerns = (
        StatsPlugin::default(),
        MessagesPlugin::default(),
        MapViewPlugin,
        ActorsPlugin,
        PlayerPlugin,
    );
    let endless = |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = true;
    let mut game = TestGame::new(5, (survivor(setup), concerns, endless));
    game.switch("autopilot", On).run_steps(STEPS);
    assert_eq!(game.snapshot(), straight(5));
}

#[test]
fn another_seed_or_no_actors_gives_another_checksum() {
    let mut still = by_bot(5);
    still.switch("actors", Off).run_steps(STEPS);
    assert_ne!(straight(5).checksum(), straight(6).checksum());
    assert_ne!(straight(5).checksum(), still.checksum());
}
