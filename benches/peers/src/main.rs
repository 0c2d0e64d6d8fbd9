//! Measures sight, paths, a chase and board games beside other crates.
//!
//! It takes `[--maps FOLDER] [NAME]`: a folder of Moving AI maps, without which the work on maps is left
//! out, and a part of the name of the only work to do.

mod board;
mod chase;
mod paths;
mod search;
mod sight;

#[path = "../../../examples/connect_four/game.rs"]
#[expect(dead_code, reason = "the front ends use the rest")]
mod connect_four;
#[path = "../../../examples/tictactoe/game.rs"]
#[expect(dead_code, reason = "the front ends use the rest")]
mod tictactoe;

use std::{hint::black_box, time::Instant};

use troupe_grid::{Grid, Legend, MapFile, Problem};

pub struct Map {
    name: String,
    grid: Grid,
    /// An even sample of the scenario.
    problems: Vec<Problem>,
}

/// Times the contenders in turns, and gives each one's median in microseconds for one of `jobs`.
pub fn race<const N: usize>(
    rounds: usize,
    jobs: usize,
    mut contenders: [&mut dyn FnMut() -> u64; N],
) -> [f64; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            let start = Instant::now();
            black_box(contender());
            times.push(start.elapsed().as_secs_f64() * 1e6 / jobs as f64);
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    })
}

/// Prints a row of our times, and of how many times as long a peer took.
pub fn report(work: &str, target: Option<f64>, times: &[[f64; 2]]) {
    let ratios: Vec<_> = times.iter().map(|[ours, theirs]| theirs / ours).collect();
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    let cells: String = times
        .iter()
        .map(|[ours, theirs]| format!("{ours:>9.2} µs{:>6.1}x", theirs / ours))
        .collect();
    let verdict = target.map_or(String::new(), |target| {
        let is_met = mean >= target && ratios.iter().all(|&ratio| ratio >= 1.0);
        format!(" (target {target}x, {})", if is_met { "met" } else { "MISSED" })
    });
    println!("{work:<48}{cells}  mean {mean:.1}x{verdict}");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, wanted) = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [flag, folder, rest @ ..] if flag == "--maps" => {
            (Some(std::fs::read_dir(folder)?), rest.concat())
        }
        rest => (None, rest.concat()),
    };
    let mut maps = Vec::new();
    for entry in folder.into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "map") {
            let grid = MapFile::read(&path, &Legend::default())?.grid;
            let all = Problem::read_all(path.with_extension("map.scen"), &grid)?;
            let problems = all.iter().copied().step_by(all.len().div_ceil(60)).collect();
            maps.push(Map {
                name: path.file_stem().unwrap_or_default().display().to_string(),
                grid,
                problems,
            });
        }
    }
    maps.sort_by(|a, b| a.name.cmp(&b.name));
    println!(
        "{:<48}{}",
        "",
        maps.iter().map(|map| format!("{:>19}", map.name)).collect::<String>()
    );
    let works: [(&str, fn(&[Map])); 7] = [
        ("sight", sight::run),
        ("uniform", paths::uniform),
        ("weighted", paths::weighted),
        ("distance", paths::distance),
        ("chase", chase::run),
        ("board", |_| board::run()),
        ("search", |_| search::run()),
    ];
    let can_run = |name: &str| !maps.is_empty() || ["board", "search"].contains(&name);
    works
        .iter()
        .filter(|(name, _)| name.contains(&wanted) && can_run(name))
        .for_each(|(_, run)| run(&maps));
    Ok(())
}
