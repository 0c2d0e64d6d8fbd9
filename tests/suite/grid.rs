mod fields;
mod files;
mod paths;
mod published;
mod sight;
mod tiled;

use bevy_troupe::{grid::generate, referee::rand::SeedableRng};

use crate::common::*;

fn legend() -> Legend {
    Legend::default()
        .with('+', generate::DOOR)
        .with_mark('@', generate::FLOOR)
        .with_name("hero", '@')
}

fn grid_of(text: &str) -> Grid {
    MapFile::parse(text, &legend()).unwrap().grid
}

/// A grid of any shape, up to well over a word across, with walls, doors and windows in any
/// proportion. Half of them have mud too, which costs up to 100.
struct Scene {
    grid: Grid,
    dice: Stream,
    muddiness: u32,
}

impl Scene {
    fn new(seed: u64) -> Self {
        let mut dice = Stream::seed_from_u64(seed);
        let [long, short] = [140, 40].map(|most| dice.random_range(1..most));
        let size = if dice.random() { IVec2::new(long, short) } else { IVec2::new(short, long) };
        let (muddiness, crowding) =
            ([0, 0, 3, 50][dice.random_range(0..4)], dice.random_range(0..8));
        let mut scene = Self { grid: Grid::new(size, generate::FLOOR).unwrap(), dice, muddiness };
        (0..long * short * crowding * crowding / 400).for_each(|_| _ = scene.edit_once());
        // So that the grid is also built in one go, as after a load.
        scene.grid = ron::from_str(&ron::to_string(&scene.grid).unwrap()).unwrap();
        scene
    }

    fn cell(&mut self) -> IVec2 {
        self.grid.size().to_array().map(|side| self.dice.random_range(0..side)).into()
    }

    fn edit_once(&mut self) -> &mut Self {
        let terrain = match self.dice.random_range(0..100) {
            roll if roll < self.muddiness => {
                Terrain::floor("mud").costing([2, 7, 100][roll as usize % 3])
            }
            ..80 => generate::WALL,
            roll => [generate::FLOOR, generate::DOOR, generate::WINDOW][roll as usize % 3].clone(),
        };
        let (min, extent) = (self.cell(), [0, 0, 0, 1, 5][self.dice.random_range(0..5)]);
        let max = min + if self.dice.random() { IVec2::X } else { IVec2::Y } * extent;
        self.grid.fill(IRect { min, max }, &terrain).unwrap();
        self
    }

    fn edit(&mut self) -> &mut Self {
        self.edit_once().edit_once().edit_once()
    }
}

#[test]
fn sizes_cells_and_stored_grids_are_checked() {
    use bevy_troupe::grid::GridError;
    let floor = Terrain::floor("floor");
    assert_eq!(Grid::new(IVec2::new(0, 9000), floor.clone()), Err(GridError::Size(0, 9000)));
    let mut grid = Grid::new(IVec2::splat(2), floor.clone()).unwrap();
    assert_eq!(grid.set(IVec2::new(2, 0), &floor), Err(GridError::Outside(IVec2::new(2, 0))));
    grid.fill(IRect::new(1, -5, 9, 9), &Terrain::wall("wall")).unwrap();
    grid.fill(IRect::new(5, 0, 9, 1), &floor).unwrap();
    assert_eq!(
        grid.cells().map(|cell| grid.is_walkable(cell)).collect::<Vec<_>>(),
        [true, false, true, false]
    );

    let stored = ron::to_string(&grid).unwrap();
    assert_eq!(ron::from_str::<Grid>(&stored).unwrap(), grid);
    assert!(ron::from_str::<Grid>(&stored.replace("[0,1,0,1]", "[0,1,0,2]")).is_err());
    let full =
        (0..=255).try_for_each(|cost| grid.set(IVec2::ZERO, &Terrain::floor("mud").costing(cost)));
    assert_eq!(full, Err(GridError::TooManyTerrains));
}
