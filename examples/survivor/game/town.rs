//! Generates a town: a grid of streets, with houses, shops and parks in its blocks.

use bevy::prelude::*;
use bevy_troupe::{
    grid::{GridError, cells_in},
    prelude::*,
};

use super::{loot::Item, terrain::*};

const STREET: i32 = 3;
const BLOCK: i32 = 24;

pub struct Town {
    pub grid: Grid,
    pub loot: Vec<(Item, IVec2)>,
    /// In the house nearest to the middle, which always has a cellar.
    pub home: IVec2,
}

struct Builder<'a> {
    grid: Grid,
    dice: &'a mut Stream,
    loot: Vec<(Item, IVec2)>,
    /// Each house's floor.
    houses: Vec<IRect>,
}

type Built = Result<(), GridError>;

pub fn generate(size: i32, dice: &mut Stream) -> Result<Town, GridError> {
    let grid = Grid::new(IVec2::splat(size), ROAD)?;
    let mut town = Builder { grid, dice, loot: Vec::new(), houses: Vec::new() };
    // The blocks stretch a little, so that whole ones fill a town of any size.
    let count = ((size - STREET) / BLOCK).max(1);
    let edge = |index: i32| index * (size - STREET) / count;
    for (x, y) in (0..count).flat_map(|y| (0..count).map(move |x| (x, y))) {
        let block =
            IRect::new(edge(x) + STREET, edge(y) + STREET, edge(x + 1) - 1, edge(y + 1) - 1);
        town.streets(block)?;
        match town.dice.random_range(0..10) {
            _ if (x, y) == (count / 2, count / 2) => town.houses(block.inflate(-1))?,
            0..2 => town.park(block.inflate(-1))?,
            2..4 => town.shop(block.inflate(-1))?,
            _ => town.houses(block.inflate(-1))?,
        }
    }

    let from_middle = |floor: &&IRect| floor.center().distance_squared(IVec2::splat(size / 2));
    let floor = town.houses.iter().min_by_key(from_middle).copied().unwrap_or_default();
    town.grid.set(floor.min, &STAIRS_DOWN)?;
    Ok(Town { grid: town.grid, loot: town.loot, home: floor.center() })
}

impl Builder<'_> {
    fn streets(&mut self, block: IRect) -> Built {
        let lanes = block.inflate(2);
        for x in (block.min.x + 1..block.max.x).step_by(2) {
            self.grid.set(IVec2::new(x, lanes.min.y), &LANE_ACROSS)?;
            self.grid.set(IVec2::new(x, lanes.max.y), &LANE_ACROSS)?;
        }
        for y in (block.min.y + 1..block.max.y).step_by(2) {
            self.grid.set(IVec2::new(lanes.min.x, y), &LANE_DOWN)?;
            self.grid.set(IVec2::new(lanes.max.x, y), &LANE_DOWN)?;
        }
        for kerb in [block.min.y - 1, block.max.y + 1] {
            let parked = self.cell_in(block).with_y(kerb);
            self.grid.set(parked, &CAR)?;
        }
        self.grid.fill(block, &PAVEMENT)?;
        self.grid.fill(block.inflate(-1), &GRASS)
    }

    fn park(&mut self, lot: IRect) -> Built {
        let pond = self.cell_in(lot.inflate(-5));
        for cell in cells_in(lot) {
            let offset = (cell - pond) * IVec2::new(2, 3);
            if offset.length_squared() < 60 {
                self.grid.set(cell, &WATER)?;
            } else if cell % 2 == IVec2::ZERO && self.dice.random_ratio(1, 4) {
                self.grid.set(cell, &TREE)?;
            }
        }
        Ok(())
    }

    fn shop(&mut self, lot: IRect) -> Built {
        let walls = IRect { min: lot.min + IVec2::new(1, 0), max: lot.max - IVec2::new(1, 6) };
        self.building(walls, walls.min.y)?;
        self.grid.set(walls.center().with_y(walls.max.y), &CLOSED_DOOR)?;
        let aisles = walls.inflate(-3);
        for cell in cells_in(aisles)
            .filter(|cell| (cell.y - aisles.min.y) % 3 == 0 && cell.x != aisles.center().x)
        {
            self.grid.set(cell, &SHELF)?;
        }
        self.plant(IRect { min: lot.min.with_y(walls.max.y + 2), max: lot.max }, 5)?;
        self.stock(walls.inflate(-1), 6);
        Ok(())
    }

    fn houses(&mut self, lot: IRect) -> Built {
        let middle = lot.center();
        for corner in [lot.min, lot.min.with_x(lot.max.x), lot.max.with_x(lot.min.x), lot.max] {
            let inwards = (middle - corner).signum();
            let size = IVec2::new(self.dice.random_range(6..=8), self.dice.random_range(5..=7));
            let walls = IRect::from_corners(corner, corner + inwards * size);
            self.building(walls, corner.y)?;
            let floor = walls.inflate(-1);
            self.grid.set(floor.max, &SHELF)?;
            if self.dice.random_ratio(1, 6) {
                self.grid.set(floor.min, &STAIRS_DOWN)?;
            }
            self.stock(floor, 1);
            self.houses.push(floor);
        }
        self.plant(IRect::new(lot.min.x, middle.y, lot.max.x, middle.y), 3)
    }

    /// Walls with windows, and a door in the row `front`.
    fn building(&mut self, walls: IRect, front: i32) -> Built {
        self.grid.fill(walls, &WALL)?;
        let floor = walls.inflate(-1);
        self.grid.fill(floor, &FLOOR)?;
        for cell in cells_in(walls).filter(|&cell| !floor.contains(cell)) {
            let (inner, from_corner) = (walls.inflate(-2), cell - walls.min);
            let is_across = (inner.min.x..=inner.max.x).contains(&cell.x) && from_corner.x % 3 == 2;
            let is_down = (inner.min.y..=inner.max.y).contains(&cell.y) && from_corner.y % 3 == 2;
            if is_across || is_down {
                self.grid.set(cell, &WINDOW)?;
            }
        }
        self.grid.set(walls.center().with_y(front), &CLOSED_DOOR)
    }

    fn plant(&mut self, area: IRect, trees: u32) -> Built {
        for _ in 0..trees {
            let cell = self.cell_in(area);
            self.grid.set(cell, &TREE)?;
        }
        Ok(())
    }

    fn stock(&mut self, floor: IRect, items: u32) {
        for _ in 0..items {
            let cell = self.cell_in(floor);
            if self.grid.is(cell, &FLOOR) && cell != floor.min && cell != floor.center() {
                self.loot.push((Item::random(self.dice), cell));
            }
        }
    }

    fn cell_in(&mut self, area: IRect) -> IVec2 {
        IVec2::new(
            self.dice.random_range(area.min.x..=area.max.x),
            self.dice.random_range(area.min.y..=area.max.y),
        )
    }
}
