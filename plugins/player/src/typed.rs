use bevy::prelude::*;
use leafwing_input_manager::{
    InputControlKind,
    clashing_inputs::BasicInputs,
    prelude::{Buttonlike, UserInput, updating::CentralInputStore},
};
use serde::{Deserialize, Serialize};

/// A binding to the character that a key types, wherever the keyboard's layout puts it.
///
/// Use it for letters and symbols: `KeyCode` is a position, and `>` is elsewhere on AZERTY.
/// A lower-case letter also answers to its capital, unless that has a binding of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
pub struct Typed(pub char);

impl UserInput for Typed {
    fn kind(&self) -> InputControlKind {
        InputControlKind::Button
    }

    fn decompose(&self) -> BasicInputs {
        BasicInputs::Simple(Box::new(*self))
    }
}

impl Buttonlike for Typed {
    fn get_pressed(&self, store: &CentralInputStore, _gamepad: Entity) -> Option<bool> {
        store.pressed(self)
    }
}
