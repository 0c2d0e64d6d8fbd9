use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};
use troupe_grid::{Direction, Terrain};
use troupe_modules::Peek;

use crate::{LevelId, Levels, Occupancy, Occupant, occupancy};

/// Where an entity is. To move it, insert a new one, which keeps [`Occupancy`] true.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(immutable, on_insert = occupancy::enter, on_remove = occupancy::leave)]
pub struct Position {
    /// The level.
    pub level: LevelId,
    /// The cell of that level.
    pub cell: IVec2,
}

impl Position {
    /// The neighbouring position.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        self.level.at(self.cell + direction.offset())
    }

    /// Whether `other` is one of its eight neighbours.
    pub fn is_next_to(self, other: Self) -> bool {
        self.level == other.level && self.cell.chebyshev_distance(other.cell) == 1
    }
}

/// Nothing else that is solid can stand in this entity's cell.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[component(on_add = occupancy::set_solid::<true>, on_remove = occupancy::set_solid::<false>)]
pub struct Solid;

/// Why something solid cannot stand at a position. A check can pass it on as its refusal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Blocked {
    /// The position is not on its level.
    #[error("The map ends here.")]
    Edge,
    /// The terrain of this name is not walkable.
    #[error("The {0} is in the way.")]
    Terrain(std::borrow::Cow<'static, str>),
    /// Something solid is there.
    #[error("Something is in the way.")]
    Occupied(Occupant),
}

/// Answers what is where. It only reads, so checks and brains can take it.
#[derive(SystemParam)]
pub struct Places<'w, 's> {
    /// The terrain.
    pub levels: Peek<'w, Levels>,
    /// Who stands where.
    pub occupancy: Peek<'w, Occupancy>,
    positions: Query<'w, 's, &'static Position>,
}

impl Places<'_, '_> {
    /// Where an entity is. One that is nowhere is off the map.
    #[inline]
    pub fn of(&self, entity: Entity) -> Result<Position, Blocked> {
        self.positions.get(entity).copied().map_err(|_| Blocked::Edge)
    }

    /// The terrain at a position, unless that is off the map.
    #[inline]
    pub fn terrain(&self, position: Position) -> Option<&Terrain> {
        self.levels.terrain(position)
    }

    /// The solid entity at a position.
    #[inline]
    pub fn solid_at(&self, position: Position) -> Option<Occupant> {
        self.occupancy.solid_at(position)
    }

    /// Whether something solid could stand at a position.
    pub fn check_free(&self, position: Position) -> Result<(), Blocked> {
        match self.terrain(position) {
            None => Err(Blocked::Edge),
            Some(terrain) if !terrain.walkable => Err(Blocked::Terrain(terrain.name.clone())),
            Some(_) => {
                self.solid_at(position).map_or(Ok(()), |other| Err(Blocked::Occupied(other)))
            }
        }
    }
}

/// Asks for what most rules will read around these actors.
pub(crate) fn prefetch_surroundings(world: &World, actors: &[Entity]) {
    let (Some(levels), Some(occupancy)) =
        (world.get_resource::<Levels>(), world.get_resource::<Occupancy>())
    else {
        return;
    };
    for position in actors.iter().filter_map(|&actor| occupancy.position(actor)) {
        levels.get(position.level).inspect(|level| level.grid.prefetch(position.cell));
        occupancy.block(position).inspect(|block| block.prefetch(position.cell));
    }
}
