use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Makes an entity take turns. After an action it waits `cost * 100 / speed` ticks, with fractions
/// carried over, so speed 150 acts exactly three times for every two at speed 100.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// How fast it recovers. A change counts from that moment on; at 0 it does not recover at all.
    pub speed: u32,
    /// What it still has to recover. Each tick pays `speed`.
    debt: i64,
}

impl Turn {
    /// What an action costs unless its rule says otherwise, and what waiting costs.
    pub const COST: u32 = 100;
    /// The speed at which a cost of one is a wait of one tick.
    pub const SPEED: u32 = 100;

    /// An actor that is due at once.
    pub fn new(speed: u32) -> Self {
        Self { speed, debt: 0 }
    }

    /// Puts its first turn off by some ticks.
    pub fn after(mut self, ticks: u32) -> Self {
        self.debt = i64::from(ticks).saturating_mul(self.speed.into());
        self
    }

    /// The ticks until it is due, or `None` if it never will be.
    pub fn wait(&self) -> Option<u64> {
        (self.speed > 0).then(|| self.debt.max(0).unsigned_abs().div_ceil(self.speed.into()))
    }

    /// The shorter of its wait and another. Most turns are settled with no division.
    #[inline]
    pub(crate) fn sooner(other: Option<u64>, own: &Self) -> Option<u64> {
        let is_later =
            |other: &u64| own.debt.max(0).unsigned_abs() >= other.saturating_mul(own.speed.into());
        other.filter(is_later).or_else(|| own.wait())
    }

    pub(crate) fn is_due(&self) -> bool {
        self.debt <= 0 && self.speed > 0
    }

    pub(crate) fn recover(&mut self, ticks: u64) {
        // An actor that is kept waiting saves nothing up.
        if self.debt > 0 {
            let paid = ticks.saturating_mul(self.speed.into());
            self.debt = self.debt.saturating_sub_unsigned(paid).max(1 - i64::from(self.speed));
        }
    }

    pub(crate) fn spend(&mut self, cost: u32) {
        self.debt += i64::from(cost) * i64::from(Self::SPEED);
    }
}

impl Default for Turn {
    fn default() -> Self {
        Self::new(Self::SPEED)
    }
}

/// Time does not pass for this entity: it takes no turns, and its next one comes no nearer.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Frozen;
