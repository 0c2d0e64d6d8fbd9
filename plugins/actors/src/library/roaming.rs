use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_grid::{Direction, Terrain, line_of_sight};
use troupe_referee::{AnyAction, Id, Ids, rand::RngExt};

use crate::{Behaviour, Situation};

/// Strolls about, mostly keeping its heading.
pub struct Wander {
    /// In how many turns of a hundred it leaves the turn to the next behaviour, or waits.
    pub rest_percent: u32,
}

impl Default for Wander {
    fn default() -> Self {
        Self { rest_percent: 25 }
    }
}

impl Behaviour for Wander {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        if situation.dice.random_range(0..100) < self.rest_percent {
            return None;
        }
        let heading = situation.memory.heading.filter(|_| situation.dice.random_ratio(4, 5));
        heading.and_then(|way| situation.step(way)).or_else(|| {
            let ways = situation.directions();
            let (early, late) =
                ways.split_at(situation.dice.random_range(0..ways.len() as u32) as usize);
            late.iter().chain(early).find_map(|&way| situation.step(way))
        })
    }
}

/// Makes for the nearest cell that it has never seen. The actor needs `Explored`.
pub struct Explore {
    /// The most steps that it would go for one.
    pub range: u32,
}

impl Behaviour for Explore {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let explored = situation.explored?;
        situation.step_to_nearest(self.range, |at| explored.remembered(at).is_none())
    }
}

/// Whom an actor follows.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leader(pub Id);

/// Keeps up with its [`Leader`], while that is on the same level.
pub struct Follow {
    /// How far off it is content to be.
    pub distance: u32,
    /// From how far off it no longer tries.
    pub range: u32,
}

impl Behaviour for Follow {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let &Leader(id) = situation.own()?;
        let there = situation.places.of(situation.world.resource::<Ids>().entity(id)?).ok()?;
        let distance = there.cell.chebyshev_distance(situation.position.cell);
        (there.level == situation.position.level
            && distance > self.distance
            && distance <= self.range)
            .then_some(())?;
        situation.note(|| format!("{id} is {distance} cells off"));
        situation.step_towards(there.cell)
    }
}

/// Goes to the nearest cell in sight that has some terrain, and does something there.
pub struct Seek {
    wants: Box<dyn Fn(&Situation, &Terrain) -> bool + Send + Sync>,
    /// With none, it steps onto the cell.
    deed: Option<Box<dyn Fn(Direction) -> AnyAction + Send + Sync>>,
    range: u32,
    every: u32,
}

impl Seek {
    /// Steps onto terrain for which `wants` holds, and then leaves the turn to the next behaviour.
    pub fn terrain(wants: impl Fn(&Situation, &Terrain) -> bool + Send + Sync + 'static) -> Self {
        Self { wants: Box::new(wants), deed: None, range: 6, every: 1 }
    }

    /// Stops next to it, and does this in its direction.
    pub fn and<A: Into<AnyAction>>(
        self,
        deed: impl Fn(Direction) -> A + Send + Sync + 'static,
    ) -> Self {
        Self { deed: Some(Box::new(move |way| deed(way).into())), ..self }
    }

    /// Sets how far it looks. That is 6 cells by default.
    pub fn within(self, range: u32) -> Self {
        Self { range, ..self }
    }

    /// Looks round in only one of so many turns, which saves time in a crowd. It remembers what it has found.
    pub fn every(self, turns: u32) -> Self {
        Self { every: turns.max(1), ..self }
    }

    fn look(&self, situation: &Situation) -> Option<IVec2> {
        let (grid, here) = (situation.grid, situation.position.cell);
        // Each terrain is asked about once.
        let mut verdicts = [None; 256];
        let mut is_wanted = |id: usize| {
            *verdicts[id].get_or_insert_with(|| (self.wants)(situation, &grid.palette()[id]))
        };
        let reach = IVec2::splat(self.range.min(situation.sight) as i32);
        let mut nearest = (i32::MAX, None);
        for row in grid.rows_in(IRect::from_center_half_size(here, reach)) {
            for (cell, _) in row.filter(|(_, id)| is_wanted(id.0.into())) {
                let distance = cell.distance_squared(here);
                if distance < nearest.0 && line_of_sight(grid, here, cell) {
                    nearest = (distance, Some(cell));
                }
            }
        }
        nearest.1
    }
}

impl Behaviour for Seek {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let here = situation.position;
        let is_wanted =
            |cell| situation.grid.get(cell).is_some_and(|terrain| (self.wants)(situation, terrain));
        let known =
            situation.memory.errand.filter(|at| at.level == here.level && is_wanted(at.cell));
        let goal = match known {
            Some(at) => at.cell,
            None if situation.dice.random_ratio(1, self.every) => self.look(situation)?,
            None => return None,
        };
        situation.note(|| format!("wants what is at {goal}"));
        let action = match (&self.deed, situation.direction_of(goal)) {
            (Some(deed), Some(way)) => situation.allowed(deed(way)),
            _ => situation.step_towards(goal),
        };
        situation.memory.errand = action.is_some().then_some(here.level.at(goal));
        action
    }
}
