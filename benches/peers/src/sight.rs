//! The peers are spared clearing their last result, which a game would have to do.

use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, FovRestrictive, MapData};
use troupe_grid::{FieldOfView, IVec2};

use crate::{Map, race, report};

/// Too many for the branch predictor to learn.
const ORIGINS: usize = 5000;

pub fn run(maps: &[Map]) {
    for radius in [8, 16, 32] {
        let times: Vec<_> = maps.iter().map(|map| measure(map, radius)).collect();
        let beside_best = |ours: usize| -> Vec<_> {
            times.iter().map(|times| [times[ours], times[2].min(times[3]).min(times[4])]).collect()
        };
        report(&format!("sight {radius}, to the fastest peer"), Some(2.0), &beside_best(0));
        report("  with every cell visited, to the same", None, &beside_best(1));
    }
}

fn measure(Map { grid, .. }: &Map, radius: u32) -> [f64; 5] {
    let open: Vec<_> = grid.cells().filter(|&cell| grid.is_transparent(cell)).collect();
    let origins: Vec<_> = (0..ORIGINS as u64)
        .map(|number| open[(number * 2_654_435_761 % open.len() as u64) as usize])
        .collect();
    let (width, height) = (grid.size().x as usize, grid.size().y as usize);
    let clear: Vec<_> = grid.cells().map(|cell| grid.is_transparent(cell)).collect();
    let doryen = |mut algorithm: Box<dyn FovAlgorithm>| {
        let (mut data, origins) =
            (MapData { transparent: clear.clone(), ..MapData::new(width, height) }, &origins);
        move || {
            origins.iter().for_each(|at| {
                algorithm.compute_fov(
                    &mut data,
                    at.x as usize,
                    at.y as usize,
                    radius as usize,
                    true,
                )
            });
            u64::from(data.fov[0])
        }
    };
    let (mut view, mut visited, mut seen) =
        (FieldOfView::default(), FieldOfView::default(), vec![false; clear.len()]);
    let place = |cell: IVec2| cell.y as usize * width + cell.x as usize;
    race(
        5,
        ORIGINS,
        [
            &mut || {
                origins
                    .iter()
                    .map(|&at| {
                        view.compute(grid, at, radius);
                        u64::from(view.contains(at + 2))
                    })
                    .sum()
            },
            &mut || {
                origins
                    .iter()
                    .map(|&at| {
                        visited.compute(grid, at, radius);
                        visited.cells().map(|cell| place(cell) as u64).sum::<u64>()
                    })
                    .sum()
            },
            &mut doryen(Box::new(FovRecursiveShadowCasting::new())),
            &mut doryen(Box::new(FovRestrictive::new())),
            &mut || {
                for &at in &origins {
                    adam_fov_rs::compute_fov(
                        at.to_array(),
                        radius as usize,
                        grid.size().as_uvec2().to_array(),
                        |cell| !clear[place(cell.to_array().into())],
                        |cell| seen[place(cell.to_array().into())] = true,
                    );
                }
                u64::from(seen[0])
            },
        ],
    )
}
