use std::borrow::Cow;

use bevy::{ecs::system::SystemParam, prelude::*};
use troupe_grid::{Direction, Grid, Movement, Pathfinder, line_of_sight};
use troupe_levels::{Explored, Occupant, Places, Position, Sight};
use troupe_referee::{AnyAction, May, Stream, Think};

use crate::{Behaviours, Faction, Memory};

/// An actor gives up on a way round that is this many times longer than the straight line.
const LONGEST_DETOUR: u64 = 3;

/// What [`Behaviours`] read of the world. Take it in a brain or a bot of your own to use them there.
#[derive(SystemParam)]
pub struct Senses<'w, 's> {
    places: Places<'w, 's>,
    factions: Query<'w, 's, &'static Faction>,
    eyes: Query<'w, 's, (&'static Sight, Option<&'static Explored>)>,
    may: May<'w, 's>,
    pathfinder: Local<'s, Pathfinder>,
}

/// One actor's view of the moment, as a [`Behaviour`](crate::Behaviour) gets it.
pub struct Situation<'a, 'w, 's> {
    /// The actor.
    pub actor: Entity,
    /// Where it is.
    pub position: Position,
    /// Its level's terrain.
    pub grid: &'a Grid,
    /// What is where.
    pub places: &'a Places<'w, 's>,
    /// What it has seen of the map, if it keeps track of that.
    pub explored: Option<&'a Explored>,
    /// What it will remember after this turn.
    pub memory: Memory,
    /// The random stream of this decision.
    pub dice: Stream,
    sight: u32,
    behaviours: &'a Behaviours,
    factions: &'a Query<'w, 's, &'static Faction>,
    may: &'a mut May<'w, 's>,
    pathfinder: &'a mut Pathfinder,
}

impl<'a, 'w, 's> Situation<'a, 'w, 's> {
    /// For trying behaviours one by one in a brain or bot of your own. `behaviours` says how the
    /// actor walks. It is `None` if the actor is on no level.
    pub fn new<M>(
        think: &Think<M>,
        memory: Memory,
        behaviours: &'a Behaviours,
        senses: &'a mut Senses<'w, 's>,
    ) -> Option<Self> {
        let Senses { places, factions, eyes, may, pathfinder } = senses;
        let position = places.of(think.actor).ok()?;
        let (sight, explored) =
            eyes.get(think.actor).map_or((0, None), |(sight, map)| (sight.0, map));
        Some(Self {
            actor: think.actor,
            position,
            grid: &places.levels.get(position.level)?.grid,
            places,
            explored,
            memory,
            dice: think.dice("troupe.behaviour"),
            sight,
            behaviours,
            factions,
            may,
            pathfinder,
        })
    }

    /// The directions in which the actor can move.
    pub fn directions(&self) -> &'static [Direction] {
        self.behaviours.movement.directions()
    }

    /// The members of these factions that the actor can see within `range`, nearest first.
    pub fn seen(&self, factions: &[Cow<'static, str>], range: u32) -> Vec<Occupant> {
        let mut seen = Vec::new();
        self.places.occupancy.near(self.position, range.min(self.sight)).for_each(|other| {
            if other.entity != self.actor
                && self.factions.get(other.entity).is_ok_and(|theirs| factions.contains(&theirs.0))
                && line_of_sight(self.grid, self.position.cell, other.cell)
            {
                seen.push(other);
            }
        });
        seen.sort_unstable_by_key(|other| {
            (other.cell.distance_squared(self.position.cell), other.id)
        });
        seen
    }

    /// The action, if the referee would allow it.
    pub fn allowed(&mut self, action: impl Into<AnyAction>) -> Option<AnyAction> {
        let action = action.into();
        self.may.ask(self.actor, action.clone()).is_ok().then_some(action)
    }

    /// The game's action for one step, if the cell is free and the referee would allow it.
    pub fn step(&mut self, direction: Direction) -> Option<AnyAction> {
        self.behaviours.movement.step_cost(self.grid, self.position.cell, direction)?;
        self.places.check_free(self.position.step(direction)).ok()?;
        let action = self.allowed((self.behaviours.walk)(direction))?;
        self.memory.heading = Some(direction);
        Some(action)
    }

    /// A step on the way to a cell, around walls and around whoever is in the way.
    pub fn step_towards(&mut self, goal: IVec2) -> Option<AnyAction> {
        let (from, movement) = (self.position.cell, self.behaviours.movement);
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

    /// Others move on, so an actor edges past them and does not plan around them.
    fn step_about(&mut self, direction: Direction) -> Option<AnyAction> {
        let turn = if self.behaviours.movement == Movement::Straight { 2 } else { 1 };
        [0, turn, -turn].into_iter().find_map(|eighths| self.step(direction.turned(eighths)))
    }
}
