//! Hunger, sleep and stamina. Each is a deadline, so nothing has to be counted down.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::{DAY, Daytime, HOUR, TURN},
    creatures::{Health, Kind},
    melee::{Cause, Wound},
    models::Models,
    scenery::Scenery,
};

pub const FULL: u64 = 2 * DAY;
pub const RESTED: u64 = 5 * DAY / 2;
pub const BREATH: u64 = 20 * TURN;
/// With less than this left, one is hungry or tired.
pub const LOW: u64 = 8 * HOUR;
/// With more than this left, one cannot sleep by day.
const WAKEFUL: u64 = RESTED - DAY / 4;
/// What a dash or a blow takes out of one, in ticks of getting one's breath back.
const EFFORT: u64 = 2 * TURN;

pub fn plugin(app: &mut App) {
    // Weariness grows with the clock, so sleep has to be possible whatever is switched off.
    app.add_rule("sleep", can_sleep, sleep)
        .add_module(Module::new("needs").about("Starving and healing"), |app: &mut App| {
            _ = app.add_rule("upkeep", allow, upkeep)
        });
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs {
    pub fed_until: u64,
    pub awake_until: u64,
    pub panting_until: u64,
    pub is_sprinting: bool,
}

impl Needs {
    pub fn of_hero() -> Self {
        Self { fed_until: 16 * HOUR, awake_until: 22 * HOUR, panting_until: 0, is_sprinting: false }
    }

    pub fn random(now: u64, dice: &mut Stream) -> Self {
        Self {
            fed_until: now + dice.random_range(LOW..FULL),
            awake_until: now + dice.random_range(DAY / 2..RESTED),
            ..Self::of_hero()
        }
    }

    pub fn food(&self, now: u64) -> u64 {
        self.fed_until.saturating_sub(now)
    }

    pub fn rest(&self, now: u64) -> u64 {
        self.awake_until.saturating_sub(now)
    }

    pub fn stamina(&self, now: u64) -> u64 {
        BREATH.saturating_sub(self.panting_until.saturating_sub(now))
    }

    /// Too weak to dash, or to strike well.
    pub fn is_spent(&self, now: u64) -> bool {
        self.stamina(now) < EFFORT || self.rest(now) == 0
    }

    pub fn exert(&mut self, now: u64) {
        self.panting_until = (self.panting_until.max(now) + EFFORT).min(now + BREATH);
    }
}

/// Sleeps for one turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sleep;

/// An hour has passed: the fed heal, and the starving do the opposite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Upkeep;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SleepRefusal {
    #[error("You are wide awake.")]
    Rested,
    #[error("A noise keeps you awake. Only in a bed could you sleep through it.")]
    Noise,
}

fn can_sleep(
    act: Act<Sleep>,
    scenery: Scenery,
    sleepers: Query<(&Needs, &Hearing, &Position)>,
    progress: Peek<Progress>,
) -> Result<(), Refusal> {
    let ((needs, hearing, &at), now) = (sleepers.get(act.actor()?)?, progress.ticks);
    let is_in_bed = || scenery.at(at).is_some_and(|ground| ground.bed);
    match hearing.last {
        Some(heard) if heard.loudness > 3 && now < heard.tick + 2 * TURN && !is_in_bed() => {
            Err(SleepRefusal::Noise.into())
        }
        _ if needs.rest(now) > WAKEFUL && !Daytime(now).is_night() => {
            Err(SleepRefusal::Rested.into())
        }
        _ => Ok(()),
    }
}

fn sleep(
    act: Act<Sleep>,
    scenery: Scenery,
    mut sleepers: Query<(&mut Needs, &Position)>,
    progress: Peek<Progress>,
) -> Result {
    let (mut needs, &at) = sleepers.get_mut(act.actor()?)?;
    let turns = if scenery.at(at).is_some_and(|ground| ground.bed) { 9 } else { 5 };
    needs.awake_until = progress.ticks + (needs.rest(progress.ticks) + turns * TURN).min(RESTED);
    Ok(())
}

fn upkeep(
    act: Act<Upkeep>,
    models: Res<Models>,
    progress: Res<Progress>,
    mut living: Query<(&Id, &Kind, &Needs, &mut Health)>,
) {
    for (&target, kind, needs, mut health) in living.iter_mut().sort::<&Id>() {
        match needs.food(progress.ticks) {
            0 => act.then(Wound { target, damage: 2, cause: Cause::Hunger }),
            1..LOW => {}
            _ => health.0 = (health.0 + 2).min(kind.of(&models).health.into()),
        }
    }
}
