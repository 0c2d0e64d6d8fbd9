use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use smallvec::SmallVec;
use troupe_grid::Blocks;
use troupe_referee::Id;

use crate::{LevelId, Position, Solid};

/// Each block's occupants, sorted by id. Most have one at most, and take no allocation.
type Block = SmallVec<Occupant, 1>;
type Index = Blocks<Block>;

/// An entity at a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupant {
    /// Its stable id.
    pub id: Id,
    /// The entity.
    pub entity: Entity,
    /// Its cell.
    pub cell: IVec2,
    /// Whether it is [`Solid`].
    pub is_solid: bool,
}

/// Who stands where. It follows [`Position`] by itself, and its order is the same after a restore.
#[derive(Resource, Default)]
pub struct Occupancy {
    /// Sorted by level.
    levels: Vec<(LevelId, Index)>,
}

impl Occupancy {
    /// The entities at a position, oldest first.
    #[inline]
    pub fn at(&self, position: Position) -> impl Iterator<Item = Occupant> {
        block(self.index(position.level), position.cell >> Index::BITS)
            .filter(move |other| other.cell == position.cell)
    }

    /// The entities in an area of a level. Both corners are included.
    #[inline]
    pub fn within(&self, level: LevelId, area: IRect) -> impl Iterator<Item = Occupant> {
        let (index, first, last) =
            (self.index(level), area.min >> Index::BITS, area.max >> Index::BITS);
        (first.y..last.y + 1)
            .flat_map(move |y| (first.x..last.x + 1).map(move |x| IVec2::new(x, y)))
            .flat_map(move |place| block(index, place))
            .filter(move |occupant| area.contains(occupant.cell))
    }

    /// The entities within a round range of a position, whether or not they can be seen from it.
    #[inline]
    pub fn near(&self, centre: Position, range: u32) -> impl Iterator<Item = Occupant> {
        let reach = IVec2::splat(range.min(troupe_grid::Grid::LARGEST as u32) as i32);
        self.within(centre.level, IRect::from_corners(centre.cell - reach, centre.cell + reach))
            .filter(move |occupant| troupe_grid::in_range(occupant.cell - centre.cell, range))
    }

    #[inline]
    fn index(&self, level: LevelId) -> Option<&Index> {
        let place = self.levels.binary_search_by_key(&level, |&(id, _)| id).ok()?;
        Some(&self.levels[place].1)
    }

    fn block_mut(&mut self, Position { level, cell }: Position) -> &mut Block {
        let place =
            self.levels.binary_search_by_key(&level, |&(id, _)| id).unwrap_or_else(|place| {
                self.levels.insert(place, (level, default()));
                place
            });
        self.levels[place].1.get_mut(cell >> Index::BITS)
    }
}

#[inline]
fn block(index: Option<&Index>, place: IVec2) -> impl Iterator<Item = Occupant> {
    index.and_then(|index| index.get(place)).map_or(&[][..], Block::as_slice).iter().copied()
}

pub(crate) fn enter(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let who = world.entity(entity);
    let is_solid = who.contains::<Solid>();
    if let (Some(&position), Some(&id)) = (who.get::<Position>(), who.get::<Id>())
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
    {
        let block = occupancy.block_mut(position);
        let place = block.partition_point(|other| other.id < id);
        block.insert(place, Occupant { id, entity, cell: position.cell, is_solid });
    }
}

pub(crate) fn leave(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&position) = world.get::<Position>(entity)
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
    {
        occupancy.block_mut(position).retain(|other| other.entity != entity);
    }
}

pub(crate) fn set_solid<const IS_SOLID: bool>(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    if let Some(&position) = world.get::<Position>(entity)
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
        && let Some(own) =
            occupancy.block_mut(position).iter_mut().find(|other| other.entity == entity)
    {
        own.is_solid = IS_SOLID;
    }
}
