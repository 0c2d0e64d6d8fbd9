//! Finds the mistakes that signatures can show.

mod late;
mod messages;
mod state;

use bevy::prelude::*;
use troupe_modules::Findings;

use crate::FlowGraph;

pub(crate) fn check_flow(world: &World, graph: Res<FlowGraph>, findings: Res<Findings>) {
    messages::cycles(&graph, &findings);
    messages::missed_channels(&graph, &findings);
    messages::unmanaged(&graph, world, &findings);
    state::rival_writers(&graph, &findings);
    state::outside_writers(&graph, &findings);
    messages::idle_channels(&graph, &findings);
    late::late_readers(&graph, &findings);
}
