use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use branches::prefetch_read_data;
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
    /// Where each entity is listed, by its index. So a move takes one hook, and not two.
    listed: Vec<Option<Position>>,
}

impl Occupancy {
    /// The entities at a position, oldest first.
    #[inline]
    pub fn at(&self, position: Position) -> impl Iterator<Item = Occupant> {
        let block = block(self.index(position.level), position.cell >> Index::BITS);
        from(block, position.cell).take_while(move |other| other.cell == position.cell).copied()
    }

    /// The solid entity at a position.
    #[inline]
    pub fn solid_at(&self, position: Position) -> Option<Occupant> {
        self.at(position).find(|occupant| occupant.is_solid)
    }

    /// The entities in an area of a level. Both corners are included.
    #[inline]
    pub fn within(&self, level: LevelId, area: IRect) -> impl Iterator<Item = Occupant> {
        self.around(level, area).filter(move |occupant| area.contains(occupant.cell)).copied()
    }

    /// The entities within a round range of a position, whether or not they can be seen from it.
    #[inline]
    pub fn near(&self, centre: Position, range: u32) -> impl Iterator<Item = Occupant> {
        let reach = IVec2::splat(range.min(troupe_grid::Grid::LARGEST as u32) as i32);
        self.around(centre.level, IRect::from_corners(centre.cell - reach, centre.cell + reach))
            .filter(move |occupant| troupe_grid::in_range(occupant.cell - centre.cell, range))
            .copied()
    }

    /// Those in an area, and others beside it.
    #[inline]
    fn around(&self, level: LevelId, area: IRect) -> impl Iterator<Item = &Occupant> {
        let (index, first, last) =
            (self.index(level), area.min >> Index::BITS, area.max >> Index::BITS);
        (first.y..last.y + 1)
            .flat_map(move |y| (first.x..last.x + 1).map(move |x| IVec2::new(x, y)))
            .flat_map(move |place| {
                let block = block(index, place);
                prefetch(block);
                from(block, area.min).take_while(move |it| it.cell.y <= area.max.y)
            })
    }

    #[inline]
    pub(crate) fn prefetch(&self, entity: Entity, position: Position) {
        prefetch_read_data::<_, 0>(self.listed.as_ptr().wrapping_add(entity.index_u32() as usize));
        prefetch(block(self.index(position.level), position.cell >> Index::BITS));
    }

    #[inline]
    fn index(&self, level: LevelId) -> Option<&Index> {
        let place = self.levels.binary_search_by_key(&level, |&(id, _)| id).ok()?;
        Some(&self.levels[place].1)
    }

    /// Moves a listed entity, and says whether it was one.
    fn shift(&mut self, entity: Entity, to: Position) -> bool {
        let Some(from) = *self.listed_mut(entity) else { return false };
        let block = self.block_mut(from);
        let Some(old) = find(block, from.cell, entity) else { return false };
        let occupant = Occupant { cell: to.cell, ..block[old] };
        if from.level == to.level && from.cell >> Index::BITS == to.cell >> Index::BITS {
            // A step passes few others, if any.
            let mut place = old;
            while place > 0 && order(&block[place - 1]) > order(&occupant) {
                block[place] = block[place - 1];
                place -= 1;
            }
            while let Some(&next) =
                block.get(place + 1).filter(|next| order(next) < order(&occupant))
            {
                block[place] = next;
                place += 1;
            }
            block[place] = occupant;
            *self.listed_mut(entity) = Some(to);
        } else {
            block.remove(old);
            self.list(to.level, occupant);
        }
        true
    }

    fn list(&mut self, level: LevelId, occupant: Occupant) {
        let position = level.at(occupant.cell);
        *self.listed_mut(occupant.entity) = Some(position);
        let block = self.block_mut(position);
        block.insert(block.partition_point(|other| order(other) < order(&occupant)), occupant);
    }

    #[inline]
    fn listed_mut(&mut self, entity: Entity) -> &mut Option<Position> {
        let index = entity.index_u32() as usize;
        if self.listed.len() <= index {
            self.listed.resize(index + 1, None);
        }
        &mut self.listed[index]
    }

    #[inline]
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

/// Asks for a block of the usual size at once, where a search would wait for one part after another.
#[inline]
fn prefetch(block: &[Occupant]) {
    for line in 0..8 {
        prefetch_read_data::<_, 0>(block.as_ptr().wrapping_byte_add(64 * line));
    }
}

/// A number that puts cells in the order of reading.
#[inline]
fn rank(cell: IVec2) -> i64 {
    (i64::from(cell.y) << 32).wrapping_add(i64::from(cell.x) - i64::from(i32::MIN))
}

#[inline]
fn order(occupant: &Occupant) -> (i64, Id) {
    (rank(occupant.cell), occupant.id)
}

#[inline]
fn start(block: &[Occupant], cell: IVec2) -> usize {
    block.partition_point(|other| rank(other.cell) < rank(cell))
}

/// The occupants of a cell and of those that follow it.
#[inline]
fn from(block: &[Occupant], cell: IVec2) -> impl Iterator<Item = &Occupant> {
    block[start(block, cell)..].iter()
}

fn find(block: &[Occupant], cell: IVec2, entity: Entity) -> Option<usize> {
    (start(block, cell)..block.len()).find(|&place| block[place].entity == entity)
}

pub(crate) fn enter(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(&position) = world.get::<Position>(entity) else { return };
    if world.get_resource_mut::<Occupancy>().is_none_or(|mut all| all.shift(entity, position)) {
        return;
    }
    let who = world.entity(entity);
    if let (Some(&id), is_solid) = (who.get::<Id>(), who.contains::<Solid>()) {
        let occupant = Occupant { id, entity, cell: position.cell, is_solid };
        world.resource_mut::<Occupancy>().list(position.level, occupant);
    }
}

pub(crate) fn leave(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
        && let Some(position) = occupancy.listed_mut(entity).take()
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
    if let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
        && let Some(position) = *occupancy.listed_mut(entity)
        && let block = occupancy.block_mut(position)
        && let Some(place) = find(block, position.cell, entity)
    {
        block[place].is_solid = IS_SOLID;
    }
}
