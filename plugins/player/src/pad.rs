//! Gamepads: their buttons and sticks as bindings, and which of them is whose.

use std::time::Duration;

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
const FIRST_REPEAT: Duration = Duration::from_millis(300);
const REPEAT: Duration = Duration::from_millis(120);

/// A binding on the seat's own gamepad: the first to be connected is the first seat's, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
pub enum Pad {
    /// A button or a trigger.
    Button(GamepadButton),
    /// A stick, pushed right or up.
    Plus(GamepadAxis),
    /// A stick, pushed left or down.
    Minus(GamepadAxis),
    /// The left stick or the cross in one of eight directions, each -1, 0 or 1, with `y` down. It
    /// repeats while it is held.
    Stick(i8, i8),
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
    /// Each with whether it is a repeat.
    pub(crate) presses: Vec<(Pad, bool)>,
    repeat_at: Duration,
    pub(crate) down: Vec<Pad>,
}

/// By seat. A gamepad that drops out keeps its place, so that the others keep theirs.
#[derive(Resource, Default)]
pub(crate) struct Pads(Vec<(Entity, PadState)>);

impl Pads {
    /// Keeps this frame's presses from the game.
    pub(crate) fn take_presses(&mut self) -> Vec<Pad> {
        let all = self.0.iter_mut().flat_map(|(_, state)| state.presses.drain(..));
        all.filter(|(pad, is_repeat)| !is_repeat && !matches!(pad, Pad::Plus(_) | Pad::Minus(_)))
            .map(|(pad, _)| pad)
            .collect()
    }

    pub(crate) fn of(&self, seat: Seat) -> Option<&PadState> {
        self.0.get(usize::from(seat.0)).map(|(_, state)| state)
    }
}

pub(crate) fn read_pads(
    gamepads: Query<(Entity, &Gamepad)>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    time: Res<Time<Real>>,
    mut pads: ResMut<Pads>,
    mut awake: MessageWriter<troupe_modules::KeepAwake>,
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
        let PadState { down: before, repeat_at, .. } = std::mem::take(state);
        let Ok((_, gamepad)) = gamepads.get(*entity) else { continue };
        // A gamepad does not wake a sleeping window.
        awake.write(troupe_modules::KeepAwake);
        let tilt = gamepad.left_stick() + gamepad.dpad();
        let [x, y] = (tilt.normalize_or_zero() * 1.307).round().to_array().map(|part| part as i8);
        let stick = (tilt.length() >= TILT).then_some(Pad::Stick(x, -y));
        let (now, is_held) = (time.elapsed(), stick.is_some_and(|stick| before.contains(&stick)));
        state.repeat_at = if is_held { repeat_at } else { now + FIRST_REPEAT };
        if is_held && now >= repeat_at {
            state.repeat_at = now + REPEAT;
            state.presses.extend(stick.map(|stick| (stick, true)));
        }
        state.down.extend(stick);
        state.down.extend(GamepadAxis::all().into_iter().filter_map(|axis| {
            match gamepad.get(axis)? {
                tilt if tilt >= TILT => Some(Pad::Plus(axis)),
                tilt => (tilt <= -TILT).then_some(Pad::Minus(axis)),
            }
        }));
        state.presses.extend(
            state.down.iter().filter(|stick| !before.contains(stick)).map(|&stick| (stick, false)),
        );
        state.down.extend(gamepad.get_pressed().copied().map(Pad::Button));
        let ours = pressed.iter().filter(|press| press.entity == *entity);
        state.presses.extend(ours.map(|press| (Pad::Button(press.button), false)));
    }
}
