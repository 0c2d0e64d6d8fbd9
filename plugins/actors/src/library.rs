//! The behaviours that most games need.

use std::{borrow::Cow, cmp::Reverse};

use troupe_referee::{
    AnyAction, Id,
    rand::{RngExt, seq::SliceRandom},
};

use crate::{Behaviour, Situation};

type Factions = Vec<Cow<'static, str>>;

/// Goes for the nearest prey in sight and strikes it. Having lost sight of it, goes to where it was.
pub struct Chase {
    prey: Factions,
    range: u32,
    strike: Box<dyn Fn(Id) -> AnyAction + Send + Sync>,
}

impl Chase {
    /// Chases members of the `prey` factions. Next to one, it does the game's action `strike`.
    pub fn new<A: Into<AnyAction>>(
        prey: impl IntoIterator<Item = impl Into<Cow<'static, str>>>,
        strike: impl Fn(Id) -> A + Send + Sync + 'static,
    ) -> Self {
        Self {
            prey: prey.into_iter().map(Into::into).collect(),
            range: u32::MAX,
            strike: Box::new(move |target| strike(target).into()),
        }
    }

    /// Ignores prey that is further off than this. With 1, the actor only fights back.
    pub fn within(mut self, range: u32) -> Self {
        self.range = range;
        self
    }
}

impl Behaviour for Chase {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let here = situation.position;
        if let Some(&prey) = situation.seen(&self.prey, self.range).first() {
            let there = here.level.at(prey.cell);
            situation.memory.goal = Some(there).filter(|_| self.range > 1);
            let is_in_reach = situation.directions().iter().any(|&way| here.step(way) == there);
            if is_in_reach && let Some(strike) = situation.allowed((self.strike)(prey.id)) {
                return Some(strike);
            }
        }
        let goal = situation.memory.goal.take().filter(|goal| goal.level == here.level)?;
        let step = situation.step_towards(goal.cell)?;
        situation.memory.goal = Some(goal);
        Some(step)
    }
}

/// Gets as far as it can from the threats in sight. When cornered, it leaves the turn to the next
/// behaviour.
pub struct Flee {
    threats: Factions,
    range: u32,
}

impl Flee {
    /// Flees from members of these factions.
    pub fn new(threats: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Self {
        Self { threats: threats.into_iter().map(Into::into).collect(), range: u32::MAX }
    }

    /// Ignores threats that are further off than this.
    pub fn within(mut self, range: u32) -> Self {
        self.range = range;
        self
    }
}

impl Behaviour for Flee {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let threats = situation.seen(&self.threats, self.range);
        let here = situation.position.cell;
        let safety = |cell| threats.iter().map(|threat| threat.cell.distance_squared(cell)).min();
        let now = safety(here)?;
        let ways = situation.directions().iter().map(|&way| (safety(here + way.offset()), way));
        let mut ways: Vec<_> = ways.filter(|&(then, _)| then > Some(now)).collect();
        ways.sort_by_key(|&(then, _)| Reverse(then));
        ways.into_iter().find_map(|(_, way)| situation.step(way))
    }
}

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
            let mut ways = situation.directions().to_vec();
            ways.shuffle(&mut situation.dice);
            ways.into_iter().find_map(|way| situation.step(way))
        })
    }
}
