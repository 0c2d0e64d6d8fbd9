use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use troupe_grid::Blocks;
use troupe_referee::Id;

use crate::{
    LevelId, Position, Solid,
    block::{BITS, Block},
};

type Index = Blocks<Block, BITS>;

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
        let rest = self.block(position).map_or_default(|block| block.from(position.cell));
        rest.iter().take_while(move |other| other.cell == position.cell).copied()
    }

    /// The solid entity at a position.
    #[inline]
    pub fn solid_at(&self, position: Position) -> Option<Occupant> {
        self.at(position).find(|occupant| occupant.is_solid)
    }

    /// The entities in an area of a level. Both corners are included.
    #[inline]
    pub fn within(&self, level: LevelId, area: IRect) -> impl Iterator<Item = Occupant> {
        self.around(level, area, move |cell| area.contains(cell))
    }

    /// The entities within a round range of a position, whether or not they can be seen from it.
    #[inline]
    pub fn near(&self, centre: Position, range: u32) -> impl Iterator<Item = Occupant> {
        let reach = IVec2::splat(range.min(troupe_grid::Grid::LARGEST as u32) as i32);
        let area = IRect::from_corners(centre.cell - reach, centre.cell + reach);
        self.around(centre.level, area, move |cell| {
            troupe_grid::in_range(cell - centre.cell, range)
        })
    }

    /// Those in some of an area's cells. `is_wanted` is also asked about cells beside the area.
    #[inline]
    fn around(
        &self,
        level: LevelId,
        area: IRect,
        is_wanted: impl Fn(IVec2) -> bool,
    ) -> impl Iterator<Item = Occupant> {
        let (index, first, last) = (self.index(level), area.min >> BITS, area.max >> BITS);
        let (mut place, mut rest) = (first, <&[Occupant]>::default().iter());
        // Two `flat_map`s and a `filter` say the same, and are not inlined.
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    if let Some(&next) = rest.find(|next| is_wanted(next.cell)) {
                        return Some(next);
                    }
                    let block = index.filter(|_| place.cmple(last).all())?.get(place);
                    rest = block.map_or_default(|block| block.rows(place, area)).iter();
                    place =
                        if place.x < last.x { place + IVec2::X } else { first.with_y(place.y + 1) };
                }
            },
        )
    }

    /// Where an entity is listed.
    #[inline]
    pub(crate) fn position(&self, entity: Entity) -> Option<Position> {
        *self.listed.get(entity.index_u32() as usize)?
    }

    #[inline]
    pub(crate) fn block(&self, Position { level, cell }: Position) -> Option<&Block> {
        self.index(level)?.get(cell >> BITS)
    }

    #[inline]
    fn index(&self, level: LevelId) -> Option<&Index> {
        let place = self.place(level).ok()?;
        Some(&self.levels[place].1)
    }

    /// Mostly, every level has somebody on it, and so is at the place of its number.
    #[inline]
    fn place(&self, level: LevelId) -> Result<usize, usize> {
        match self.levels.get(level.0 as usize) {
            Some(&(id, _)) if id == level => Ok(level.0 as usize),
            _ => self.levels.binary_search_by_key(&level, |&(id, _)| id),
        }
    }

    /// Moves a listed entity, and says whether it was one.
    fn shift(&mut self, entity: Entity, to: Position) -> bool {
        let Some((from, block, place)) = self.find(entity) else { return false };
        if from.level == to.level && from.cell >> BITS == to.cell >> BITS {
            block.shift(place, to.cell);
            *self.listed_mut(entity) = Some(to);
        } else {
            let occupant = Occupant { cell: to.cell, ..block.remove(place) };
            self.list(to.level, occupant);
        }
        true
    }

    /// A listed entity's position, its block and its place in that.
    #[inline]
    fn find(&mut self, entity: Entity) -> Option<(Position, &mut Block, usize)> {
        let position = self.position(entity)?;
        let block = self.block_mut(position);
        block.find(position.cell, entity).map(|place| (position, block, place))
    }

    fn list(&mut self, level: LevelId, occupant: Occupant) {
        let position = level.at(occupant.cell);
        *self.listed_mut(occupant.entity) = Some(position);
        self.block_mut(position).insert(occupant);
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
        let place = self.place(level).unwrap_or_else(|place| {
            self.levels.insert(place, (level, default()));
            place
        });
        self.levels[place].1.get_mut(cell >> BITS)
    }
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
        && let Some((_, block, place)) = occupancy.find(entity)
    {
        block.remove(place);
        *occupancy.listed_mut(entity) = None;
    }
}

pub(crate) fn set_solid<const IS_SOLID: bool>(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    if let Some(mut occupancy) = world.get_resource_mut::<Occupancy>()
        && let Some((_, block, place)) = occupancy.find(entity)
    {
        block.set_solid(place, IS_SOLID);
    }
}
