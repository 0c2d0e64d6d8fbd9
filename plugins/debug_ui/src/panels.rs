//! The built-in panels.

#[cfg(feature = "flow")]
mod flow;
mod inspector;
#[cfg(feature = "flow")]
mod messages;
mod modules;
#[cfg(any(feature = "map_view", feature = "mix"))]
mod overlays;
#[cfg(feature = "referee")]
mod referee;
mod speed;
#[cfg(feature = "history")]
mod timeline;

use bevy::prelude::*;

pub(crate) fn add_those_that_apply(app: &mut App) {
    // The game's own panels go after these.
    let own = app.world_mut().remove_resource::<crate::panel::AllPanels>();
    modules::add(app);
    #[cfg(feature = "flow")]
    if app.world().contains_resource::<troupe_flow::FlowGraph>() {
        flow::add(app);
        messages::add(app);
    }
    inspector::add(app);
    #[cfg(any(feature = "map_view", feature = "mix"))]
    overlays::add(app);
    #[cfg(feature = "referee")]
    if app.world().contains_resource::<troupe_referee::Seats>() {
        referee::add(app);
        troupe_referee::add_listener(app, listen);
    }
    #[cfg(feature = "history")]
    if app.world().contains_resource::<troupe_history::History>() {
        timeline::add(app);
    }
    speed::add(app);
    app.world_mut()
        .resource_mut::<crate::panel::AllPanels>()
        .extend(own.iter().flat_map(|own| own.iter().cloned()));
}

#[cfg(feature = "referee")]
fn listen(world: &mut World, event: troupe_referee::GameEvent) {
    if world.resource::<crate::DebugUi>().is_open {
        messages::listen(world, event);
        referee::listen(world, event);
    }
}
