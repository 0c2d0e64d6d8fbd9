//! What was last seen lying in each cell.

use bevy::{platform::collections::HashMap, prelude::*};
use troupe_levels::Position;
use troupe_referee::{GameStarted, Restored};

use crate::Glyph;

/// It is no game state, since a glyph is none.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Sightings(HashMap<Position, Glyph>);

/// After a jump they may be of another game.
pub(crate) fn forget(
    (mut started, mut restored): (MessageReader<GameStarted>, MessageReader<Restored>),
    mut sightings: ResMut<Sightings>,
) {
    if started.read().count() + restored.read().count() > 0 {
        sightings.clear();
    }
}
