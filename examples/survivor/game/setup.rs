//! The game's options.

use std::ops::RangeInclusive;

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::models::is_open;

#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// The generated town's cells a side.
    pub size: u32,
    /// How many of the living and the dead to scatter, besides those that a map places.
    pub actors: Option<u32>,
    /// Takes the place of the generated town.
    pub map: Option<MapFile>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { size: 195, actors: None, map: None }
    }
}

impl Setup {
    pub const SIZES: RangeInclusive<i64> = 27..=4096;

    pub fn validate(&self) -> Result<(), String> {
        let room = match &self.map {
            Some(map) if map.marked('@').count() > 1 => {
                return Err("the map has more than one `@`. Keep one.".into());
            }
            Some(map)
                if map.marks.iter().map(|(_, cell)| cell).collect::<HashSet<_>>().len()
                    < map.marks.len() =>
            {
                return Err("the map places two things on one cell. Move one.".into());
            }
            Some(map) => open_cells(&map.grid)
                .count()
                .checked_sub(map.marks.len() + 1 - map.marked('@').count()),
            None if Self::SIZES.contains(&self.size.into()) => {
                Some((self.size as usize).pow(2) / 2)
            }
            None => {
                return Err(format!(
                    "`size` must be from {} to {}.",
                    Self::SIZES.start(),
                    Self::SIZES.end()
                ));
            }
        };
        match (room, self.actors) {
            (None, _) => {
                Err("the map has no cell to stand on. Add some floor, written as `.`.".into())
            }
            (Some(room), Some(actors)) if actors as usize > room => Err(format!(
                "there is no room for {actors} actors. Ask for {room} at most, or use a larger map."
            )),
            _ => Ok(()),
        }
    }
}

pub fn open_cells(grid: &Grid) -> impl Iterator<Item = IVec2> {
    grid.cells().filter(|&cell| grid.get(cell).is_some_and(is_open))
}
