//! Maps, symmetric sight, paths and map files as plain data. Nothing here needs a Bevy `App`.
//!
//! A cell is an [`IVec2`]. `(0, 0)` is the top left one, and `y` grows downwards.

mod area;
mod blocks;
mod direction;
mod distance;
mod file;
pub mod generate;
mod grid;
mod index;
mod lanes;
mod line;
mod movement;
mod noise;
mod onward;
mod path;
mod regions;
mod scent;
mod sight;
mod terrain;

pub use area::Spread;
pub use bevy_math::{IRect, IVec2};
pub use blocks::Blocks;
pub use direction::Direction;
pub use distance::{DistanceMap, Goal};
pub use file::{Layer, Legend, MapError, MapFile, Problem, Spawn};
pub use grid::{Grid, GridError, cells_in};
pub use line::{line_of_fire, line_of_sight};
pub use movement::Movement;
pub use noise::Noise;
pub use path::{Path, Pathfinder};
pub use scent::Scent;
pub use sight::{FieldOfView, Reach, in_range};
pub use terrain::{Terrain, TerrainId};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Direction, DistanceMap, FieldOfView, Grid, Legend, MapFile, Movement, Pathfinder, Reach,
        Spread, Terrain,
    };
}
