use bevy::prelude::*;
use troupe_levels::{Hovered, MapClick, Position};

use crate::Prompting;

/// What the mouse has done on the map in this frame.
#[derive(Resource, Default)]
pub(crate) struct Mouse {
    pub(crate) moved: Option<Position>,
    pub(crate) click: Option<MapClick>,
    /// Whether a prompt had it.
    pub(crate) is_taken: bool,
}

pub(crate) fn read_mouse(
    hovered: Res<Hovered>,
    mut clicks: MessageReader<MapClick>,
    prompting: Res<Prompting>,
    mut mouse: ResMut<Mouse>,
) {
    let moved = hovered.0.filter(|_| hovered.is_changed());
    *mouse =
        Mouse { moved, click: clicks.read().last().copied(), is_taken: prompting.open.is_some() };
}
