//! Gamepads: their buttons and sticks as bindings, and which of them is whose.

use bevy::{input::gamepad::GamepadButtonStateChangedEvent, prelude::*};
use leafwing_input_manager::{
    InputControlKind,
    clashing_inputs::BasicInputs,
    prelude::{Buttonlike, UserInput, updating::CentralInputStore},
};
use serde::{Deserialize, Serialize};
use troupe_referee::Seat;

/// A stick counts as pressed from half of its way on.
const TILT: f32 = 0.5;

/// A binding on the seat's own gamepad: the first to be connected is the first seat's, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
pub enum Pad {
    /// A button or a trigger.
    Button(GamepadButton),
    /// A stick, pushed right or up.
    Plus(GamepadAxis),
    /// A stick, pushed left or down.
    Minus(GamepadAxis),
}

impl UserInput for Pad {
    fn kind(&self) -> InputControlKind {
        InputControlKind::Button
    }

    fn decompose(&self) -> BasicInputs {
        BasicInputs::Simple(Box::new(*self))
    }
}

impl Buttonlike for Pad {
    fn get_pressed(&self, store: &CentralInputStore, _gamepad: Entity) -> Option<bool> {
        store.pressed(self)
    }
}

#[derive(Default)]
pub(crate) struct PadState {
    pub(crate) presses: Vec<Pad>,
    pub(crate) down: Vec<Pad>,
}

/// By seat. A gamepad that drops out keeps its place, so that the others keep theirs.
#[derive(Resource, Default)]
pub(crate) struct Pads(Vec<(Entity, PadState)>);

impl Pads {
    pub(crate) fn of(&self, seat: Seat) -> Option<&PadState> {
        self.0.get(usize::from(seat.0)).map(|(_, state)| state)
    }
}

pub(crate) fn read_pads(
    gamepads: Query<(Entity, &Gamepad)>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    mut pads: ResMut<Pads>,
) {
    let mut connected: Vec<_> = gamepads.iter().map(|(entity, _)| entity).collect();
    connected.sort_by_key(|entity| entity.index_u32());
    for entity in connected {
        if pads.0.iter().all(|&(known, _)| known != entity) {
            pads.0.push((entity, default()));
        }
    }
    let pressed: Vec<_> = buttons.read().filter(|button| button.state.is_pressed()).collect();
    for (entity, state) in &mut pads.0 {
        let before = std::mem::take(state).down;
        let Ok((_, gamepad)) = gamepads.get(*entity) else { continue };
        state.down.extend(GamepadAxis::all().into_iter().filter_map(|axis| {
            match gamepad.get(axis)? {
                tilt if tilt >= TILT => Some(Pad::Plus(axis)),
                tilt => (tilt <= -TILT).then_some(Pad::Minus(axis)),
            }
        }));
        state.presses.extend(state.down.iter().filter(|stick| !before.contains(stick)));
        state.down.extend(gamepad.get_pressed().copied().map(Pad::Button));
        let ours = pressed.iter().filter(|press| press.entity == *entity);
        state.presses.extend(ours.map(|press| Pad::Button(press.button)));
    }
}
