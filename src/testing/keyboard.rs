use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey, NativeKeyCode},
    },
    prelude::*,
};

use super::TestGame;

/// Keys arrive in the next frame, as they would from a window.
impl TestGame {
    /// Presses a key and holds it.
    pub fn press(&mut self, key: KeyCode) -> &mut Self {
        self.send_key(key, None, ButtonState::Pressed, false)
    }

    /// Repeats a held key, as the system does.
    pub fn repeat(&mut self, key: KeyCode) -> &mut Self {
        self.send_key(key, None, ButtonState::Pressed, true)
    }

    /// Lets go of a key.
    pub fn release(&mut self, key: KeyCode) -> &mut Self {
        self.send_key(key, None, ButtonState::Released, false)
    }

    /// Presses a key and lets go at once.
    pub fn tap(&mut self, key: KeyCode) -> &mut Self {
        self.press(key).release(key)
    }

    /// Taps a key that types `character` on this keyboard's layout.
    pub fn tap_typing(&mut self, key: KeyCode, character: char) -> &mut Self {
        self.send_key(key, Some(character), ButtonState::Pressed, false).release(key)
    }

    /// Taps the keys that type a text, wherever they are.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        let anywhere = KeyCode::Unidentified(NativeKeyCode::Unidentified);
        text.chars().fold(self, |game, character| game.tap_typing(anywhere, character))
    }

    fn send_key(
        &mut self,
        key_code: KeyCode,
        typed: Option<char>,
        state: ButtonState,
        repeat: bool,
    ) -> &mut Self {
        let text = typed.map(|character| character.to_string().as_str().into());
        let logical_key =
            text.clone().map_or(Key::Unidentified(NativeKey::Unidentified), Key::Character);
        let window = Entity::PLACEHOLDER;
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text,
            repeat,
            window,
        });
        self
    }
}
