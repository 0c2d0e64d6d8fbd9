use std::collections::BTreeMap;

use bevy_math::{IRect, IVec2};
use rand::RngExt;

use super::{Builder, FLOOR, Layout, WALL};
use crate::{GridError, Movement, cells_in};

const SMOOTHINGS: usize = 4;

/// One winding cave: noise that is smoothed by its neighbours' vote, with all pockets filled.
pub fn caves(size: IVec2, seed: u64) -> Result<Layout, GridError> {
    let mut cave = Builder::new(size, WALL, seed)?;
    let inside = IRect { min: IVec2::ONE, max: size - 2 };
    let mut open = vec![false; cave.grid.count()];
    cells_in(inside).for_each(|cell| open[cave.grid.place(cell)] = cave.dice.random_ratio(55, 100));
    for _ in 0..SMOOTHINGS {
        let before = open.clone();
        for cell in cells_in(inside) {
            let around = cells_in(IRect::from_center_half_size(cell, IVec2::ONE));
            open[cave.grid.place(cell)] =
                around.filter(|&other| before[cave.grid.place(other)]).count() >= 5;
        }
    }
    for cell in cells_in(inside) {
        // So that even the unluckiest cave has some floor.
        if open[cave.grid.place(cell)] || cell.distance_squared(size / 2) < 6 {
            cave.grid.set(cell, &FLOOR)?;
        }
    }

    let regions: Vec<_> =
        cells_in(inside).map(|cell| cave.grid.region(Movement::Straight, cell)).collect();
    let mut sizes = BTreeMap::new();
    regions.iter().flatten().for_each(|&region| *sizes.entry(region).or_insert(0) += 1);
    let largest = sizes.into_iter().max_by_key(|&(_, size)| size).map(|(region, _)| region);
    for (cell, _) in
        cells_in(inside).zip(regions).filter(|&(_, region)| region.is_some() && region != largest)
    {
        cave.grid.set(cell, &WALL)?;
    }
    Ok(cave.finish())
}
