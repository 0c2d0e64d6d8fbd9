//! The three games as real processes.

use std::{io::Write, process::Stdio};

use serde_json::{Value, json};

use crate::cli::example;

/// The status, and all that it has printed.
fn run(game: &str, args: &str, input: &[u8]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("big.ron"), "(first: o, size: 4, line: 4)").unwrap();
    std::fs::write(folder.path().join("bad.ron"), "(size: 2)").unwrap();
    let mut command = example(game, args);
    let mut child = command
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

fn last_line(text: &str) -> Value {
    serde_json::from_str(text.lines().last().unwrap()).unwrap_or_else(|_| panic!("{text}"))
}

#[test]
fn junk_gets_a_hint_and_another_prompt_in_every_game() {
    let junk = [b"what\n\x1b[2J\xff\n".as_slice(), &[b'7'; 70_000], b"\n"].concat();
    for game in ["tictactoe", "connect_four", "crazy_eights"] {
        let (status, text) = run(game, "--console --seed 1 --report", &junk);
        assert_eq!(
            (status, text.matches("Type a").count(), text.matches("> ").count()),
            (Some(0), 4, 4),
            "{text}"
        );
        assert!(!text.contains('\x1b') && last_line(&text)["steps"] == 0);
    }
}

#[test]
fn piped_moves_play_a_whole_game_with_its_refusals_and_its_history() {
    let moves = "\u{feff}9\r\n3 0\n-1, 1\no 4\nX 4\n\n4\nnew\n0\nsave a b\n1\nUNDO\n8\nload a b\r2\r1\n0 2\n5\n";
    let (status, text) =
        run("tictactoe", "--console --players human,human --report --verify", moves.as_bytes());
    assert_eq!(text.matches("not on the board").count(), 3);
    for words in [
        "not your piece",
        "is taken",
        "in progress",
        "Saved.",
        "Undone.",
        "Loaded.",
        "X wins.",
        "The game is over.",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert_eq!((status, &last_line(&text)["outcome"]["winners"]), (Some(0), &json!([0])));
    assert!(run("tictactoe", "--console --setup big.ron", b"15\n").1.contains("O takes cell 15."));
}

#[test]
fn a_failed_load_is_told_once() {
    let (_, text) = run("tictactoe", "--console --seed 1", b"load missing\n");
    assert_eq!(text.matches("cannot read it").count(), 1, "{text}");
}

#[test]
fn an_endless_run_announces_each_result_between_its_games() {
    let args = "--console --endless --players human,human";
    let (_, text) = run("tictactoe", args, b"0\n3\n1\n4\n2\nresign\n");
    assert!(
        text.contains("X takes cell 2.\nX wins.\n") && text.contains("X resigns. O wins."),
        "{text}"
    );

    let (_, text) = run("tictactoe", "--console --endless --players search,search --steps 20", b"");
    let told = text.lines().filter(|line| line.contains(" takes ") || line.contains("draw"));
    let draws: Vec<_> = (0..).zip(told).filter(|(_, line)| *line == "It is a draw.").collect();
    assert_eq!(draws, [(9, "It is a draw."), (19, "It is a draw.")], "{text}");

    let (_, text) = run("tictactoe", "--headless --bot --endless --steps 20", b"");
    assert_eq!(text.matches("It is a draw.").count(), 2, "{text}");
}

#[test]
fn the_console_shows_no_hand_but_the_humans() {
    let (_, text) =
        run("crazy_eights", "--console --seed 2 --players random,human,random", b"stop\n");
    assert!(
        text.contains("Player 2 holds")
            && text.contains("stopped")
            && text.matches("holds").count() == text.matches("Player 2 holds").count(),
        "{text}"
    );
    let (_, shared) = run("crazy_eights", "--console --seed 2 --players human,human", b"stop\n");
    assert_eq!(
        shared.matches("holds").count(),
        1,
        "at the end, humans who share a screen are spectators"
    );
    assert!(
        !run("crazy_eights", "--console --seed 2 --players random,random", b"").1.contains("holds")
    );
}

#[test]
fn effort_changes_how_the_bots_play() {
    let [low, again, high] = [1, 1, 5].map(|effort| {
        let args = format!("--headless --players mcts,mcts --seed 1 --report --effort {effort}");
        last_line(&run("connect_four", &args, b"").1)["checksum"].clone()
    });
    assert!(low == again && low != high);
}

#[test]
fn the_flags_count_play_and_refuse() {
    assert_eq!(
        last_line(&run("tictactoe", "--count 5", b"").1),
        json!({"games": 1440, "first_wins": 1440, "second_wins": 0, "draws": 0, "positions_by_ply": [1, 9, 72, 252, 756, 1260]})
    );
    assert_eq!(
        last_line(&run("tictactoe", "--headless --bot --report --verify", b"").1)["outcome"]["summary"],
        "It is a draw."
    );
    for (game, args, expected, words) in [
        ("crazy_eights", "--players search,mcts", 2, "Choose `mcts`"),
        ("crazy_eights", "--count 3", 2, "no chance and no secrets"),
        ("connect_four", "--players human,human,human", 2, "for 2 players"),
        ("connect_four", "--effort 0", 2, "1..=1000"),
        ("connect_four", "--players human,wizard", 2, "`random`"),
        ("connect_four", "--players human,human --load a", 2, "cannot be used with"),
        ("tictactoe", "--setup bad.ron", 1, "bad.ron: `size` must be from 3 to 10"),
        ("tictactoe", "--check", 0, "errors: 0, warnings: 0"),
        ("connect_four", "--check", 0, "errors: 0, warnings: 0"),
        ("crazy_eights", "--check", 0, "errors: 0, warnings: 0"),
    ] {
        let (status, text) = run(game, args, b"");
        assert!(status == Some(expected) && text.contains(words), "{args}: {text}");
    }
}
