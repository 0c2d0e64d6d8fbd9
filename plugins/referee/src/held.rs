//! Controls that count for as long as they are down, such as a throttle.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Act, Action, Refusal};

/// The action that presses a control (`true`) or lets it go. It costs no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold<C>(pub C, pub bool);

/// The controls that an actor is holding down. Give it to each actor that can [`Hold`] them, and
/// register both with [`add_held`](crate::RefereeAppExt::add_held).
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held<C: Send + Sync + 'static>(Vec<C>);

impl<C: Send + Sync> Default for Held<C> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<C: PartialEq + Send + Sync> Held<C> {
    /// Whether this one is down.
    pub fn has(&self, control: C) -> bool {
        self.0.contains(&control)
    }
}

pub(crate) fn can_hold<C: Action>(
    act: Act<Hold<C>>,
    actors: Query<&Held<C>>,
) -> Result<(), Refusal> {
    actors.get(act.actor()?)?;
    Ok(())
}

pub(crate) fn hold<C: Action + PartialEq>(
    act: Act<Hold<C>>,
    mut actors: Query<&mut Held<C>>,
) -> Result {
    let (Hold(control, is_down), mut held) = (&*act, actors.get_mut(act.actor()?)?);
    held.0.retain(|other| other != control);
    held.0.extend(is_down.then(|| control.clone()));
    act.set_cost(0);
    Ok(())
}
