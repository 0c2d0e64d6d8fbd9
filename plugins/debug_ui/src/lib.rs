//! Dockable egui panels that explain a running game.

mod dock;
mod layout;
mod panel;
mod panels;
mod place;
#[cfg(feature = "flow")]
mod rows;
mod widgets;

use std::path::PathBuf;

use bevy::{input::keyboard::KeyboardInput, prelude::*};
use troupe_modules::KeepAwake;
use troupe_screen::{EguiPrimaryContextPass, ScreenPlugin, egui};

pub use panel::{DebugUiAppExt, debug_panel_is_open};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{DebugUi, DebugUiAppExt, DebugUiPlugin};
}

/// Draws the debug UI, in `EguiPrimaryContextPass`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugUiSystems;

/// Adds the debug UI, with a panel for each part of Troupe that the app has. Each panel is a
/// module. The dock is none, since nothing could switch it on again.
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
        let program =
            std::env::current_exe().ok().and_then(|path| Some(path.file_stem()?.to_owned()));
        let folder =
            dirs::data_dir().zip(program).map(|(data, name)| data.join("troupe").join(name));
        app.add_plugins(ScreenPlugin)
            .insert_resource(DebugUi {
                key: self.key,
                is_open: false,
                selected: None,
                folder,
                wanted: None,
            })
            .add_systems(
                Update,
                (toggle, dock::reserve_room.run_if(resource_changed::<DebugUi>)).chain(),
            )
            .configure_sets(
                EguiPrimaryContextPass,
                DebugUiSystems.run_if(|ui: Res<DebugUi>| ui.is_open),
            )
            .add_systems(EguiPrimaryContextPass, dock::draw.in_set(DebugUiSystems));
    }

    /// Only now is it known which plugins the app has.
    fn finish(&self, app: &mut App) {
        panels::add_those_that_apply(app);
    }
}

/// The debug UI's settings, which can be changed while the game runs.
#[derive(Resource, Clone, Debug)]
pub struct DebugUi {
    /// The key that opens and closes it.
    pub key: KeyCode,
    /// Whether it is shown.
    pub is_open: bool,
    /// The entity that the panels are about.
    pub selected: Option<Entity>,
    /// Where the layout and saved chains are kept. It is `troupe/PROGRAM` in the platform's data folder.
    pub folder: Option<PathBuf>,
    wanted: Option<String>,
}

impl DebugUi {
    /// Opens it, and brings the panel with this title to the front.
    pub fn open(&mut self, title: &str) {
        (self.is_open, self.wanted) = (true, Some(title.to_owned()));
    }

    /// Draws the dock into a `Ui` of your own, as a test with no window does.
    pub fn show(world: &mut World, ui: &mut egui::Ui) {
        dock::show(world, ui);
    }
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
