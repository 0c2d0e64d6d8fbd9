use bevy::{app::PluginGroupBuilder, prelude::*};

/// The referee, its history and the five game concerns, as far as their features are enabled.
///
/// Add it after `DefaultPlugins`. Any member can be replaced with `.set(..)`, or left out with
/// `.build().disable::<..>()`.
pub struct TroupePlugins;

impl PluginGroup for TroupePlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(crate::modules::ModulesPlugin);
        #[cfg(feature = "flow")]
        let group = group.add(crate::flow::FlowPlugin);
        #[cfg(feature = "referee")]
        let group = group.add(crate::referee::RefereePlugin);
        #[cfg(feature = "history")]
        let group = group.add(crate::history::HistoryPlugin);
        #[cfg(feature = "levels")]
        let group = group.add(crate::levels::LevelsPlugin);
        #[cfg(feature = "screen")]
        let group = group.add(crate::screen::ScreenPlugin);
        #[cfg(feature = "player")]
        let group = group.add(crate::player::PlayerPlugin);
        #[cfg(feature = "actors")]
        let group = group.add(crate::actors::ActorsPlugin);
        #[cfg(feature = "map_view")]
        let group = group.add(crate::map_view::MapViewPlugin);
        #[cfg(feature = "messages")]
        let group = group.add(crate::messages::MessagesPlugin::default());
        #[cfg(feature = "stats")]
        let group = group.add(crate::stats::StatsPlugin::default());
        group
    }
}
