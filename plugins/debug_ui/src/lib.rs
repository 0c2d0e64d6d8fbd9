//! An egui window that switches a game's modules.

mod modules_panel;

use bevy::{input::keyboard::KeyboardInput, prelude::*};
use troupe_modules::KeepAwake;
use troupe_screen::{EguiPrimaryContextPass, ScreenPlugin};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{DebugUi, DebugUiPlugin};
}

/// Draws the debug UI, in `EguiPrimaryContextPass`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugUiSystems;

/// Adds the debug UI. It is no module itself, since nothing could switch it on again.
pub struct DebugUiPlugin {
    /// The key that opens and closes it. The default is F12.
    pub key: KeyCode,
}

impl Default for DebugUiPlugin {
    fn default() -> Self {
        Self { key: KeyCode::F12 }
    }
}

impl Plugin for DebugUiPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(ScreenPlugin)
            .insert_resource(DebugUi { key: self.key, is_open: false })
            .add_systems(Update, toggle)
            .configure_sets(
                EguiPrimaryContextPass,
                DebugUiSystems.run_if(|ui: Res<DebugUi>| ui.is_open),
            )
            .add_systems(
                EguiPrimaryContextPass,
                modules_panel::draw_modules.in_set(DebugUiSystems),
            );
    }
}

/// The debug UI's settings, which can be changed while the game runs.
#[derive(Resource, Clone, Debug)]
pub struct DebugUi {
    /// The key that opens and closes it.
    pub key: KeyCode,
    /// Whether it is shown.
    pub is_open: bool,
}

/// Reads the keyboard itself, so that the key works whatever has captured the others.
fn toggle(
    mut keyboard: MessageReader<KeyboardInput>,
    mut ui: ResMut<DebugUi>,
    mut awake: MessageWriter<KeepAwake>,
) {
    for press in keyboard.read() {
        if press.key_code == ui.key && press.state.is_pressed() && !press.repeat {
            ui.is_open = !ui.is_open;
            awake.write(KeepAwake);
        }
    }
}
