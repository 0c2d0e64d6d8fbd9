//! Chooses an errand's next action.

use std::cell::Cell;

use bevy::prelude::*;
use troupe_grid::{Direction, Grid, Movement, Path, Pathfinder, Terrain};
use troupe_levels::{Explored, InView, Levels, Occupancy, Position};
use troupe_referee::AnyAction;

use super::{Caution, Curiosity, Errand, Underway};
use crate::Bindings;

const FURTHEST: u64 = 400 * Movement::STRAIGHT_COST;
const LONGEST_RUN: u32 = 40;

impl Underway {
    /// The next action, or else the words to end with.
    pub(super) fn next(
        &mut self,
        world: &World,
        (actor, here): (Entity, Position),
        bindings: &Bindings,
        pathfinder: &mut Pathfinder,
    ) -> Result<AnyAction, Option<String>> {
        if let Errand::Repeat { action, times, .. } = &self.errand {
            return if self.done < *times { Ok(action.clone()) } else { Err(None) };
        }
        let grid = &world.resource::<Levels>().get(here.level).ok_or(None)?.grid;
        let explored = world
            .get::<Explored>(actor)
            .filter(|_| self.last.is_none_or(|(.., stuck)| stuck < 3))
            .ok_or(None)?;
        let movement =
            if bindings.ways().count() > 4 { Movement::Diagonal } else { Movement::Straight };
        let walker = Walker { world, actor, here, grid, explored, movement };
        let way = match self.errand {
            Errand::Explore => {
                let beckons = |at| walker.is_curious_about(at) && !self.visited.contains(&at);
                let way = walker.explore(beckons, pathfinder)?;
                if beckons(here.step(way)) {
                    self.visited.push(here.step(way));
                    // To stand between many chests is not to be stuck.
                    self.last = None;
                }
                way
            }
            Errand::Run(way) if self.done == 0 || walker.runs_on(way, self.done) => way,
            Errand::Travel(goal) if goal.level == here.level && goal != here => {
                let bump = walker.bump_into(goal.cell).inspect(|_| self.errand = Errand::Stop);
                bump.map_or_else(|| walker.travel(goal.cell, pathfinder), Ok)?
            }
            _ => return Err(None),
        };
        bindings
            .ways()
            .find(|&(offset, _)| offset == way.offset())
            .map(|(_, action)| action.clone())
            .ok_or(None)
    }
}

/// The actor on an errand, with what it knows of its level.
struct Walker<'a> {
    world: &'a World,
    actor: Entity,
    here: Position,
    grid: &'a Grid,
    explored: &'a Explored,
    movement: Movement,
}

impl Walker<'_> {
    fn is_known(&self, cell: IVec2) -> bool {
        self.explored.remembered(self.here.level.at(cell)).is_some()
    }

    /// Whether it sees somebody standing there.
    fn is_held(&self, cell: IVec2) -> bool {
        let at = self.here.level.at(cell);
        self.world.get::<InView>(self.actor).is_some_and(|view| view.contains(at))
            && self.world.resource::<Occupancy>().solid_at(at).is_some()
    }

    fn is_curious_about(&self, at: Position) -> bool {
        let curiosity = self.world.get_resource::<Curiosity>().filter(|_| self.is_known(at.cell));
        curiosity.is_some_and(|curiosity| curiosity.0(self.world, self.actor, at))
    }

    fn shunned(&self, cell: IVec2) -> Option<&Terrain> {
        let caution = self.world.get_resource::<Caution>().filter(|_| self.is_known(cell))?;
        self.grid.get(cell).filter(|terrain| caution.0(self.world, terrain))
    }

    /// What keeps it from the path that it would take with no caution.
    fn excuse(&self, bold: Option<&Path>) -> Option<String> {
        let terrain = bold?.cells(self.here.cell).find_map(|cell| self.shunned(cell))?;
        Some(format!("The only way on is through the {}.", terrain.name))
    }

    fn ways(&self) -> impl Iterator<Item = Direction> {
        self.movement.directions().iter().copied()
    }

    fn explore(
        &self,
        beckons: impl Fn(Position) -> bool,
        pathfinder: &mut Pathfinder,
    ) -> Result<Direction, String> {
        let &Self { grid, movement, here: Position { level, cell: here }, .. } = self;
        let bump_from = |cell: IVec2| {
            let is_chest = |at: Position| !grid.is_walkable(at.cell) && beckons(at);
            self.ways().find(|&way| is_chest(level.at(cell).step(way)))
        };
        let is_goal = |cell| {
            cell != here
                && (!self.is_known(cell) || beckons(level.at(cell)) || bump_from(cell).is_some())
        };
        let is_shunned = |cell| self.shunned(cell).is_some();
        let way = bump_from(here).or_else(|| {
            let path =
                pathfinder.find_nearest_around(grid, movement, here, FURTHEST, is_shunned, is_goal);
            path?.steps.first().copied()
        });
        way.ok_or_else(|| {
            self.excuse(pathfinder.find_nearest(grid, movement, here, FURTHEST, is_goal))
                .unwrap_or_else(|| "There is nothing left to explore near here.".to_owned())
        })
    }

    /// The way to a neighbouring cell that cannot be stepped on.
    fn bump_into(&self, goal: IVec2) -> Option<Direction> {
        let way = self.ways().find(|&way| self.here.step(way).cell == goal);
        way.filter(|_| !self.grid.is_walkable(goal) || self.is_held(goal))
    }

    fn travel(&self, goal: IVec2, pathfinder: &mut Pathfinder) -> Result<Direction, String> {
        let is_avoided = |cell| self.is_held(cell) || self.shunned(cell).is_some();
        let goal = match self.known_path(goal, |_| false, pathfinder) {
            Some(_) => goal,
            None => self.nearest_to(goal, pathfinder),
        };
        let path = self.known_path(goal, is_avoided, pathfinder);
        path.map(|path| path.steps[0]).ok_or_else(|| {
            let bold = self.known_path(goal, |_| false, pathfinder);
            let otherwise =
                if bold.is_some() { "Somebody is in the way." } else { "You know no way there." };
            self.excuse(bold.as_ref()).unwrap_or_else(|| otherwise.to_owned())
        })
    }

    /// The best way of at least one step to a cell, or next to one that is not walkable.
    fn known_path(
        &self,
        goal: IVec2,
        is_avoided: impl Fn(IVec2) -> bool,
        pathfinder: &mut Pathfinder,
    ) -> Option<Path> {
        let &Self { grid, movement, here, .. } = self;
        let around = self.ways().map(|way| goal + way.offset());
        let ends: Vec<_> = match grid.is_walkable(goal) {
            true => vec![goal],
            false => around.filter(|&cell| self.shunned(cell).is_none()).collect(),
        };
        let is_taken = |cell| !self.is_known(cell) || is_avoided(cell);
        let paths = ends.into_iter().filter(|&end| self.is_known(end)).filter_map(|end| {
            pathfinder.find_within(grid, movement, here.cell, end, FURTHEST, is_taken).cloned()
        });
        paths.filter(|path| !path.steps.is_empty()).min_by_key(|path| (path.cost, path.steps[0]))
    }

    /// Of the cells to which it knows a way, the one nearest to a goal. From there it may see on.
    fn nearest_to(&self, goal: IVec2, pathfinder: &mut Pathfinder) -> IVec2 {
        let &Self { grid, movement, here, .. } = self;
        let is_taken = |cell| !self.is_known(cell) || self.shunned(cell).is_some();
        let nearest = Cell::new(here.cell);
        pathfinder.find_nearest_around(grid, movement, here.cell, FURTHEST, is_taken, |cell| {
            nearest.update(|old| {
                std::cmp::min_by_key(old, cell, |&cell| movement.estimate(cell, goal))
            });
            false
        });
        nearest.get()
    }

    /// A run ends at a wall, on something that lies there, and where a side opens or closes.
    fn runs_on(&self, way: Direction, done: u32) -> bool {
        let &Self { world, grid, here, .. } = self;
        let sides = |cell: IVec2| {
            [2, -2].map(|eighths| {
                let side = cell + way.turned(eighths).offset();
                (grid.is_walkable(side), grid.is_transparent(side))
            })
        };
        let is_alike = done < 2 || sides(here.cell) == sides(here.cell - way.offset());
        let is_bare = world.resource::<Occupancy>().at(here).count() == 1;
        done < LONGEST_RUN && is_alike && is_bare && grid.is_walkable(here.step(way).cell)
    }
}
