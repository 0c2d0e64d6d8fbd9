//! Saves and recordings across real processes.

use serde_json::Value;

use super::*;
use crate::cli::{example, report_of};

fn run(folder: &Path, game: &str, args: &str) -> Value {
    let output =
        example(game, &format!("--headless --report {args}")).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{args}: {output:?}");
    let mut report = report_of(&output);
    report.as_object_mut().unwrap().retain(|field, _| field != "step_ms" && field != "modules");
    report
}

proptest! {
    #![proptest_config(cases(10))]

    #[test]
    fn straight_play_equals_a_save_a_load_and_the_rest_and_a_replay(seed in any::<u32>(), cut in 0..500_u32, which in 0..3_usize) {
        let folder = tempfile::tempdir().unwrap();
        let (game, options) = [("survivor", ""), ("survivor", "--endless --actors 300 --off doors"), ("ship", "")][which];
        let run = |args: String| run(folder.path(), game, &args);
        let straight = run(format!("--seed {seed} {options} --bot --steps 500 --record whole"));
        run(format!("--seed {seed} {options} --bot --steps {cut} --save part"));
        prop_assert_eq!(&run("--load part --bot --steps 500 --save part".into()), &straight);
        prop_assert_eq!(&run("--replay whole".into()), &straight);
        prop_assert_eq!(&run("--load whole --steps 0".into()), &straight);
        prop_assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2, "only the files that were named");
    }
}

#[test]
fn the_example_games_pass_verify() {
    let folder = tempfile::tempdir().unwrap();
    for (game, args) in [("survivor", "--endless --size 30 --steps 900"), ("ship", "--steps 200")] {
        assert!(
            run(folder.path(), game, &format!("--seed 2 --bot --verify {args}"))["inputs"].as_u64()
                > Some(0)
        );
    }
}

#[test]
fn a_failed_load_replaces_no_file_and_another_games_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "ship", "--steps 3 --save a");
    let before = std::fs::read(folder.path().join("a")).unwrap();
    let output = example("survivor", "--headless --load a --save a")
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "error: a: it belongs to the game \"ship\". Open it there.\n"
    );
    assert_eq!(
        (output.status.code(), std::fs::read(folder.path().join("a")).unwrap()),
        (Some(1), before)
    );
}

#[test]
fn a_load_or_a_replay_names_the_flags_that_its_file_wins_over() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "asteroids", "--seed 1 --steps 3 --record a");
    std::fs::write(folder.path().join("s.ron"), "(rocks: 2)").unwrap();
    for open in ["--load", "--replay"] {
        let errors = |flags: &str| {
            let mut command =
                example("asteroids", &format!("--headless --steps 3 {open} a {flags}"));
            String::from_utf8(command.current_dir(&folder).output().unwrap().stderr).unwrap()
        };
        let told = errors("--setup s.ron --assets . --rocks 3");
        assert!(told.contains("holds wins over --setup, --assets, --rocks.\n"), "{told}");
        assert!(!errors("").contains("wins over"));
    }
}
