//! The games in a real window, driven by real keys and clicks. It needs Linux with Xvfb, xdotool,
//! ImageMagick and a Vulkan driver, so it runs only with `--ignored`.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::cli::{example, headless, report_of};

const WIDTH: usize = 1280;
const PANEL: [u8; 3] = [20, 22, 28];

/// Parts of the screen as left, top, right and bottom. The debug UI covers none of them.
type Area = [usize; 4];
const MAP: Area = [444, 180, 1030, 580];
const LOG: Area = [444, 592, 1030, 716];
const STATS: Area = [1044, 4, 1276, 716];
const SCORE: Area = [1044, 30, 1276, 74];

/// A hall with the hero in it, and behind glass some civilians who wander.
const HALL: &str = "\
########################################
#.............c.....c.........c........#
#................c...c..c..c.......c...#
#======================================#
#.......@..............................#
########################################";

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    folder: tempfile::TempDir,
    game: Option<Killed>,
    _server: Killed,
}

impl Desktop {
    fn new() -> Self {
        let args = "-displayfd 1 -noreset -screen 0 1280x720x24 -nolisten tcp".split(' ');
        let mut server =
            Killed(Command::new("Xvfb").args(args).stdout(Stdio::piped()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("hall.txt"), HALL).unwrap();
        Self { display: format!(":{number}"), folder, game: None, _server: server }
    }

    fn survivor(&self, args: &str) -> Command {
        self.example("survivor", args)
    }

    fn example(&self, name: &str, args: &str) -> Command {
        let mut command = example(name, &format!("--report {args}"));
        command
            .env("DISPLAY", &self.display)
            .env("XDG_DATA_HOME", self.folder.path())
            .current_dir(self.folder.path());
        command
    }

    fn open(args: &str) -> Self {
        let mut desktop = Self::new();
        desktop.start(args);
        desktop
    }

    fn start(&mut self, args: &str) {
        self.game = Some(Killed(self.survivor(args).stdout(Stdio::piped()).spawn().unwrap()));
        self.until("the game is drawn", |screen| is_panel(screen, STATS) && has_ink(screen, MAP));
        self.xdotool("search --name survivor windowfocus --sync");
    }

    fn run(&self, program: &str, args: &str) -> Vec<u8> {
        let output = Command::new(program)
            .args(args.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    }

    fn xdotool(&self, args: &str) {
        self.run("xdotool", args);
    }

    fn screen(&self) -> Vec<u8> {
        self.run("import", "-window root -depth 8 rgb:-")
    }

    /// Waits until the screen shows something and has stopped changing, and returns it.
    fn until(&self, what: &str, is_there: impl Fn(&[u8]) -> bool) -> Vec<u8> {
        let (deadline, mut last) = (Instant::now() + Duration::from_secs(60), self.screen());
        loop {
            std::thread::sleep(Duration::from_millis(500));
            let screen = self.screen();
            if is_there(&screen) && screen == last {
                return screen;
            }
            assert!(Instant::now() < deadline, "waited in vain until {what}");
            last = screen;
        }
    }

    fn until_changed(&self, what: &str, before: &[u8], area: Area) -> Vec<u8> {
        self.until(what, |screen| !same(screen, before, area))
    }

    /// Clicks a module's checkbox in the debug UI, and waits until its row has changed.
    fn toggle(&self, module: &str) -> Vec<u8> {
        let rows =
            ["player", "autopilot", "actors", "map_view", "messages", "stats", "stats_compact"];
        let y = 62 + 21 * rows.iter().position(|&row| row == module).unwrap();
        let before = self.screen();
        self.xdotool(&format!("mousemove 14 {y} sleep 0.3 click 1 sleep 0.3 mousemove 350 700"));
        self.until_changed(module, &before, [130, y - 8, 176, y + 8])
    }

    /// Ends the game as Ctrl-C does, and returns its report.
    fn interrupt(mut self) -> Value {
        let mut game = self.game.take().unwrap();
        self.run("kill", &format!("-INT {}", game.0.id()));
        let text = std::io::read_to_string(game.0.stdout.take().unwrap()).unwrap();
        serde_json::from_str(text.lines().last().unwrap()).unwrap()
    }
}

fn pixels(screen: &[u8], [left, top, right, bottom]: Area) -> impl Iterator<Item = &[u8]> {
    (top..bottom)
        .flat_map(move |y| screen[(y * WIDTH + left) * 3..(y * WIDTH + right) * 3].chunks(3))
}

fn same(a: &[u8], b: &[u8], area: Area) -> bool {
    pixels(a, area).eq(pixels(b, area))
}

fn is_panel(screen: &[u8], area: Area) -> bool {
    pixels(screen, area).filter(|&pixel| pixel == PANEL).count() * 2 > pixels(screen, area).count()
}

fn has_ink(screen: &[u8], area: Area) -> bool {
    pixels(screen, area).any(|pixel| pixel.iter().any(|&part| part > 100))
}

/// The column of cells in which the pale yellow hero is, in a map with this left edge and cell size.
fn column_in(screen: &[u8], left: usize, cell: usize) -> Option<usize> {
    let index = pixels(screen, [0, 0, WIDTH, 588]).position(|pixel| pixel == [255, 240, 170])?;
    Some((index % WIDTH).checked_sub(left)? / cell)
}

fn hero_column(screen: &[u8]) -> Option<usize> {
    column_in(screen, 40, 24)
}

#[test]
#[ignore = "needs Xvfb"]
fn twenty_instant_taps_make_twenty_moves_and_a_held_key_repeats() {
    let desktop = Desktop::open("--seed 1 --map hall.txt");
    assert_eq!(hero_column(&desktop.screen()), Some(8));
    desktop.xdotool(&format!("key --delay 0{}", " Right".repeat(20)));
    desktop.until("the hero has made 20 moves", |screen| hero_column(screen) == Some(28));
    desktop.xdotool("key --delay 0 h KP_Left greater");
    desktop.until("the hero has gone back 2", |screen| hero_column(screen) == Some(26));
    desktop.xdotool("keydown Left");
    desktop.until("the hero is at the wall", |screen| {
        let is_there = hero_column(screen) == Some(1);
        // While the key is down, the log keeps counting bumps into the wall.
        if is_there {
            desktop.xdotool("keyup Left");
        }
        is_there
    });
    assert_eq!(desktop.interrupt()["inputs"], 20 + 2 + 25);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_minimap_moves_out_of_the_heros_way() {
    let mut desktop = Desktop::new();
    // The hero is in the top right corner, and sees a wall.
    let row = |y| match y {
        0 => ".".repeat(59) + "@\n",
        8 => "#".repeat(60) + "\n",
        _ => ".".repeat(60) + "\n",
    };
    let field: String = (0..40).map(row).collect();
    std::fs::write(desktop.folder.path().join("field.txt"), field).unwrap();
    desktop.start("--seed 1 --map field.txt");
    let has_frame = |screen: &[u8], left: usize| {
        pixels(screen, [left, 0, left + 100, 20]).filter(|&pixel| pixel == [70, 76, 92]).count()
            > 90
    };
    let corners = |screen: &[u8]| [40, 900].map(|left| has_frame(screen, left));
    assert_eq!(corners(&desktop.screen()), [true, false]);
    desktop.xdotool(&format!("key --delay 0{}", " Left".repeat(20)));
    desktop.until("it is back in its corner", |screen| corners(screen) == [false, true]);
}

#[test]
#[ignore = "needs Xvfb"]
fn each_checkbox_does_what_the_table_says_and_the_timeline_scrubs() {
    let desktop = Desktop::open("--seed 1 --map hall.txt");
    // Zoomed out, the hall fits beside the dock.
    let hero_column = |screen: &[u8]| column_in(screen, 500, 12);
    desktop.xdotool(&format!("key --delay 0{} minus minus minus F12", " Right".repeat(12)));
    let mut now = desktop.until("the debug UI is open", |screen| {
        hero_column(screen) == Some(20) && has_ink(screen, [20, 90, 140, 106])
    });
    let wait_turns = |before: &[u8]| {
        desktop.xdotool("key period period period");
        desktop.until_changed("three turns have passed", before, SCORE)
    };

    desktop.toggle("player");
    desktop.xdotool("key Right Right period");
    assert!(same(&desktop.toggle("player"), &now, SCORE), "keys did nothing, then or later");
    now = wait_turns(&now);

    desktop.toggle("actors");
    let still = wait_turns(&now);
    assert!(same(&still, &now, MAP), "everyone else stands still");
    desktop.toggle("actors");
    now = wait_turns(&still);
    assert!(!same(&now, &still, MAP), "they move again");

    assert!(!has_ink(&desktop.toggle("map_view"), MAP), "the map goes");
    desktop.xdotool(&format!("key{}", " Right".repeat(15)));
    desktop.until_changed("the game has gone on", &now, SCORE);
    let far_end = [968, 250, 980, 340];
    assert!(!has_ink(&now, far_end));
    now = desktop.toggle("map_view");
    assert!(
        hero_column(&now) == Some(35) && has_ink(&now, far_end),
        "what was explored meanwhile is there"
    );

    let wider = desktop.toggle("messages");
    assert!(
        !is_panel(&wider, LOG) && !same(&wider, &now, MAP),
        "the log goes and the map takes the room"
    );
    desktop.xdotool("key Down");
    let back = desktop.toggle("messages");
    assert!(
        is_panel(&back, LOG) && !same(&back, &now, LOG) && same(&back, &now, MAP),
        "the line logged meanwhile is there"
    );

    assert!(!is_panel(&desktop.toggle("stats"), [1044, 4, 1276, 580]), "the panel goes");
    assert!(
        is_panel(&desktop.toggle("stats_compact"), [444, 2, 1276, 6]),
        "its alternative is a row"
    );
    assert!(same(&desktop.toggle("stats"), &back, STATS));

    // With the focus on one of egui's widgets, keys are egui's.
    desktop.xdotool("mousemove 90 486 sleep 0.5 click 1 sleep 1 key --delay 0 h h sleep 1 key Escape sleep 1 key h");
    desktop.until("only the last key has moved the hero", |screen| hero_column(screen) == Some(34));

    for (edge, column) in [(1, 8), (430, 34)] {
        desktop.xdotool(&format!("mousemove 150 465 sleep 0.5 mousedown 1 sleep 0.5 mousemove {edge} 465 sleep 1 mouseup 1"));
        desktop
            .until("the timeline has been scrubbed", |screen| hero_column(screen) == Some(column));
    }

    let report = desktop.interrupt();
    assert_eq!(report["inputs"], 12 + 9 + 15 + 1);
    assert!(
        ["player", "actors", "map_view", "messages", "stats"]
            .iter()
            .all(|&name| report["modules"][name] == "on")
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_gives_the_checksum_of_a_headless_run_and_a_screenshot() {
    let (desktop, args) = (Desktop::new(), "--seed 4 --bot --endless --steps 600 --actors 400");
    let output = desktop.survivor(&format!("{args} --screenshot last.png")).output().unwrap();
    assert!(output.status.success());
    assert_eq!(report_of(&output)["checksum"], headless(args)["checksum"]);
    let picture = desktop.run(
        "convert",
        &format!("{} -depth 8 rgb:-", desktop.folder.path().join("last.png").display()),
    );
    assert!(is_panel(&picture, STATS) && has_ink(&picture, MAP) && has_ink(&picture, LOG));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_recording_made_in_a_window_replays_headless_and_a_killed_game_is_continued() {
    let mut desktop = Desktop::open("--seed 1 --map hall.txt --record first");
    desktop.xdotool(&format!("key{} sleep 1 key z", " Right".repeat(9)));
    desktop.until("a move has been undone", |screen| hero_column(screen) == Some(16));
    desktop.xdotool("key F12");
    desktop.until("the debug UI is open", |screen| has_ink(screen, [20, 90, 140, 106]));
    desktop.toggle("actors");
    desktop.xdotool("key F12 Right Right");
    desktop.until("the hero has walked on", |screen| hero_column(screen) == Some(18));
    desktop.game = None;
    let replayed = report_of(&desktop.survivor("--headless --replay first").output().unwrap());

    desktop.start("--replay first");
    desktop.until("the replay has ended", |screen| hero_column(screen) == Some(18));
    desktop.xdotool("mousemove 293 21 sleep 0.5 mousedown 1 sleep 0.5 mouseup 1");
    desktop.until("it has been wound back", |screen| hero_column(screen) == Some(8));
    desktop.xdotool("mousemove 38 21 sleep 0.5 click 1");
    desktop.until("it has been played again", |screen| hero_column(screen) == Some(18));
    desktop.game = None;

    desktop.start("--map hall.txt");
    desktop.xdotool("key Right sleep 1 key Return");
    desktop.until("the game has been continued", |screen| hero_column(screen) == Some(18));
    let continued = desktop.interrupt();
    assert_eq!((&continued["checksum"], &continued["inputs"]), (&replayed["checksum"], &10.into()));
    assert_eq!(continued["modules"]["actors"], "off");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_arcade_games_take_held_keys_and_every_tap_and_replay_headless() {
    for name in ["asteroids", "spacewar"] {
        let (mut desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
        let tape = folder.path().join("tape");
        let mut command = desktop.example(name, &format!("--seed 1 --record {}", tape.display()));
        desktop.game = Some(Killed(command.stdout(Stdio::piped()).spawn().unwrap()));
        desktop.xdotool(&format!(
            "search --sync --onlyvisible --name {name} windowfocus --sync sleep 2"
        ));
        desktop.xdotool("keydown a sleep 1 keyup a sleep 0.5 key space keydown w sleep 1 key p");
        desktop.until("the pause has stilled everything, a flame too", |screen| {
            is_panel(screen, STATS) && has_ink(screen, MAP)
        });
        let report = desktop.interrupt();
        assert_eq!(report["inputs"], 4, "a press, a release, a shot and thrust");
        let replay = example(name, &format!("--headless --report --replay {}", tape.display()))
            .output()
            .unwrap();
        assert_eq!(report_of(&replay)["checksum"], report["checksum"]);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_board_game_is_set_up_played_and_undone_with_the_mouse() {
    const BOARD: Area = [180, 40, 810, 680];
    const MIDDLE: Area = [420, 290, 570, 430];
    let mut desktop = Desktop::new();
    let mut command = desktop.example("tictactoe", "");
    desktop.game = Some(Killed(command.stdout(Stdio::piped()).spawn().unwrap()));
    let setup = desktop.until("the set-up screen is drawn", |screen| is_panel(screen, MIDDLE));
    desktop.xdotool("mousemove 1100 600 search --name tictactoe windowfocus --sync key Return");
    let empty = desktop.until_changed("the game starts", &setup, MIDDLE);
    desktop.xdotool("mousemove 495 360 sleep 0.3 click 1 sleep 2 mousemove 1028 112");
    let played = desktop.until_changed("the middle is taken", &empty, MIDDLE);
    desktop.xdotool("click 1");
    desktop.until("both moves are undone", |screen| same(screen, &empty, BOARD));
    desktop.xdotool("mousemove 1085 112 sleep 0.3 click 1");
    desktop.until("both are redone", |screen| same(screen, &played, BOARD));
    assert_eq!(desktop.interrupt()["inputs"], 2);
}
