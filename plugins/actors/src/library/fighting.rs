use std::{borrow::Cow, cmp::Reverse};

use smallvec::SmallVec;
use troupe_grid::in_range;
use troupe_levels::Occupant;
use troupe_referee::{AnyAction, Id, Symbol};

use crate::{Behaviour, Faction, Situation};

/// Some factions, or else the actor's enemies.
struct Whom {
    factions: Option<Vec<Faction>>,
    range: u32,
}

impl Whom {
    const ENEMIES: Self = Self { factions: None, range: u32::MAX };

    fn of(factions: impl IntoIterator<Item = impl Into<Symbol>>) -> Self {
        Self { factions: Some(factions.into_iter().map(Faction::new).collect()), range: u32::MAX }
    }

    fn seen<'a>(&self, situation: &'a Situation) -> Cow<'a, [Occupant]> {
        let Some(factions) = &self.factions else {
            let (all, range) = (situation.enemies(), self.range.min(situation.sight));
            return all[..all
                .partition_point(|enemy| in_range(enemy.cell - situation.position.cell, range))]
                .into();
        };
        situation.seen(factions, self.range).into()
    }
}

/// Goes for the nearest prey in sight and strikes it. Having lost sight of it, goes to where it was.
pub struct Chase {
    prey: Whom,
    strike: Box<dyn Fn(Id) -> AnyAction + Send + Sync>,
}

impl Chase {
    /// Chases members of the `prey` factions. Next to one, it does the game's action `strike`.
    pub fn new<A: Into<AnyAction>>(
        prey: impl IntoIterator<Item = impl Into<Symbol>>,
        strike: impl Fn(Id) -> A + Send + Sync + 'static,
    ) -> Self {
        Self { prey: Whom::of(prey), ..Self::enemies(strike) }
    }

    /// The same for those with whom its faction has a [feud](crate::Feuds).
    pub fn enemies<A: Into<AnyAction>>(strike: impl Fn(Id) -> A + Send + Sync + 'static) -> Self {
        Self { prey: Whom::ENEMIES, strike: Box::new(move |target| strike(target).into()) }
    }

    /// Ignores prey that is further off than this. With 1, the actor only fights back.
    pub fn within(mut self, range: u32) -> Self {
        self.prey.range = range;
        self
    }
}

impl Behaviour for Chase {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let (here, pursues) = (situation.position, self.prey.range > 1);
        if let Some(prey) = self.prey.seen(situation).first().copied() {
            situation.note(|| format!("sees {} at {}", prey.id, prey.cell));
            if pursues {
                situation.memory.goal = Some(here.level.at(prey.cell));
            }
            if situation.direction_of(prey.cell).is_some()
                && let Some(strike) = situation.allowed((self.strike)(prey.id))
            {
                return Some(strike);
            }
        }
        let goal =
            situation.memory.goal.take_if(|_| pursues).filter(|goal| goal.level == here.level)?;
        situation.note(|| format!("its prey was last at {}", goal.cell));
        let step = situation.step_towards(goal.cell)?;
        situation.memory.goal = Some(goal);
        Some(step)
    }
}

/// Gets as far as it can from the threats in sight. When cornered, it leaves the turn to the next
/// behaviour.
pub struct Flee(Whom);

impl Flee {
    /// Flees from members of these factions.
    pub fn new(threats: impl IntoIterator<Item = impl Into<Symbol>>) -> Self {
        Self(Whom::of(threats))
    }

    /// Flees from those with whom its faction has a [feud](crate::Feuds).
    pub fn enemies() -> Self {
        Self(Whom::ENEMIES)
    }

    /// Ignores threats that are further off than this.
    pub fn within(mut self, range: u32) -> Self {
        self.0.range = range;
        self
    }
}

impl Behaviour for Flee {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let (threats, here) = (self.0.seen(situation), situation.position.cell);
        let safety = |cell| threats.iter().map(|threat| threat.cell.distance_squared(cell)).min();
        let (now, count) = (safety(here)?, threats.len());
        let ways = situation.directions().iter().map(|&way| (safety(here + way.offset()), way));
        let mut ways: SmallVec<_, 8> = ways.filter(|&(then, _)| then > Some(now)).collect();
        ways.sort_by_key(|&(then, _)| Reverse(then));
        situation.note(|| format!("sees {count} to fear"));
        situation.memory.errand = None;
        ways.into_iter().find_map(|(_, way)| situation.step(way))
    }
}
