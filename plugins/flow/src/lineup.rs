//! Makes Bevy run a schedule in exactly one order.

use bevy::{
    ecs::schedule::{FlattenedDependencies, NodeId, ScheduleGraph, ScheduleLabel, SystemKey},
    platform::collections::HashMap,
    prelude::*,
};

use crate::{ChannelKind, FlowGraph, ScheduleFlow, Step, channel::divert_next_step};

/// The systems in their order, with a sync point after each that has `Commands`, and with
/// next-step messages taken aside ahead of their readers.
pub(crate) fn line_up(
    flow: &ScheduleFlow,
    keys: &[SystemKey],
    graph: &FlowGraph,
    schedule: &mut ScheduleGraph,
) -> Vec<SystemKey> {
    let is_next_step = |&id: &_| graph.channel(id) == Some(ChannelKind::NextStep);
    let mut line = Vec::new();
    for group in flow.order.chunk_by(|&a, &b| flow.runner(a) == flow.runner(b)) {
        let reads = group.iter().any(|&node| flow.nodes[node].reads.iter().any(is_next_step));
        if reads && flow.label == Step.intern() {
            let divert = IntoSystem::into_system(divert_next_step);
            line.push(schedule.systems.insert(Box::new(divert), Vec::new()));
        }
        let key = keys[flow.runner(group[0])];
        line.push(key);
        if schedule.systems[key].has_deferred() {
            line.push(schedule.systems.insert(Box::new(ApplyDeferred), Vec::new()));
        }
    }
    schedule.ambiguous_with_all.extend(line.iter().copied().map(NodeId::System));
    line
}

/// Replaces the edges with some that make Bevy's sort give `line`, which one thread then follows.
///
/// A chain would do, but Bevy's build hashes every pair of systems that a path joins. Its sort is a
/// reversed depth-first search in the order of adding, so a few stars give the same order cheaply.
pub(crate) fn impose(line: &[SystemKey], edges: &mut FlattenedDependencies) {
    for (from, to) in edges.all_edges().collect::<Vec<_>>() {
        edges.remove_edge(from, to);
    }
    let places: HashMap<_, _> = line.iter().zip(0..).collect();
    let roots: Vec<usize> = edges.nodes().filter_map(|key| places.get(&key).copied()).collect();
    let mut end = line.len();
    // Only a system that we have inserted can be ahead of all that Bevy knows.
    for root in roots.into_iter().chain([0]) {
        if root < end {
            line[root + 1..end].iter().rev().for_each(|&later| edges.add_edge(line[root], later));
            end = root;
        }
    }
    if edges.toposort().ok() != Some(line) {
        line.windows(2).for_each(|pair| edges.add_edge(pair[0], pair[1]));
    }
}
