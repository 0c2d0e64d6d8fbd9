//! Decides which keys and clicks are the game's.

use bevy::{
    input::{
        keyboard::{Key, KeyboardFocusLost, KeyboardInput},
        mouse::MouseButtonInput,
    },
    prelude::*,
};
use troupe_modules::KeepAwake;

use crate::Screen;

/// What the UI keeps from the game. A UI renews its claim in every frame in which it is drawn.
#[derive(Resource, Default)]
pub struct Capture {
    keyboard: bool,
    areas: Vec<Rect>,
}

impl Capture {
    /// Keeps all keys from the game.
    pub fn keyboard(&mut self) {
        self.keyboard = true;
    }

    /// Keeps clicks in this part of the screen from the game. A [`Slot`](crate::Slot) needs no claim.
    pub fn pointer(&mut self, area: Rect) {
        self.areas.push(area);
    }
}

/// One press of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPress {
    /// Where the key is on the keyboard.
    pub key: KeyCode,
    /// The character that it types on this keyboard's layout.
    pub typed: Option<char>,
    /// Whether it is the system repeating a held key.
    pub is_repeat: bool,
    /// The Shift, Control, Alt and Super keys that were down.
    pub modifiers: Vec<KeyCode>,
}

/// This frame's key presses that no UI took, in order. A key that is pressed and released within
/// one frame is here too, as often as it was pressed.
#[derive(Resource, Default, Deref)]
pub struct Keys {
    #[deref]
    presses: Vec<KeyPress>,
    captured: Vec<KeyPress>,
    undecided: Vec<KeyPress>,
    down: Vec<KeyPress>,
    is_captured: bool,
    modifiers: Vec<KeyCode>,
}

/// A press of a mouse button that no UI took.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct ScreenClick {
    /// The button.
    pub button: MouseButton,
    /// Where, in the coordinates of [`Screen`].
    pub position: Vec2,
}

pub(crate) fn sort_input(
    mut keyboard: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut buttons: MessageReader<MouseButtonInput>,
    mut screen: ResMut<Screen>,
    mut capture: ResMut<Capture>,
    keys: ResMut<Keys>,
    mut clicks: MessageWriter<ScreenClick>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let keys = keys.into_inner();
    let capture = std::mem::take(&mut *capture);
    let is_free = |&at: &Vec2| {
        screen.room().contains(at) && !capture.areas.iter().any(|area| area.contains(at))
    };

    let is_pointer_free = screen.cursor.is_some_and(|at| is_free(&at));
    let mut focus_may_move = false;
    for &MouseButtonInput { button, state, .. } in buttons.read() {
        focus_may_move = true;
        if let Some(position) = screen.cursor.filter(is_free).filter(|_| state.is_pressed()) {
            clicks.write(ScreenClick { button, position });
        }
    }
    screen.is_pointer_free = is_pointer_free;
    let new: Vec<_> = keyboard.read().filter_map(|event| keys.note(event)).collect();
    focus_may_move |= new.iter().any(|press| press.key == KeyCode::Tab);
    if focus_lost.read().count() > 0 {
        keys.modifiers.clear();
        keys.down.clear();
    }

    // The UI's claim is a frame old. After a click or a Tab it may be about to change, so the keys
    // of such a frame wait until the UI has seen them.
    keys.presses = std::mem::take(&mut keys.undecided);
    if focus_may_move && !new.is_empty() && !capture.keyboard {
        keys.undecided = new;
        awake.write(KeepAwake);
    } else {
        keys.presses.extend(new);
    }
    keys.is_captured = capture.keyboard;
    keys.captured = if capture.keyboard { std::mem::take(&mut keys.presses) } else { Vec::new() };
}

impl Keys {
    /// This frame's presses that a UI has taken, for that UI to read.
    pub fn captured(&self) -> &[KeyPress] {
        &self.captured
    }

    /// The presses whose keys are still down. There are none while a UI has the keyboard.
    pub fn down(&self) -> impl Iterator<Item = &KeyPress> {
        self.down.iter().filter(|press| !self.is_captured && !self.undecided.contains(press))
    }

    fn note(&mut self, event: &KeyboardInput) -> Option<KeyPress> {
        use KeyCode::*;
        let key = event.key_code;
        self.modifiers.retain(|&held| held != key);
        self.down.retain(|held| held.key != key);
        let press = event.state.is_pressed().then(|| KeyPress {
            key,
            typed: match &event.logical_key {
                Key::Character(text) => text.parse().ok(),
                _ => None,
            },
            is_repeat: event.repeat,
            modifiers: self.modifiers.clone(),
        })?;
        if let ShiftLeft | ShiftRight | ControlLeft | ControlRight | AltLeft | AltRight
        | SuperLeft | SuperRight = key
        {
            self.modifiers.push(key);
        }
        self.down.push(KeyPress { is_repeat: false, ..press.clone() });
        Some(press)
    }
}
