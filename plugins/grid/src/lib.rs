//! Maps, symmetric sight, paths and map files as plain data. Nothing here needs a Bevy `App`.
//!
//! A cell is an [`IVec2`]. `(0, 0)` is the top left one, and `y` grows downwards.

mod direction;
mod distance;
mod file;
mod grid;
mod line;
mod movement;
mod path;
mod sight;
mod terrain;

pub use bevy_math::{IRect, IVec2};
pub use direction::Direction;
pub use distance::DistanceMap;
pub use file::{Legend, MapError, MapFile};
pub use grid::{Grid, GridError};
pub use line::line_of_sight;
pub use movement::Movement;
pub use path::{Path, Pathfinder};
pub use sight::{FieldOfView, in_range};
pub use terrain::{Terrain, TerrainId};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Direction, DistanceMap, FieldOfView, Grid, Legend, MapFile, Movement, Pathfinder, Terrain,
    };
}
