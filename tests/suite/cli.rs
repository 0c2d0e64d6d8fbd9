//! The examples as real processes.

use std::process::{Command, Output};

use bevy_troupe::launcher::CommandLine;
use serde_json::{Value, json};

/// An example's binary, with no display. `cargo test` builds it unless a target is named.
pub fn example(name: &str, args: &str) -> Command {
    let tests = std::env::current_exe().unwrap();
    let file = format!("examples/{name}{}", std::env::consts::EXE_SUFFIX);
    // How deep a test binary lies in the target folder is Cargo's affair.
    let path = tests.ancestors().map(|folder| folder.join(&file)).find(|path| path.is_file());
    let path = path.expect("run `cargo build --profile test --examples` first");
    let mut command = Command::new(path);
    command.args(args.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn report_of(output: &Output) -> Value {
    let text = String::from_utf8_lossy(&output.stdout);
    serde_json::from_str(text.lines().last().unwrap_or_default())
        .unwrap_or_else(|_| panic!("no report in {output:?}"))
}

pub fn headless(args: &str) -> Value {
    let output = example("survivor", &format!("--headless --report {args}")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    report_of(&output)
}

/// Runs survivor in a folder that holds these files, and returns its status and standard error.
fn in_folder(files: &[(&str, &str)], args: &str) -> (Output, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let output = example("survivor", args).current_dir(folder.path()).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    (output, errors)
}

#[test]
fn the_report_has_the_agreed_fields() {
    let report = headless("--seed 7 --bot --endless --steps 120 --off map_view --on stats_compact");
    assert_eq!(
        json!([report["game"], report["seed"], report["steps"], report["outcome"]]),
        json!(["survivor", 7, 120, null])
    );
    let modules = &report["modules"];
    assert_eq!(
        json!([modules["map_view"], modules["stats"], modules["stats_compact"], modules["actors"]]),
        json!(["off", "off", "on", "on"])
    );
    let number = |value: &Value| value.as_f64().unwrap();
    assert!(
        number(&report["actions"]) > number(&report["inputs"])
            && number(&report["inputs"]) > 0.0
            && number(&report["entities"]) > 0.0
    );
    assert!(["p50", "p99", "max", "total"].map(|key| number(&report["step_ms"][key])).is_sorted());
    assert_eq!(report["checksum"].as_str().unwrap().len(), 16);
}

#[test]
fn the_checksum_is_the_same_with_one_thread_or_two() {
    let checksum = |args: &str| {
        headless(&format!("--bot --endless --steps 150 --actors 900 {args}"))["checksum"].clone()
    };
    let one = checksum("--seed 4 --threads 1");
    assert_eq!(one, checksum("--seed 4 --threads 2"));
    assert_eq!(one, checksum("--seed 4 --threads 5 --off map_view --off messages --off stats"));
    assert_ne!(one, checksum("--seed 5 --threads 1"));
    assert_ne!(one, checksum("--seed 4 --threads 1 --off actors"));
}

#[test]
fn a_headless_run_ends_at_game_over_or_when_only_a_human_could_go_on() {
    assert!(
        headless("--seed 1 --bot --size 40 --actors 200")["outcome"]["summary"]
            .as_str()
            .unwrap()
            .starts_with("Killed by")
    );
    let (output, errors) = in_folder(&[], "--headless --report --steps 50");
    let report = report_of(&output);
    assert!(
        output.status.success()
            && report["steps"] == 0
            && errors.contains(&format!("seed: {}\n", report["seed"])),
        "{errors}"
    );
}

#[test]
fn a_setup_file_is_read_as_it_was_saved_and_flags_win_over_it() {
    let checksum = |args: &str| {
        let file = [
            ("my setup.ron", ""),
            ("s.ron", "\u{feff}// small\r\n(\r\n  size: 30,\r\n\r\n  actors: 5,\r\n)\r\n"),
        ];
        report_of(&in_folder(&file, &format!("--headless --report --seed 1 {args}")).0)["checksum"]
            .clone()
    };
    assert_eq!(checksum("--setup s.ron"), checksum("--size 30 --actors 5"));
    assert_eq!(checksum("--setup s.ron --actors 9"), checksum("--size 30 --actors 9"));
    assert_ne!(checksum("--setup s.ron"), checksum(""));
}

#[test]
fn bad_input_gets_a_clear_error_and_no_panic() {
    let files = [
        ("empty.txt", ""),
        ("ragged.txt", "....\n..\n"),
        ("solid.txt", "##\n##\n"),
        ("twins.txt", "@.@\n"),
        ("typo.ron", "(\n  sise: 40,\n)"),
        ("tiny.ron", "(size: 3)"),
        ("chain.ron", r#"[(name: "a", modules: [(name: "stat")])]"#),
    ];
    for (args, status, expected) in [
        ("--map missing.txt", 1, "missing.txt: cannot read it"),
        ("--map .", 1, ".: cannot read it"),
        ("--map empty.txt", 1, "empty.txt: the map is empty"),
        ("--map ragged.txt", 1, "ragged.txt:2:3: this row has 2 cells, but the map is 4 wide"),
        ("--map solid.txt", 1, "solid.txt: the map has no cell to stand on"),
        ("--map twins.txt", 1, "twins.txt: the map has more than one `@`"),
        ("--setup missing.ron", 1, "missing.ron: cannot read the setup"),
        ("--setup typo.ron", 1, "typo.ron:2:3: Unexpected field named `sise`"),
        ("--setup tiny.ron", 1, "tiny.ron: `size` must be from 27 to 4096"),
        ("--off map-view", 2, r#"there is no module named "map-view". Did you mean "map_view"?"#),
        ("--on stats --off stats", 2, "both --on and --off"),
        ("--size 30 --actors 9999", 2, "there is no room for 9999 actors"),
        ("--on player --bot", 2, "are alternatives"),
        ("--bot --off autopilot", 2, "--bot needs the autopilot"),
        ("--load missing --save missing", 1, "missing: cannot read it"),
        ("--load twins.txt", 1, "twins.txt: this is no Troupe save"),
        ("--replay empty.txt", 1, "empty.txt: the file is empty"),
        ("--seed 1 --bot --steps 1 --save empty.txt/a", 1, "empty.txt/a: cannot write it"),
        ("--seed 1 --record empty.txt/a", 1, "empty.txt/a: cannot write it"),
        ("--modules typo.ron", 1, "typo.ron:1:1: "),
        ("--modules chain.ron", 1, "chain.ron:1:31: there is no module named \"stat\""),
        ("--chain nope", 2, "there is no chain named \"nope\""),
        ("--record a --save a", 2, "name one file"),
        ("--threads 0", 2, "--threads"),
        ("--screenshot a.png", 2, "cannot be used with"),
    ] {
        let (output, errors) = in_folder(&files, &format!("--headless {args}"));
        assert!(
            errors.starts_with("error: ")
                && errors.contains(expected)
                && !errors.contains("panicked"),
            "{args}: {errors}"
        );
        assert_eq!(output.status.code(), Some(status), "{args}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_points_to_headless() {
    let (output, errors) = in_folder(&[], "");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        errors,
        "error: cannot open a window: there is no display to connect to. Run the game on a desktop, or pass --headless.\n"
    );
}

#[test]
fn every_example_game_passes_the_check_and_prints_its_graph() {
    for (name, rule) in [("survivor", "rule attack"), ("ship", "rule teleport")] {
        let print = |args| {
            let output = example(name, args).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        let [check, dot, mermaid] = ["--check", "--graph dot", "--graph mermaid"].map(print);
        assert!(
            check.ends_with("errors: 0, warnings: 0\n")
                && dot.starts_with("digraph")
                && mermaid.starts_with("flowchart")
        );
        assert!([check, dot, mermaid].iter().all(|text| text.contains(rule)));
    }
}

#[test]
fn a_chain_comes_from_the_game_or_a_file_and_flags_win_over_it() {
    let modules = headless(
        "--seed 1 --modules assets/survivor/watch.ron --chain watch --steps 9 --off stats_compact",
    )["modules"]
        .clone();
    assert_eq!(
        json!([modules["autopilot"], modules["stats"], modules["stats_compact"]]),
        json!(["on", "off", "off"])
    );
    let file = [("my.ron", r#"[(name: "a", modules: [(name: "actors", state: paused)])]"#)];
    assert_eq!(
        report_of(&in_folder(&file, "--headless --report --modules my.ron").0)["modules"]["actors"],
        "paused"
    );
}

#[test]
fn a_shipped_game_neither_lists_nor_takes_the_developers_flags() {
    #[derive(clap::Args)]
    struct Flags {
        #[arg(long)]
        god_mode: bool,
    }
    let refusal = |line: &CommandLine, args: &str| {
        line.parse::<Flags>(["dice"].into_iter().chain(args.split(' '))).err()
    };
    let offers = |line: &CommandLine, args: &str| {
        let help = refusal(line, "--help").unwrap().to_string();
        let is_listed = help.split_whitespace().any(|word| args.split(' ').next() == Some(word));
        let status = refusal(line, args).map(|error| error.exit_code());
        assert_eq!(status, (!is_listed).then_some(2), "{args}");
        is_listed
    };
    let usual = CommandLine::new("dice").without("god-mode");
    let shipped = usual.clone().shipped(true);
    let for_developers = "--headless,--bot,--steps 1,--endless,--off a,--on a,--modules a,--chain a,\
        --check,--graph dot,--verify,--assets a,--screenshot a.png,--report,--god-mode";
    for args in for_developers.split(',') {
        assert!(offers(&usual, args) && !offers(&shipped, args), "{args}");
    }
    for args in ["--seed 1", "--load a", "--replay a", "--host 0"] {
        assert!(offers(&shipped, args), "{args}");
    }
    assert!(offers(&shipped.clone().keeping("assets").without_by_default("assets"), "--assets a"));
    let misspelt = refusal(&shipped.without("sead"), "--seed 1").unwrap().to_string();
    assert!(misspelt.contains("\"sead\", which is no flag"), "{misspelt}");
}
