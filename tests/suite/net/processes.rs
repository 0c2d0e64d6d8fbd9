//! The three games as real processes.

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, Stdio},
    sync::mpsc::{Receiver, channel},
};

use serde_json::Value;

use super::*;
use crate::{cli::example, relay::Relay};

struct Process {
    child: Child,
    /// Those of standard output and standard error.
    lines: Receiver<String>,
}

impl Process {
    fn new(game: &str, args: &str, folder: &Path) -> Self {
        let mut command = example(game, &format!("--report --token hush {args}"));
        let piped = command
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (mut child, (sender, lines)) = (piped.spawn().unwrap(), channel());
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for (pipe, sender) in pipes.into_iter().zip([sender.clone(), sender]) {
            std::thread::spawn(move || {
                BufReader::new(pipe)
                    .lines()
                    .map_while(Result::ok)
                    .try_for_each(|line| sender.send(line))
            });
        }
        Self { child, lines }
    }

    /// Waits for a line with these words, and returns the rest of it.
    #[track_caller]
    fn after(&self, words: &str) -> String {
        let mut passed = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(Duration::from_secs(60)) {
            if let Some((_, rest)) = line.split_once(words) {
                return rest.to_owned();
            }
            passed.push(line);
        }
        panic!("no {words:?} in {passed:#?}")
    }

    fn address(&self) -> SocketAddr {
        self.after("--join ").split(' ').next().unwrap().parse().unwrap()
    }

    fn say(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}").unwrap();
    }

    #[track_caller]
    fn report(&mut self) -> Value {
        let report =
            serde_json::from_str(&format!("{{\"actions\"{}", self.after("{\"actions\""))).unwrap();
        assert!(self.child.wait().unwrap().success());
        report
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn replayed(game: &str, folder: &Path) -> Value {
    let output =
        example(game, "--headless --report --replay tape").current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    crate::cli::report_of(&output)
}

#[test]
fn every_game_is_played_to_its_end_through_a_bad_relay_and_replays() {
    let play = |game| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("short.ron"),
            if game == "crazy_eights" { "(hand: 3)" } else { "()" },
        )
        .unwrap();
        let mut host = Process::new(
            game,
            "--headless --host 0 --record tape --setup short.ron",
            folder.path(),
        );
        let address = host.address();
        let relays = [0; 3].map(|_| Relay::new(address, 0.2, Duration::from_millis(40)));
        let join = |relay: &Relay, flag| {
            let guest = Process::new(
                game,
                &format!("--headless {flag} --effort 1 --join {}", relay.address),
                folder.path(),
            );
            guest.after("You ");
            guest
        };
        let mut guests =
            [join(&relays[0], "--watch"), join(&relays[1], "--bot"), join(&relays[2], "--bot")];
        let report = host.report();
        assert!(report["outcome"].is_object(), "{report}");
        for seen in guests.iter_mut().map(Process::report) {
            assert_eq!(
                [&seen["outcome"], &seen["steps"], &seen["seed"]],
                [&report["outcome"], &report["steps"], &Value::Null]
            );
        }
        assert_eq!(replayed(game, folder.path())["checksum"], report["checksum"]);
    };
    // They mostly wait.
    std::thread::scope(|scope| {
        for game in ["tictactoe", "connect_four", "crazy_eights"] {
            scope.spawn(move || play(game));
        }
    });
}

#[test]
fn a_killed_guest_rejoins_and_a_killed_host_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let start = |args: &str| Process::new("tictactoe", &format!("--console {args}"), folder.path());
    let mut host = start("--host 0 --autosave kept");
    let address = host.address();
    let mut guest = start(&format!("--join {address}"));
    let secret = guest.after("--secret ");
    host.say("0\n1");
    guest.say("3");
    guest.after("X takes");
    guest.after("X takes");
    drop(guest);

    let mut guest = start(&format!("--join {address} --secret {secret}"));
    guest.after("You have seat 2");
    guest.say("4");
    host.after("O takes");
    host.after("O takes");
    drop(host);

    let mut host = start(&format!("--host {address} --load kept/autosave.troupe --record tape"));
    assert!(start(&format!("--join {address}")).after("You ").starts_with("are watching"));
    guest.after("You have seat 2");
    host.say("2\nquit");
    let report = host.report();
    assert_eq!((&report["steps"], &report["outcome"]["winners"][0]), (&5.into(), &0.into()));
    assert_eq!(guest.report()["outcome"], report["outcome"]);
    assert_eq!(replayed("tictactoe", folder.path())["checksum"], report["checksum"]);
}

#[test]
fn wrong_flags_are_bad_usage() {
    for (game, args, words) in [
        ("survivor", "--headless --host 0", "no network play"),
        ("tictactoe", "--headless --join 127.0.0.1:9", "--token"),
        ("tictactoe", "--headless --join 127.0.0.1:9 --token t --load a", "--load"),
        ("tictactoe", "--headless --join 127.0.0.1:9 --token t --seed 1", "--seed"),
        ("tictactoe", "--headless --token t", "--host"),
        ("tictactoe", "--headless --host 99999", "99999 is no port."),
        ("tictactoe", "--headless --join 127.0.0.1:x --token t", "no known address"),
    ] {
        let output = example(game, args).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
}
