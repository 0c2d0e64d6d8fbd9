//! Where whatever shows a map meets whatever takes the player's input. None of it is game state.

use bevy::prelude::*;

use crate::Position;

/// The position under the mouse. Whatever shows the map sets it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hovered(pub Option<Position>);

/// A click on the map that no UI took.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapClick {
    /// The button.
    pub button: MouseButton,
    /// Where.
    pub position: Position,
}

/// What the player points at, for whatever shows the map to mark.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// Where the cursor is, if there is one.
    pub position: Option<Position>,
    /// The cells of its level that the action would affect.
    pub cells: Vec<IVec2>,
    /// Whether the referee would refuse that action.
    pub is_refused: bool,
}

/// Marks an entity that the player is afraid of. The sight of it ends a long walk or a rest, and a
/// cursor goes to it first. It is no game state, so attach it in an observer.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Threat;
