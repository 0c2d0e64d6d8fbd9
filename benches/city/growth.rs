//! Each feature at its usual size and at ten times that, through the calls that a game makes.

use std::{fmt::Write as _, hint::black_box, io::Write as _, path::Path};

use bevy::prelude::*;
use bevy_troupe::{grid::generate, history::Replay, prelude::*, testing::TestGame};
use flate2::{Compression, write::GzEncoder};

use crate::{
    example::game::{models::Creature, walking::Wait},
    start,
    timing::{compare, millis, resident},
};

const SIDES: [u32; 2] = [316, 1000];

fn grow<T>(name: &str, samples: usize, [usual, large]: &mut [T; 2], time: impl Fn(&mut T) -> f64) {
    let name = format!("{name}, at ten times the size");
    compare(&name, "at the usual", 15.0, samples, || time(large), || time(usual));
}

fn cities() -> [TestGame; 2] {
    SIDES.map(|side| start(side, side * side / 100))
}

fn rows(grid: &Grid, open: &str, shut: &str) -> String {
    let mut text = String::new();
    for cell in grid.cells() {
        text += if grid.is_walkable(cell) { open } else { shut };
        text.extend((cell.x == grid.size().x - 1).then_some('\n'));
    }
    text
}

fn map_file(ending: &str, grid: &Grid) -> Vec<u8> {
    let side = grid.size().x;
    match ending {
        "txt" => rows(grid, ".", "#").into(),
        "map" => format!("type octile\nheight {side}\nwidth {side}\nmap\n{}", rows(grid, ".", "@"))
            .into(),
        "tmx" => {
            let (size, tile) =
                (format!("width='{side}' height='{side}'"), "tilewidth='8' tileheight='8'");
            let tiles = rows(grid, "0,", "1,");
            format!(
                "<map version='1.10' orientation='orthogonal' {size} {tile}>\
                 <tileset firstgid='1' name='set' {tile} tilecount='1' columns='1'/>\
                 <layer name='walls' {size}><data encoding='csv'>{}</data></layer></map>",
                tiles.trim_end_matches([',', '\n'])
            )
            .into()
        }
        _ => {
            let mut bytes = [-1, 1, side, side].map(i32::to_le_bytes).concat();
            for cell in grid.cells() {
                let glyph = if grid.is_walkable(cell.yx()) { b'.' } else { b'#' };
                bytes.extend([glyph, 0, 0, 0, 255, 255, 255, 0, 0, 0]);
            }
            let mut file = GzEncoder::new(Vec::new(), Compression::default());
            file.write_all(&bytes).and_then(|()| file.finish()).unwrap()
        }
    }
}

pub fn maps() {
    let mut sizes = SIDES.map(|side| IVec2::splat(side as i32));
    let generators: [(_, fn(_, _) -> _); 3] =
        [("town", generate::town), ("rooms", generate::rooms), ("caves", generate::caves)];
    for (name, generate) in generators {
        grow(&format!("generate {name}"), 11, &mut sizes, |size| {
            millis(|| drop(generate(*size, 5).unwrap()))
        });
    }
    let folder = tempfile::tempdir().unwrap();
    let grids = sizes.map(|size| generate::town(size, 5).unwrap().grid);
    for ending in ["txt", "map", "tmx", "xp"] {
        let mut files = grids.each_ref().map(|grid| {
            let path = folder.path().join(format!("{}.{ending}", grid.size().x));
            std::fs::write(&path, map_file(ending, grid)).map(|()| path).unwrap()
        });
        grow(&format!("read a .{ending} map"), 11, &mut files, |path| {
            millis(|| drop(MapFile::read(path, &Legend::default()).unwrap()))
        });
    }
}

pub fn setup() {
    grow("start survivor", 5, &mut SIDES.clone(), |&mut side| {
        millis(|| _ = black_box(start(side, side * side / 100)))
    });

    let mut folders = [100, 1000].map(|count| {
        let (folder, mut text) = (tempfile::tempdir().unwrap(), String::new());
        let models = crate::survivor(default()).models;
        for (number, (_, model)) in (0..count).zip(models.creatures.iter().cycle()) {
            writeln!(text, "\"kind {number}\": {},", ron::to_string(model).unwrap()).unwrap();
        }
        std::fs::write(folder.path().join("all.ron"), format!("{{{text}}}"))
            .map(|()| folder)
            .unwrap()
    });
    grow("read 100 models", 11, &mut folders, |folder| {
        let files = Files::new(&[("all.ron", "{}")], Some(folder.path()));
        millis(|| drop(files.parse::<Catalog<Creature>>("all.ron").unwrap()))
    });

    let mut games = [30, 300].map(|count| {
        TestGame::new(1, move |app: &mut App| {
            for number in 0..count {
                let name: &'static str = format!("m{number}").leak();
                app.add_module(name, |app: &mut App| _ = app.add_systems(Step, || {}));
            }
        })
    });
    grow("switch one of 30 modules off and on", 101, &mut games, |game| {
        millis(|| _ = game.switch("m7", ModuleState::Off).switch("m7", ModuleState::On))
    });
}

pub fn history() {
    let folder = tempfile::tempdir().unwrap();
    let file = |game: &TestGame, kind: &str| {
        let side = game.resource::<Levels>().get(default()).unwrap().grid.size().x;
        folder.path().join(format!("{side}.{kind}"))
    };
    let mut games = cities();
    for game in &mut games {
        let path = file(game, "recording");
        game.app.world_mut().record(path).unwrap();
        (0..120).for_each(|_| game.act(Wait).unwrap());
        game.app.world_mut().stop_recording().unwrap();
    }
    let mut time = |name, kind, work: fn(&mut World, &Path)| {
        grow(name, 11, &mut games, |game| {
            let path = file(game, kind);
            millis(|| work(game.app.world_mut(), &path))
        });
    };
    time("undo a round", "", |world, _| world.undo().unwrap());
    time("save", "save", |world, path| world.save(path).unwrap());
    time("load", "save", |world, path| _ = world.load(path).unwrap());
    time("open a recording of 120 rounds", "recording", |world, path| world.replay(path).unwrap());
    time("seek in it", "", |world, _| {
        let replay = world.resource::<Replay>();
        world.seek((replay.position() + replay.length() * 5 / 8 + 7) % replay.length()).unwrap();
    });
}

/// Lays the dock out after each round.
pub fn panels() {
    let mut games = cities().map(|mut game| {
        let world = game.app.world_mut();
        let selected = world.query_filtered::<Entity, With<Mind>>().iter(world).next();
        let mut debug = game.resource_mut::<DebugUi>();
        (debug.folder, debug.selected) = (None, selected);
        (game, egui::Context::default())
    });
    let show = |(game, context): &mut (TestGame, egui::Context)| {
        let screen_rect = Some(egui::Rect::from_min_size(default(), egui::vec2(440.0, 720.0)));
        millis(|| {
            let input = egui::RawInput { screen_rect, ..default() };
            let output = context.run_ui(input, |ui| DebugUi::show(game.app.world_mut(), ui));
            context.tessellate(output.shapes, 1.0);
        })
    };
    for panel in
        ["Modules", "Flow", "Inspector", "Overlays", "Referee", "Messages", "Speed", "Timeline"]
    {
        games.iter_mut().for_each(|(game, _)| game.resource_mut::<DebugUi>().open(panel));
        grow(&format!("the panel {panel}"), 40, &mut games, |both| {
            both.0.act(Wait).unwrap();
            show(both)
        });
        let histories: usize =
            games.iter().map(|(game, _)| game.resource::<History>().size()).sum();
        println!(
            "  {} MB besides the histories",
            resident().unwrap_or(0).saturating_sub(histories) >> 20
        );
    }
    grow("the paused Timeline, as it takes up a new step", 11, &mut games, |both| {
        both.0.resource_mut::<Pace>().paused = false;
        both.0.act(Wait).unwrap();
        both.0.resource_mut::<Pace>().paused = true;
        show(both)
    });
}
