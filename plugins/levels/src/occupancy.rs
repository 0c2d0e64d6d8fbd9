use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use troupe_grid::{Blocks, Grid, in_range};
use troupe_modules::Shortcut;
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
        self.around(centre.level, square(centre.cell, range), move |cell| {
            in_range(cell - centre.cell, range)
        })
    }

    /// Calls `found` with those of [`near`](Self::near) for which `is_wanted` holds. That is also
    /// asked about some who are further off. If it is cheap, this is quicker than a filter, since
    /// the processor has to guess at neither answer.
    #[inline]
    pub fn sift_near(
        &self,
        centre: Position,
        range: u32,
        is_wanted: impl Fn(&Occupant) -> bool,
        mut found: impl FnMut(Occupant),
    ) {
        let (Some(index), area) = (self.index(centre.level), square(centre.cell, range)) else {
            return;
        };
        let (first, last) = (area.min >> BITS, area.max >> BITS);
        let mut sift = |run: &[Occupant]| {
            let mut hits = run.iter().rev().fold(0, |hits, other| {
                hits << 1 | u64::from(in_range(other.cell - centre.cell, range) & is_wanted(other))
            });
            while hits != 0 {
                found(run[hits.trailing_zeros() as usize]);
                hits &= hits - 1;
            }
        };
        for y in first.y..last.y + 1 {
            for place in (first.x..last.x + 1).map(|x| IVec2::new(x, y)) {
                let rows = index.get(place).map_or_default(|block| block.rows(place, area));
                rows.chunks(u64::BITS as usize).for_each(&mut sift);
            }
        }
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

    #[inline(always)]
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
            _ => self.search(level),
        }
    }

    #[cold]
    fn search(&self, level: LevelId) -> Result<usize, usize> {
        self.levels.binary_search_by_key(&level, |&(id, _)| id)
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
    #[inline(always)]
    fn find(&mut self, entity: Entity) -> Option<(Position, &mut Block, usize)> {
        let position = self.position(entity)?;
        let level = self.place(position.level).ok()?;
        let block = self.levels[level].1.get_mut(position.cell >> BITS);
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

#[inline]
fn square(centre: IVec2, range: u32) -> IRect {
    let reach = IVec2::splat(range.min(Grid::LARGEST as u32) as i32);
    IRect { min: centre - reach, max: centre + reach }
}

pub(crate) fn enter(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(&position) = world.get::<Position>(entity) else { return };
    if Shortcut::<Occupancy>::write_once(&mut world)
        .is_none_or(|mut all| all.shift(entity, position))
    {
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
