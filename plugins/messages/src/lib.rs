//! A coloured, bounded message log that folds repeats.
//!
//! The game turns its own messages into lines with a system given to
//! [`MessagesAppExt::add_log_lines`]. The log is no game state.

mod log;
#[cfg(feature = "draw")]
mod panel;
#[cfg(feature = "referee")]
mod verdicts;

use bevy::{ecs::system::ScheduleSystem, prelude::*};
use troupe_flow::FrameSystems;
use troupe_modules::{Module, ModuleAppExt};
use troupe_screen::{ScreenAppExt, Slot};

pub use log::{Line, MessageLog};
#[cfg(feature = "referee")]
pub use verdicts::log_verdicts;

/// What most users of this crate need.
pub mod prelude {
    #[cfg(feature = "referee")]
    pub use crate::log_verdicts;
    pub use crate::{MessageLog, MessagesAppExt, MessagesPlugin, MessagesSystems, ShowLog};
}

/// The game's systems that write the log, in [`FrameSystems::Output`]. Go after it to draw the log
/// yourself.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MessagesSystems;

/// Opens the whole log, with its filters, or closes it again.
#[derive(Message, Clone, Copy, Debug)]
pub struct ShowLog;

/// Adds the module `messages`, which shows the log. While it is off the log goes on filling.
pub struct MessagesPlugin {
    /// Where the log is shown.
    pub slot: Slot,
}

impl MessagesPlugin {
    /// The name of the module, and of its slot.
    pub const NAME: &str = "messages";
}

impl Default for MessagesPlugin {
    fn default() -> Self {
        Self { slot: Slot::bottom(132.0) }
    }
}

impl Plugin for MessagesPlugin {
    fn build(&self, app: &mut App) {
        let slot = self.slot;
        let module = Module::new(Self::NAME).about("Shows the message log");
        app.add_shared(log_plugin).add_module(module, move |app: &mut App| {
            app.add_slot(Self::NAME, slot);
            #[cfg(feature = "draw")]
            app.init_resource::<panel::ScrollBack>().add_systems(
                troupe_screen::EguiPrimaryContextPass,
                (panel::draw_log, panel::draw_scroll_back).chain(),
            );
        });
    }
}

fn log_plugin(app: &mut App) {
    app.init_resource::<MessageLog>()
        .add_message::<ShowLog>()
        .configure_sets(Update, MessagesSystems.in_set(FrameSystems::Output));
}

/// Lets a game write to the log.
pub trait MessagesAppExt {
    /// Adds systems that read the game's messages and write to `ResMut<MessageLog>`. They work
    /// with or without [`MessagesPlugin`].
    fn add_log_lines<M>(
        &mut self,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

impl MessagesAppExt for App {
    fn add_log_lines<M>(
        &mut self,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        self.add_shared(log_plugin).add_systems(Update, systems.in_set(MessagesSystems))
    }
}
