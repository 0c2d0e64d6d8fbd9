use bevy_math::{IRect, IVec2};
use rand::RngExt;

use super::{Builder, DOOR, FLOOR, GRASS, Layout, ROAD, TREE, WALL, WINDOW, plots};
use crate::{GridError, cells_in};

const BLOCK: IVec2 = IVec2::new(26, 22);
const LOT: IVec2 = IVec2::new(10, 9);

/// A grid of streets, with houses, halls and parks in its blocks.
pub fn town(size: IVec2, seed: u64) -> Result<Layout, GridError> {
    let mut town = Builder::new(size, ROAD, seed)?;
    for (place, plot) in plots(IRect { min: IVec2::ZERO, max: size - 4 }, BLOCK) {
        let block = IRect { min: plot.min + 3, max: plot.max };
        town.grid.fill(block, &GRASS)?;
        match town.dice.random_range(0..6) {
            0 if place != IVec2::ZERO => plant(&mut town, block)?,
            1 => build(&mut town, block)?,
            _ => plots(block, LOT).try_for_each(|(_, lot)| build(&mut town, lot))?,
        }
    }
    Ok(town.finish())
}

/// Trees stand on even cells only, so that they shut nothing in.
fn plant(town: &mut Builder, park: IRect) -> Result<(), GridError> {
    for cell in cells_in(park).filter(|cell| cell % 2 == IVec2::ZERO) {
        if town.dice.random_ratio(1, 3) {
            town.grid.set(cell, &TREE)?;
        }
    }
    Ok(())
}

/// The lot's rim stays grass, so that a door on any side leads to the street.
fn build(town: &mut Builder, lot: IRect) -> Result<(), GridError> {
    let [near, far] = [(); 2].map(|()| town.cell_in(IRect::new(1, 1, 2, 2)));
    let walls = IRect { min: lot.min + near, max: lot.max - far };
    let floor = walls.inflate(-1);
    town.grid.fill(walls, &WALL)?;
    town.grid.fill(floor, &FLOOR)?;
    for cell in cells_in(floor).filter(|&cell| (cell - floor.min) % 3 == IVec2::ONE) {
        let sides = [
            cell.with_x(walls.min.x),
            cell.with_x(walls.max.x),
            cell.with_y(walls.min.y),
            cell.with_y(walls.max.y),
        ];
        sides.into_iter().try_for_each(|side| town.grid.set(side, &WINDOW))?;
    }
    let front = if town.dice.random() { walls.min.y } else { walls.max.y };
    let door = town.cell_in(floor).with_y(front);
    town.rooms.push(floor);
    town.grid.set(door, &DOOR)
}
