//! This frame's presses, from the keys to the referee. A prompt takes some of them on the way.

use bevy::prelude::*;
use troupe_referee::{Seat, Seats};
use troupe_screen::{KeyPress, Keys};

use crate::{Controls, Pad, bindings::Effect, pad::Pads};

/// What a key or a button means in a prompt, whatever it is bound to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    Confirm,
    Cancel,
    Next,
    /// From 0 for the key `1`, to 9 for the key `0`.
    Number(usize),
}

#[derive(Clone)]
pub(crate) struct Press {
    pub(crate) seat: Seat,
    pub(crate) effect: Option<Effect>,
    /// The direction, if its control is one.
    pub(crate) way: Option<IVec2>,
    pub(crate) answer: Option<Answer>,
    pub(crate) is_repeat: bool,
    #[cfg_attr(not(feature = "levels"), expect(dead_code))]
    pub(crate) is_shifted: bool,
}

#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Presses(Vec<Press>);

impl Answer {
    pub(crate) fn of_key(press: &KeyPress) -> Option<Self> {
        use KeyCode::*;
        let digits =
            [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0];
        match press.key {
            Enter | NumpadEnter | Space => Some(Self::Confirm),
            Escape => Some(Self::Cancel),
            Tab => Some(Self::Next),
            key => digits.iter().position(|&digit| digit == key).map(Self::Number),
        }
    }

    pub(crate) fn of_pad(pad: Pad) -> Option<Self> {
        match pad {
            Pad::Button(GamepadButton::South) => Some(Self::Confirm),
            Pad::Button(GamepadButton::East) => Some(Self::Cancel),
            Pad::Button(GamepadButton::RightTrigger) => Some(Self::Next),
            _ => None,
        }
    }
}

pub(crate) fn collect(
    keys: Res<Keys>,
    pads: Res<Pads>,
    controls: Res<Controls>,
    mut presses: ResMut<Presses>,
) {
    presses.0 = controls.iter().flat_map(|bindings| bindings.pressed(&keys, &pads)).collect();
}

pub(crate) fn submit_actions(presses: Res<Presses>, mut seats: ResMut<Seats>) {
    for press in presses.iter() {
        match &press.effect {
            Some(Effect::Submit(action)) if !press.is_repeat || seats.pending(press.seat) == 0 => {
                seats.submit(press.seat, action.clone())
            }
            Some(Effect::Hold(grip)) => seats.submit(press.seat, grip.press.clone()),
            _ => {}
        }
    }
}

pub(crate) fn write_messages(presses: Res<Presses>, mut commands: Commands) {
    for press in presses.iter() {
        if let Some(Effect::Write(write)) = &press.effect {
            write(&mut commands);
        }
    }
}
