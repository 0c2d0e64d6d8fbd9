//! How long objects have been there, and how long they may stay.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::Id;

use crate::{RemovesAny, Transact, Watch};

/// The game time since an object was added. Every object has it, and it grows at the start of each
/// cycle. Any system may set it: from -6 s, it passes zero six seconds later.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Elapsed {
    nanos: i64,
}

impl Elapsed {
    /// So many seconds, which may be negative.
    pub fn from_secs(secs: f32) -> Self {
        Self { nanos: (f64::from(secs) * 1e9) as i64 }
    }

    /// In seconds.
    pub fn secs(self) -> f32 {
        (self.nanos as f64 / 1e9) as f32
    }
}

/// The object is removed, and finalised, once its [`Elapsed`] reaches so many seconds.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lifetime(pub f32);

/// The object that ends each [`Lifetime`]. Every mix has one at its start and after a clear.
/// While there is none, nothing expires.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LifetimeClock;

pub(crate) fn advance_elapsed(objects: Query<&mut Elapsed>, time: Res<Time>) {
    let step = i64::try_from(time.delta().as_nanos()).unwrap_or(i64::MAX);
    objects.into_iter().for_each(|mut elapsed| elapsed.nanos = elapsed.nanos.saturating_add(step));
}

pub(crate) fn end_lifetimes(
    clocks: Watch<LifetimeClock>,
    mortals: Query<(&Id, &Elapsed, &Lifetime)>,
    time: Res<Time>,
    mut mix: Transact<RemovesAny>,
) {
    if clocks.is_empty() {
        return;
    }
    // The nearest step counts, since 60 steps of whole nanoseconds fall just short of a second.
    let slack = time.delta_secs() / 2.0;
    for (&id, elapsed, lifetime) in mortals {
        if elapsed.secs() + slack >= lifetime.0 {
            mix.remove(id);
        }
    }
}
