use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashMap,
    prelude::*,
};
use troupe_referee::Id;

use crate::{LevelId, Position};

/// Blocks are 8 cells a side, so that an actor's surroundings take a few look-ups, not hundreds.
const BLOCK_BITS: i32 = 3;

/// An entity at a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupant {
    /// Its stable id.
    pub id: Id,
    /// The entity.
    pub entity: Entity,
    /// Its cell.
    pub cell: IVec2,
}

/// Who stands where. It follows [`Position`] by itself, and its order is the same after a restore.
#[derive(Resource, Default)]
pub struct Occupancy {
    /// Each block's occupants, sorted by id.
    blocks: HashMap<(LevelId, IVec2), Vec<Occupant>>,
}

impl Occupancy {
    /// The entities at a position, oldest first.
    pub fn at(&self, position: Position) -> impl Iterator<Item = Occupant> {
        self.block(position.level, position.cell >> BLOCK_BITS)
            .filter(move |other| other.cell == position.cell)
    }

    /// The entities in an area of a level. Both corners are included.
    pub fn within(&self, level: LevelId, area: IRect) -> impl Iterator<Item = Occupant> {
        let (first, last) = (area.min >> BLOCK_BITS, area.max >> BLOCK_BITS);
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
            .flat_map(move |block| self.block(level, block))
            .filter(move |occupant| area.contains(occupant.cell))
    }

    /// The entities within a round range of a position, whether or not they can be seen from it.
    pub fn near(&self, centre: Position, range: u32) -> impl Iterator<Item = Occupant> {
        let reach = IVec2::splat(range.min(troupe_grid::Grid::LARGEST as u32) as i32);
        self.within(centre.level, IRect::from_corners(centre.cell - reach, centre.cell + reach))
            .filter(move |occupant| troupe_grid::in_range(occupant.cell - centre.cell, range))
    }

    fn block(&self, level: LevelId, block: IVec2) -> impl Iterator<Item = Occupant> {
        self.blocks.get(&(level, block)).map_or(&[][..], Vec::as_slice).iter().copied()
    }

    fn block_mut(&mut self, position: Position) -> &mut Vec<Occupant> {
        self.blocks.entry((position.level, position.cell >> BLOCK_BITS)).or_default()
    }
}

pub(crate) fn enter(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let (Some(&position), Some(&id)) = (world.get::<Position>(entity), world.get::<Id>(entity))
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
    {
        let block = occupancy.block_mut(position);
        let place = block.partition_point(|other| other.id < id);
        block.insert(place, Occupant { id, entity, cell: position.cell });
    }
}

pub(crate) fn leave(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&position) = world.get::<Position>(entity)
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
    {
        occupancy.block_mut(position).retain(|other| other.entity != entity);
    }
}
