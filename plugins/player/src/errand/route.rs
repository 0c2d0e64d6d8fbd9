//! Chooses an errand's next action.

use bevy::prelude::*;
use troupe_grid::{Direction, Grid, Movement, Path, Pathfinder};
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
        let is_known = |cell| explored.remembered(here.level.at(cell)).is_some();
        let is_held = |cell| {
            let at = here.level.at(cell);
            world.get::<InView>(actor).is_some_and(|view| view.contains(at))
                && world.resource::<Occupancy>().at(at).any(|who| who.is_solid)
        };
        let caution = world.get_resource::<Caution>();
        let shunned = |cell| {
            grid.get(cell).filter(|terrain| {
                is_known(cell) && caution.is_some_and(|caution| caution.0(world, terrain))
            })
        };
        let is_shunned = |cell| shunned(cell).is_some();
        // Why there is no way, given the one that there would be with no caution.
        let excuse = |bold: Option<&Path>, otherwise: &str| match bold
            .and_then(|path| path.cells(here.cell).find_map(shunned))
        {
            Some(terrain) => format!("The only way on is through the {}.", terrain.name),
            None => otherwise.to_owned(),
        };
        let way = match self.errand {
            Errand::Explore => {
                let curiosity = world.get_resource::<Curiosity>();
                let beckons = |cell| {
                    let at = here.level.at(cell);
                    curiosity.is_some_and(|curiosity| {
                        is_known(cell)
                            && curiosity.0(world, actor, at)
                            && !self.visited.contains(&at)
                    })
                };
                let bump_from = |cell: IVec2| {
                    movement.directions().iter().copied().find(|way| {
                        !grid.is_walkable(cell + way.offset()) && beckons(cell + way.offset())
                    })
                };
                let is_goal = |cell| {
                    cell != here.cell
                        && (!is_known(cell) || beckons(cell) || bump_from(cell).is_some())
                };
                let way = bump_from(here.cell).or_else(|| {
                    let path = pathfinder.find_nearest_around(
                        grid, movement, here.cell, FURTHEST, is_shunned, is_goal,
                    );
                    path?.steps.first().copied()
                });
                let way = way.ok_or_else(|| {
                    let bold =
                        pathfinder.find_nearest(grid, movement, here.cell, FURTHEST, is_goal);
                    excuse(bold, "There is nothing left to explore near here.")
                })?;
                if beckons(here.step(way).cell) {
                    self.visited.push(here.step(way));
                    // To stand between many chests is not to be stuck.
                    self.last = None;
                }
                way
            }
            Errand::Run(way) => {
                Some(way).filter(|&way| self.runs_on(world, grid, here, way)).ok_or(None)?
            }
            Errand::Travel(goal) if goal.level == here.level && goal != here => {
                let is_bump = !grid.is_walkable(goal.cell) || is_held(goal.cell);
                match movement
                    .directions()
                    .iter()
                    .find(|&&way| here.step(way) == goal)
                    .filter(|_| is_bump)
                {
                    Some(&way) => {
                        self.errand = Errand::Stop;
                        way
                    }
                    None => {
                        let around =
                            movement.directions().iter().map(|way| goal.cell + way.offset());
                        let ends: Vec<_> = if grid.is_walkable(goal.cell) {
                            vec![goal.cell]
                        } else {
                            around.filter(|&cell| !is_shunned(cell)).collect()
                        };
                        let mut best = |is_taken: &dyn Fn(IVec2) -> bool| {
                            let is_taken =
                                |cell| !is_known(cell) || is_held(cell) || is_taken(cell);
                            let path = |&end: &IVec2| {
                                pathfinder
                                    .find_within(grid, movement, here.cell, end, FURTHEST, is_taken)
                                    .cloned()
                            };
                            let paths = ends.iter().filter(|&&end| is_known(end)).filter_map(path);
                            let paths = paths.filter(|path| !path.steps.is_empty());
                            paths.min_by_key(|path| (path.cost, path.steps[0]))
                        };
                        let path = best(&is_shunned);
                        path.ok_or_else(|| {
                            excuse(best(&|_| false).as_ref(), "You know no way there.")
                        })?
                        .steps[0]
                    }
                }
            }
            _ => return Err(None),
        };
        bindings
            .ways()
            .find(|&(offset, _)| offset == way.offset())
            .map(|(_, action)| action.clone())
            .ok_or(None)
    }

    /// A run ends at a wall, on something that lies there, and where a side opens or closes.
    fn runs_on(&self, world: &World, grid: &Grid, here: Position, way: Direction) -> bool {
        let sides = |cell: IVec2| {
            [2, -2].map(|eighths| {
                let side = cell + way.turned(eighths).offset();
                (grid.is_walkable(side), grid.is_transparent(side))
            })
        };
        let is_alike = self.done < 2 || sides(here.cell) == sides(here.cell - way.offset());
        let is_bare = world.resource::<Occupancy>().at(here).count() == 1;
        self.done == 0
            || (self.done < LONGEST_RUN
                && is_alike
                && is_bare
                && grid.is_walkable(here.step(way).cell))
    }
}
