//! How a behaviour moves its actor.

use bevy::prelude::*;
use troupe_grid::{Direction, Movement};
use troupe_levels::Position;
use troupe_referee::AnyAction;

use crate::Situation;

/// An actor gives up on a way round that is this many times longer than the straight line.
const LONGEST_DETOUR: u64 = 3;

impl Situation<'_, '_, '_> {
    /// The directions in which the actor can move.
    pub fn directions(&self) -> &'static [Direction] {
        self.behaviours.movement.directions()
    }

    /// The direction of a cell that is one step away.
    pub fn direction_of(&self, cell: IVec2) -> Option<Direction> {
        self.directions().iter().copied().find(|way| self.position.cell + way.offset() == cell)
    }

    /// Whether the terrain allows a step, and nothing solid is there.
    pub fn is_free(&self, direction: Direction) -> bool {
        self.behaviours.movement.step_cost(self.grid, self.position.cell, direction).is_some()
            && self.places.solid_at(self.position.step(direction)).is_none()
    }

    /// The game's action for one step, if the cell is free. If the referee refuses that, the actor
    /// decides again, and this gives only steps that are [allowed](Self::allowed).
    pub fn step(&mut self, direction: Direction) -> Option<AnyAction> {
        self.is_free(direction).then_some(())?;
        let walk = (self.behaviours.walk)(direction);
        let action = if self.is_hasty { walk } else { self.allowed(walk)? };
        self.memory.heading = Some(direction);
        Some(action)
    }

    /// A step on the way to a cell, around walls and around whoever is in the way. If the cell
    /// cannot be entered, the way leads next to it.
    pub fn step_towards(&mut self, mut goal: IVec2) -> Option<AnyAction> {
        let (from, movement) = (self.position.cell, self.behaviours.movement);
        if !self.grid.is_walkable(goal) {
            let around = self.directions().iter().map(|way| goal + way.offset());
            goal = around
                .filter(|&cell| self.grid.is_walkable(cell))
                .min_by_key(|cell| cell.distance_squared(from))?;
        }
        let limit = (movement.estimate(from, goal) + Movement::STRAIGHT_COST) * LONGEST_DETOUR;
        let path =
            self.pathfinder.find_within(self.grid, movement, from, goal, limit, |_| false)?;
        let step = *path.steps.first()?;
        self.step_about(step)
    }

    /// A step on the way to the nearest position for which `is_goal` holds, at most `range` steps away.
    pub fn step_to_nearest(
        &mut self,
        range: u32,
        is_goal: impl Fn(Position) -> bool,
    ) -> Option<AnyAction> {
        let Position { level, cell } = self.position;
        let limit = u64::from(range) * Movement::STRAIGHT_COST;
        let is_goal = |other| other != cell && is_goal(level.at(other));
        let path = self.pathfinder.find_nearest(
            self.grid,
            self.behaviours.movement,
            cell,
            limit,
            is_goal,
        )?;
        let step = *path.steps.first()?;
        self.step_about(step)
    }

    /// A step in a direction, or else next to it. Others move on, so an actor edges past them and
    /// does not plan around them.
    pub fn step_about(&mut self, direction: Direction) -> Option<AnyAction> {
        let turn = if self.behaviours.movement == Movement::Straight { 2 } else { 1 };
        [0, turn, -turn].into_iter().find_map(|eighths| self.step(direction.turned(eighths)))
    }
}
