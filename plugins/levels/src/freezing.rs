use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::{Frozen, Seat, Turn};

use crate::{Levels, Position};

/// Frozen by its level, so that thawing leaves alone what the game froze for reasons of its own.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct FrozenWithLevel;

pub(crate) fn freeze_actors(
    levels: Res<Levels>,
    awake: Query<(Entity, &Position), (With<Turn>, Without<Seat>, Without<Frozen>)>,
    asleep: Query<(Entity, &Position), With<FrozenWithLevel>>,
    mut commands: Commands,
) {
    let is_frozen =
        |position: &Position| levels.get(position.level).is_some_and(|level| level.frozen);
    for (actor, _) in asleep.iter().filter(|(_, position)| !is_frozen(position)) {
        commands.entity(actor).remove::<(Frozen, FrozenWithLevel)>();
    }
    if levels.iter().any(|(_, level)| level.frozen) {
        for (actor, _) in awake.iter().filter(|(_, position)| is_frozen(position)) {
            commands.entity(actor).insert((Frozen, FrozenWithLevel));
        }
    }
}
