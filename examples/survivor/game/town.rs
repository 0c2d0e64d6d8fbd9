//! Generates a town: a grid of streets, with houses, shops and parks in its blocks.

use bevy::prelude::*;
use bevy_troupe::{
    grid::{GridError, cells_in},
    prelude::*,
};

use super::models::Models;

const STREET: i32 = 3;
const BLOCK: i32 = 24;

/// All that it builds with.
pub const TERRAIN: [&str; 22] = [
    "road",
    "lane",
    "avenue",
    "pavement",
    "grass",
    "tree",
    "water",
    "car",
    "street lamp",
    "manhole",
    "wall",
    "floor",
    "window",
    "closed door",
    "electrified door",
    "bed",
    "table",
    "cupboard",
    "food shelf",
    "medicine shelf",
    "tool shelf",
    "gun locker",
];

pub struct Town {
    pub grid: Grid,
    /// In the house nearest to the middle.
    pub home: IVec2,
}

struct Builder<'a> {
    grid: Grid,
    models: &'a Models,
    dice: &'a mut Stream,
    /// A free cell in each house.
    houses: Vec<IVec2>,
}

type Built = Result<(), GridError>;

pub fn generate(size: i32, models: &Models, dice: &mut Stream) -> Result<Town, GridError> {
    let grid = Grid::new(IVec2::splat(size), models.lay("road"))?;
    let mut town = Builder { grid, models, dice, houses: Vec::new() };
    // The blocks stretch a little, so that whole ones fill a town of any size.
    let count = ((size - STREET) / BLOCK).max(1);
    let edge = |index: i32| index * (size - STREET) / count;
    for (x, y) in (0..count).flat_map(|y| (0..count).map(move |x| (x, y))) {
        let block =
            IRect::new(edge(x) + STREET, edge(y) + STREET, edge(x + 1) - 1, edge(y + 1) - 1);
        let lot = block.inflate(-1);
        town.streets(block)?;
        match town.dice.random_range(0..20) {
            _ if (x, y) == (count / 2, count / 2) => town.houses(lot)?,
            0..3 => town.park(lot)?,
            3..5 => town.shop(lot, "food shelf", "closed door")?,
            5..7 => town.shop(lot, "medicine shelf", "closed door")?,
            7..9 => town.shop(lot, "tool shelf", "closed door")?,
            9..11 => town.shop(lot.inflate(-2), "gun locker", "electrified door")?,
            _ => town.houses(lot)?,
        }
    }
    let home = town.houses.iter().min_by_key(|cell| cell.distance_squared(IVec2::splat(size / 2)));
    Ok(Town { home: home.copied().unwrap_or_default(), grid: town.grid })
}

impl Builder<'_> {
    fn set(&mut self, cell: IVec2, name: &'static str) -> Built {
        self.grid.set(cell, &self.models.lay(name))
    }

    fn fill(&mut self, area: IRect, name: &'static str) -> Built {
        self.grid.fill(area, &self.models.lay(name))
    }

    fn streets(&mut self, block: IRect) -> Built {
        let lanes = block.inflate(2);
        for x in (block.min.x + 1..block.max.x).step_by(2) {
            self.set(IVec2::new(x, lanes.min.y), "lane")?;
            self.set(IVec2::new(x, lanes.max.y), "lane")?;
        }
        for y in (block.min.y + 1..block.max.y).step_by(2) {
            self.set(IVec2::new(lanes.min.x, y), "avenue")?;
            self.set(IVec2::new(lanes.max.x, y), "avenue")?;
        }
        for kerb in [block.min.y - 1, block.max.y + 1] {
            let parked = cell_in(block, self.dice).with_y(kerb);
            self.set(parked, "car")?;
        }
        self.set(lanes.min, "manhole")?;
        self.fill(block, "pavement")?;
        self.set(block.min, "street lamp")?;
        self.set(block.center().with_y(block.max.y), "street lamp")?;
        self.fill(block.inflate(-1), "grass")
    }

    fn park(&mut self, lot: IRect) -> Built {
        let pond = cell_in(lot.inflate(-5), self.dice);
        for cell in cells_in(lot) {
            let offset = (cell - pond) * IVec2::new(2, 3);
            if offset.length_squared() < 60 {
                self.set(cell, "water")?;
            } else if cell % 2 == IVec2::ZERO && self.dice.random_ratio(1, 4) {
                self.set(cell, "tree")?;
            }
        }
        Ok(())
    }

    fn shop(&mut self, lot: IRect, shelf: &'static str, door: &'static str) -> Built {
        let walls = IRect { min: lot.min + IVec2::new(1, 0), max: lot.max - IVec2::new(1, 6) };
        self.building(walls, walls.min.y, door)?;
        self.set(walls.center().with_y(walls.max.y), door)?;
        let aisles = walls.inflate(-3);
        for cell in cells_in(aisles)
            .filter(|cell| (cell.y - aisles.min.y) % 3 == 0 && cell.x != aisles.center().x)
        {
            let name = if self.dice.random_ratio(1, 2) { shelf } else { "table" };
            self.set(cell, name)?;
        }
        self.plant(IRect { min: lot.min.with_y(walls.max.y + 2), max: lot.max }, 5)
    }

    fn houses(&mut self, lot: IRect) -> Built {
        let middle = lot.center();
        for corner in [lot.min, lot.min.with_x(lot.max.x), lot.max.with_x(lot.min.x), lot.max] {
            let inwards = (middle - corner).signum();
            let size = IVec2::new(self.dice.random_range(6..=8), self.dice.random_range(5..=7));
            let walls = IRect::from_corners(corner, corner + inwards * size);
            self.building(walls, corner.y, "closed door")?;
            let floor = walls.inflate(-1);
            self.set(floor.min, "bed")?;
            self.set(floor.max, "cupboard")?;
            self.set(floor.min.with_x(floor.max.x), "cupboard")?;
            self.set(walls.center().with_y(corner.y + 2 * inwards.y), "table")?;
            self.houses.push(floor.min + IVec2::Y);
        }
        self.plant(IRect::new(lot.min.x, middle.y, lot.max.x, middle.y), 3)
    }

    /// Walls with windows, and a door in the row `front`. An armoury has no windows.
    fn building(&mut self, walls: IRect, front: i32, door: &'static str) -> Built {
        self.fill(walls, "wall")?;
        self.fill(walls.inflate(-1), "floor")?;
        let (middle, back) = (walls.center(), walls.min.y + walls.max.y - front);
        for cell in
            [middle.with_x(walls.min.x), middle.with_x(walls.max.x), IVec2::new(middle.x - 1, back)]
        {
            self.set(cell, if door == "closed door" { "window" } else { "wall" })?;
        }
        self.set(middle.with_y(front), door)
    }

    fn plant(&mut self, area: IRect, trees: u32) -> Built {
        for _ in 0..trees {
            let cell = cell_in(area, self.dice);
            self.set(cell, "tree")?;
        }
        Ok(())
    }
}

pub fn cell_in(area: IRect, dice: &mut Stream) -> IVec2 {
    IVec2::new(
        dice.random_range(area.min.x..=area.max.x),
        dice.random_range(area.min.y..=area.max.y),
    )
}
