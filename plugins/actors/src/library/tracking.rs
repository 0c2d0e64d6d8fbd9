use troupe_levels::{Hearing, Scents};
use troupe_referee::AnyAction;

use crate::{Behaviour, Situation};

/// Goes to where it has last heard a sound. The actor needs `Hearing`.
pub struct Listen {
    /// For how many ticks it cares.
    pub patience: u64,
}

impl Default for Listen {
    fn default() -> Self {
        Self { patience: 1500 }
    }
}

impl Behaviour for Listen {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let (heard, here) = (situation.own::<Hearing>()?.last?, situation.position);
        let is_news =
            heard.tick > situation.memory.heeded && situation.now < heard.tick + self.patience;
        (is_news && heard.at.level == here.level).then_some(())?;
        situation.note(|| format!("has heard something at {}", heard.at.cell));
        let step = situation.step_towards(heard.at.cell);
        if step.is_none() {
            situation.memory.heeded = heard.tick;
        }
        step
    }
}

/// Follows a trail in `Scents` towards its fresher end.
pub struct Sniff;

impl Behaviour for Sniff {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let scent = situation.world.get_resource::<Scents>()?.on(situation.position.level)?;
        let movement = situation.behaviours.movement;
        let way = scent.follow(situation.grid, movement, situation.position.cell, situation.now)?;
        situation.note(|| format!("smells a trail to the {way:?}"));
        situation.step(way)
    }
}
