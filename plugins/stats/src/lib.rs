//! Bars and values that a game declares, in two displays.
//!
//! The game fills the [`StatSheet`] from its state with a system given to
//! [`StatsAppExt::add_stats`].

#[cfg(feature = "draw")]
mod panels;
mod sheet;

use bevy::{ecs::system::ScheduleSystem, prelude::*};
use troupe_flow::FrameSystems;
use troupe_modules::{Module, ModuleAppExt};
use troupe_screen::{ScreenAppExt, Slot};

pub use sheet::{Stat, StatSheet};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{StatSheet, StatsAppExt, StatsPlugin, StatsSystems};
}

/// The game's systems that fill the sheet, in [`FrameSystems::Output`]. Go after it to draw the
/// sheet yourself.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatsSystems;

/// Adds the module `stats`, a side panel, and its alternative `stats_compact`, a single row.
pub struct StatsPlugin {
    /// Where the full panel is shown.
    pub slot: Slot,
    /// Where the row is shown.
    pub compact_slot: Slot,
}

impl StatsPlugin {
    /// The name of the full panel's module and slot.
    pub const NAME: &str = "stats";
    /// The name of the row's module and slot.
    pub const COMPACT: &str = "stats_compact";
}

impl Default for StatsPlugin {
    fn default() -> Self {
        Self { slot: Slot::right(240.0), compact_slot: Slot::top(38.0) }
    }
}

impl Plugin for StatsPlugin {
    fn build(&self, app: &mut App) {
        let Self { slot, compact_slot } = *self;
        let full = Module::new(Self::NAME).about("Shows bars and values");
        let compact =
            Module::new(Self::COMPACT).about("Shows them in one row").alternative_to(Self::NAME);
        app.add_shared(sheet_plugin)
            .add_module(full, move |app: &mut App| {
                app.add_slot(Self::NAME, slot);
                #[cfg(feature = "draw")]
                app.add_systems(troupe_screen::EguiPrimaryContextPass, panels::draw_full);
            })
            .add_module(compact, move |app: &mut App| {
                app.add_slot(Self::COMPACT, compact_slot);
                #[cfg(feature = "draw")]
                app.add_systems(troupe_screen::EguiPrimaryContextPass, panels::draw_compact);
            });
    }
}

fn sheet_plugin(app: &mut App) {
    app.init_resource::<StatSheet>()
        .configure_sets(Update, StatsSystems.in_set(FrameSystems::Output))
        .add_systems(Update, sheet::clear_sheet.before(StatsSystems));
}

/// Lets a game declare its stats.
pub trait StatsAppExt {
    /// Adds systems that write to `ResMut<StatSheet>`, which is empty at the start of each frame.
    /// They work with or without [`StatsPlugin`]. Chain several to fix their order on the sheet.
    fn add_stats<M>(&mut self, systems: impl IntoScheduleConfigs<ScheduleSystem, M>) -> &mut Self;
}

impl StatsAppExt for App {
    fn add_stats<M>(&mut self, systems: impl IntoScheduleConfigs<ScheduleSystem, M>) -> &mut Self {
        self.add_shared(sheet_plugin).add_systems(Update, systems.in_set(StatsSystems))
    }
}
