//! Shows sight, paths and distance maps on any map, and checks a map against its published answers.

mod picture;
mod viewer;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_troupe::{
    grid::{Layer, Problem, generate},
    launcher::print_and_exit,
    prelude::*,
};
use serde_json::json;

/// Click to see sight, paths and distances on a map.
#[derive(clap::Args)]
struct Flags {
    /// A text, Moving AI, Tiled (.tmx) or REXPaint (.xp) map; a generated one when absent
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// What to generate, from --seed
    #[arg(long, value_name = "KIND", default_value = "rooms", conflicts_with = "map")]
    generate: Generator,
    /// Print the path length of each problem in this Moving AI scenario, and exit
    #[arg(long, value_name = "FILE", requires = "map", conflicts_with = "info")]
    scen: Option<PathBuf>,
    /// Print the map's size and layers as JSON, and exit
    #[arg(long)]
    info: bool,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Generator {
    Town,
    Rooms,
    Caves,
}

fn main() -> AppExit {
    launch("pathfind", |launch: &Launch<Flags>| {
        let Flags { map, generate, scen, info } = &launch.flags;
        let generator = match generate {
            Generator::Town => generate::town,
            Generator::Rooms => generate::rooms,
            Generator::Caves => generate::caves,
        };
        let map = match map {
            Some(path) => MapFile::read(path, &legend())?,
            None => generator(IVec2::new(84, 56), launch.options.seed.unwrap_or(1))?.grid.into(),
        };
        if let Some(path) = scen {
            print_and_exit(lengths(&map.grid, &Problem::read_all(path, &map.grid)?));
        } else if *info {
            print_and_exit([describe(&map).to_string()]);
        }
        let mut app = launch.app()?;
        app.insert_resource(viewer::Viewer::new(map.grid))
            .add_plugins((viewer::plugin, DebugUiPlugin::default()));
        Ok(app)
    })
}

/// It takes survivor's maps too.
fn legend() -> Legend {
    let terrains = [
        (',', generate::GRASS),
        ('=', generate::WINDOW),
        ('+', generate::DOOR),
        ('T', generate::TREE),
        ('~', Terrain::wall("water").transparent(true)),
        (':', viewer::MUD),
    ];
    let legend = terrains
        .into_iter()
        .fold(Legend::default(), |legend, (character, terrain)| legend.with(character, terrain));
    "@cszZ$!/[<>".chars().fold(legend, |legend, mark| legend.with_mark(mark, generate::FLOOR))
}

/// A goal that cannot be reached gives `inf`.
fn lengths(grid: &Grid, problems: &[Problem]) -> impl Iterator<Item = String> {
    let mut pathfinder = Pathfinder::default();
    problems.iter().map(move |problem| {
        let path = pathfinder.find(grid, Movement::DiagonalAroundCorners, problem.from, problem.to);
        format!("{:.8}", path.map_or(f64::INFINITY, |path| path.length()))
    })
}

fn describe(MapFile { grid, layers, spawns, .. }: &MapFile) -> serde_json::Value {
    let layer = |layer: &Layer| {
        let id_sum: u64 = layer.ids().map(u64::from).sum();
        json!({"name": layer.name, "nonempty": layer.nonempty, "id_sum": id_sum})
    };
    json!({
        "width": grid.size().x,
        "height": grid.size().y,
        "walkable": grid.cells().filter(|&cell| grid.is_walkable(cell)).count(),
        "layers": layers.iter().map(layer).collect::<Vec<_>>(),
        "objects": spawns.len(),
    })
}
