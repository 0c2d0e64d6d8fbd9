//! Panel slots, the room that they leave, and input capture, for Bevy.
//!
//! Any UI can reserve a [`Slot`] on the [`Screen`] and take input through [`Capture`]; the game
//! then reads [`Keys`] and [`ScreenClick`]s, which hold only what no UI took. With the `draw` feature
//! egui does both by itself.

#[cfg(feature = "draw")]
mod draw;
#[cfg(feature = "draw")]
mod fault_box;
mod icon;
mod input;
mod layout;
#[cfg(feature = "draw")]
pub mod palette;
#[cfg(feature = "draw")]
mod panels;

use bevy::{
    input::{
        InputSystems,
        keyboard::{KeyboardFocusLost, KeyboardInput},
        mouse::MouseButtonInput,
    },
    prelude::*,
};
use troupe_modules::ModuleAppExt;

#[cfg(feature = "draw")]
pub use bevy_egui::{self, EguiPrimaryContextPass, egui};
pub use icon::Icon;
#[cfg(feature = "draw")]
pub use icon::Icons;
pub use input::{Capture, KeyPress, Keys, ScreenClick};
pub use layout::{Screen, Side, Slot, Stage};
#[cfg(feature = "draw")]
pub use panels::{Panels, egui_color};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Capture, Icon, Keys, Screen, ScreenAppExt, ScreenClick, ScreenPlugin, ScreenSystems, Slot,
        Stage,
    };
    #[cfg(feature = "draw")]
    pub use crate::{EguiPrimaryContextPass, Panels, egui, egui_color};
}

/// Lays out the [`Screen`] and fills [`Keys`], in [`PreUpdate`]. Go after it to read either there.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScreenSystems;

/// Shares the window between the game and its panels. It is no module: the others rely on it.
///
/// Add it after `DefaultPlugins`, and after your own `EguiPlugin` if you have one.
#[derive(Default)]
pub struct ScreenPlugin;

troupe_modules::shared_plugin!(ScreenPlugin, ScreenCore);

struct ScreenCore;

impl Plugin for ScreenCore {
    fn build(&self, app: &mut App) {
        app.init_resource::<Screen>()
            .init_resource::<Capture>()
            .init_resource::<Keys>()
            .add_message::<ScreenClick>()
            .add_message::<KeyboardInput>()
            .add_message::<KeyboardFocusLost>()
            .add_message::<MouseButtonInput>()
            .configure_sets(PreUpdate, ScreenSystems.after(InputSystems))
            .add_systems(
                PreUpdate,
                (layout::lay_out, input::sort_input).chain().in_set(ScreenSystems),
            );
        #[cfg(feature = "draw")]
        app.init_resource::<Icons>().add_plugins(draw::DrawPlugin);
    }
}

/// Reserves room on the screen while the app is being built.
pub trait ScreenAppExt {
    /// Reserves a slot. Inside a module, the slot gives its room back while that module is off.
    fn add_slot(&mut self, name: &'static str, slot: Slot) -> &mut Self;
}

impl ScreenAppExt for App {
    fn add_slot(&mut self, name: &'static str, slot: Slot) -> &mut Self {
        let module = self.current_module();
        self.add_shared(ScreenCore)
            .world_mut()
            .resource_mut::<Screen>()
            .reserve_for(name, slot, module);
        self
    }
}
