//! Maps from a seed. In each, every walkable cell can be reached from every other by straight steps.

mod caves;
mod rooms;
mod town;

use bevy_math::{IRect, IVec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{Grid, GridError, Terrain, cells_in};

pub use caves::caves;
pub use rooms::rooms;
pub use town::town;

/// The least cells on a side.
pub const SMALLEST: i32 = 16;

/// Indoors, and in caves.
pub const FLOOR: Terrain = Terrain::floor("floor");
/// Of a building, or rock.
pub const WALL: Terrain = Terrain::wall("wall");
/// Paths lead through it, and sight does not.
pub const DOOR: Terrain = Terrain::floor("closed door").transparent(false);
/// Sight passes through it, and paths do not.
pub const WINDOW: Terrain = Terrain::wall("window").transparent(true);
/// A town's streets.
pub const ROAD: Terrain = Terrain::floor("road");
/// Around its buildings, and in its parks.
pub const GRASS: Terrain = Terrain::floor("grass");
/// In its parks.
pub const TREE: Terrain = Terrain::wall("tree");

/// A generated map, for a game to furnish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Its terrain.
    pub grid: Grid,
    /// The floor of each room or building, with both corners included. Caves have none.
    pub rooms: Vec<IRect>,
    /// The open cell nearest to the middle.
    pub start: IVec2,
}

struct Builder {
    grid: Grid,
    rooms: Vec<IRect>,
    dice: Pcg64Mcg,
}

impl Builder {
    fn new(size: IVec2, ground: Terrain, seed: u64) -> Result<Self, GridError> {
        if size.min_element() < SMALLEST {
            return Err(GridError::TooSmall);
        }
        Ok(Self {
            grid: Grid::new(size, ground)?,
            rooms: Vec::new(),
            dice: Pcg64Mcg::seed_from_u64(seed),
        })
    }

    fn cell_in(&mut self, area: IRect) -> IVec2 {
        IVec2::new(
            self.dice.random_range(area.min.x..=area.max.x),
            self.dice.random_range(area.min.y..=area.max.y),
        )
    }

    fn finish(self) -> Layout {
        let Self { grid, rooms, .. } = self;
        let open = grid.cells().filter(|&cell| grid.is_walkable(cell) && grid.is_transparent(cell));
        let start =
            open.min_by_key(|cell| cell.distance_squared(grid.size() / 2)).unwrap_or_default();
        Layout { grid, rooms, start }
    }
}

/// Cuts an area into as many whole plots of at least a size as fit, and gives each with its place.
fn plots(area: IRect, least: IVec2) -> impl Iterator<Item = (IVec2, IRect)> {
    let size = area.size() + 1;
    let count = (size / least).max(IVec2::ONE);
    let corner = move |place: IVec2| area.min + place * size / count;
    cells_in(IRect { min: IVec2::ZERO, max: count - 1 })
        .map(move |place| (place, IRect { min: corner(place), max: corner(place + 1) - 1 }))
}
