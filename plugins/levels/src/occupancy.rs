use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use troupe_grid::Blocks;
use troupe_referee::Id;

use crate::{LevelId, Position, Solid};

/// Each block's occupants, by row, column and id. Blocks are large, so that a look round reads a
/// few runs of memory and not many scattered ones.
type Block = Vec<Occupant>;
type Index = Blocks<Block, 5>;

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
        let block = block(self.index(position.level), position.cell >> Index::BITS);
        from(block, position.cell).take_while(move |other| other.cell == position.cell)
    }

    /// The entities in an area of a level. Both corners are included.
    #[inline]
    pub fn within(&self, level: LevelId, area: IRect) -> impl Iterator<Item = Occupant> {
        let (index, first, last) =
            (self.index(level), area.min >> Index::BITS, area.max >> Index::BITS);
        (first.y..last.y + 1)
            .flat_map(move |y| (first.x..last.x + 1).map(move |x| IVec2::new(x, y)))
            .flat_map(move |place| {
                from(block(index, place), area.min).take_while(move |it| it.cell.y <= area.max.y)
            })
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
fn block(index: Option<&Index>, place: IVec2) -> &[Occupant] {
    index.and_then(|index| index.get(place)).map_or(&[], Block::as_slice)
}

/// A number that puts cells in the order of reading.
#[inline]
fn rank(cell: IVec2) -> i64 {
    (i64::from(cell.y) << 32).wrapping_add(i64::from(cell.x) - i64::from(i32::MIN))
}

#[inline]
fn start(block: &[Occupant], cell: IVec2) -> usize {
    block.partition_point(|other| rank(other.cell) < rank(cell))
}

/// The occupants of a cell and of those that follow it.
#[inline]
fn from(block: &[Occupant], cell: IVec2) -> impl Iterator<Item = Occupant> {
    block[start(block, cell)..].iter().copied()
}

fn find(block: &[Occupant], cell: IVec2, entity: Entity) -> Option<usize> {
    (start(block, cell)..block.len()).find(|&place| block[place].entity == entity)
}

pub(crate) fn enter(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let who = world.entity(entity);
    let is_solid = who.contains::<Solid>();
    if let (Some(&position), Some(&id)) = (who.get::<Position>(), who.get::<Id>())
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
    {
        let block = occupancy.block_mut(position);
        let own = (rank(position.cell), id);
        let place = block.partition_point(|other| (rank(other.cell), other.id) < own);
        block.insert(place, Occupant { id, entity, cell: position.cell, is_solid });
    }
}

pub(crate) fn leave(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&position) = world.get::<Position>(entity)
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
        && let block = occupancy.block_mut(position)
        && let Some(place) = find(block, position.cell, entity)
    {
        block.remove(place);
    }
}

pub(crate) fn set_solid<const IS_SOLID: bool>(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    if let Some(&position) = world.get::<Position>(entity)
        && let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
        && let block = occupancy.block_mut(position)
        && let Some(place) = find(block, position.cell, entity)
    {
        block[place].is_solid = IS_SOLID;
    }
}
