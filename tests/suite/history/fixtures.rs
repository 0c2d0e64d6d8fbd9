//! Files that released builds have written. Every later build has to open them.

use super::*;

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn on_real_files(seed: u64) -> TestGame {
    TestGame::new(seed, pond::plugin)
}

/// Run this once for each new format version, with `--release`: the tests below then also show
/// that a release build and a debug build agree.
#[test]
#[ignore = "writes the fixtures"]
fn write_the_fixtures_of_this_format() {
    let name = |kind| fixture(&format!("format-{}.{kind}", bevy_troupe::history::FORMAT_VERSION));
    assert!(!Path::new(&name("save")).exists(), "a fixture is never written again");
    let mut game = on_real_files(5);
    world(&mut game).record(name("recording")).unwrap();
    pond::play_until(&mut game, 120);
    world(&mut game).save(name("save")).unwrap();
    world(&mut game).rewind(90).unwrap();
    pond::play_until(&mut game, 200);
    world(&mut game).stop_recording().unwrap();
}

#[test]
fn format_1_opens() {
    let (mut fresh, mut opened) = (on_real_files(5), on_real_files(99));
    pond::play_until(&mut fresh, 120);
    world(&mut opened).load(fixture("format-1.save")).unwrap();
    assert_eq!(opened.snapshot(), fresh.snapshot());
    assert_eq!(opened.resource::<Modules>().state("hatchery"), Some(ModuleState::Off));
    assert_eq!(opened.resource::<pond::Basket>().0["carp"], 1);

    pond::play_until(&mut fresh, 200);
    assert_eq!(replay_all(&mut opened, &fixture("format-1.recording")), None);
    assert_eq!(
        (opened.snapshot(), opened.resource::<Replay>().position()),
        (fresh.snapshot(), 230)
    );
}
