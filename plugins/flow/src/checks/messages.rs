use std::collections::BTreeMap;

use bevy::{ecs::component::ComponentId, prelude::*};
use troupe_modules::Findings;

use crate::{ChannelKind, Edge, FlowGraph, Node, Reason, ScheduleFlow, plans::Mode};

type Placed<'a> = (&'a ScheduleFlow, &'a Node);

/// Each message type with its writers and its readers.
fn traffic(graph: &FlowGraph) -> BTreeMap<ComponentId, (Vec<Placed<'_>>, Vec<Placed<'_>>)> {
    let mut traffic: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for placed @ (_, node) in graph.nodes() {
        node.writes.iter().for_each(|&id| traffic.entry(id).or_default().0.push(placed));
        node.reads.iter().for_each(|&id| traffic.entry(id).or_default().1.push(placed));
    }
    traffic
}

pub(super) fn deliveries(graph: &FlowGraph) -> Vec<(ComponentId, Placed<'_>, Placed<'_>)> {
    let mut deliveries = Vec::new();
    for (id, (writers, readers)) in traffic(graph) {
        for &writer in &writers {
            deliveries.extend(readers.iter().map(|&reader| (id, writer, reader)));
        }
    }
    deliveries
}

pub(super) fn runs_later((writer_flow, writer): Placed, (reader_flow, reader): Placed) -> bool {
    match (writer_flow.place, reader_flow.place) {
        (Some(written), Some(read)) => (written, writer.phase) > (read, reader.phase),
        _ => false,
    }
}

fn spot((flow, node): Placed) -> String {
    if node.phase.is_in_step() {
        format!("in {}", node.phase)
    } else {
        format!("in `{:?}` ({})", flow.label, node.phase)
    }
}

pub(super) fn cycles(graph: &FlowGraph, findings: &Findings) {
    for flow in &graph.schedules {
        for cycle in &flow.cycles {
            let closing = &cycle[0];
            let is_strict = flow.mode == Mode::Total || graph.carries_channel(closing);
            let is_stated = cycle.iter().any(|edge| edge.reason == Reason::Explicit);
            let path: String = cycle.iter().map(|edge| describe_edge(graph, flow, edge)).collect();
            let label = flow.label;
            let message = match closing.reason {
                Reason::Message(id) => graph.type_name(id),
                _ => "",
            };
            let problem = if is_stated {
                format!("in `{label:?}`, the explicit order puts a reader before its writer:{path}")
            } else {
                format!("in `{label:?}`, messages form a cycle:{path}")
            };
            let cure = match (is_strict, is_stated) {
                (true, true) => {
                    "Remove that `before`, `after` or `chain`, or move the reading into a system \
                     of its own."
                        .to_owned()
                }
                (true, false) => "Split one of these systems in two. If the loop is intended, add \
                                  one of its messages with `add_next_step_channel`."
                    .to_owned(),
                (false, _) if flow.mode == Mode::Report => continue,
                (false, _) => format!(
                    "Nothing is lost, but `{}` gets `{message}` a frame late. {}",
                    flow.nodes[closing.to].name,
                    if is_stated {
                        "To have it on time, remove that `before`, `after` or `chain`."
                    } else {
                        "To choose which reader is late, order it before its writer."
                    }
                ),
            };
            if is_strict {
                findings.error(problem, cure);
            } else {
                findings.warning(problem, cure);
            }
        }
    }
}

fn describe_edge(graph: &FlowGraph, flow: &ScheduleFlow, edge: &Edge) -> String {
    let (from, to) = (flow.nodes[edge.from].describe(), flow.nodes[edge.to].describe());
    match edge.reason {
        Reason::Explicit => format!("\n    {from} is ordered before {to}"),
        Reason::Message(id) | Reason::State(id) => {
            format!("\n    {from} writes `{}`, read by {to}", graph.type_name(id))
        }
    }
}

/// Channel messages that are dropped before a reader gets to run.
pub(super) fn missed_channels(graph: &FlowGraph, findings: &Findings) {
    for (id, writer, reader) in deliveries(graph) {
        let channel = graph.channel(id);
        let (writes_in_step, reads_in_step) =
            (writer.1.phase.is_in_step(), reader.1.phase.is_in_step());
        let cure = if channel.is_none() && !(writes_in_step && reads_in_step) {
            continue;
        } else if reads_in_step && !writes_in_step {
            "A step sees only its own messages. From Input or Output, submit an action through \
             `Seats`; from `Start`, use `Later`."
        } else if !runs_later(writer, reader)
            || (reads_in_step && channel == Some(ChannelKind::NextStep))
        {
            continue;
        } else if reads_in_step {
            "Move the reader to the writer's phase or a later one, or add the message with \
             `add_next_step_channel`."
        } else {
            "A channel is emptied at the end of each frame. Move the reader to a later schedule."
        };
        findings.error(
            format!(
                "{} writes `{}` {}, but {} reads it {} and would never see it",
                writer.1.describe(),
                graph.type_name(id),
                spot(writer),
                reader.1.describe(),
                spot(reader),
            ),
            cure,
        );
    }
}

/// Messages that a step uses although they are no channel for it.
pub(super) fn unmanaged(graph: &FlowGraph, world: &World, findings: &Findings) {
    for (_, node) in graph.nodes().filter(|(_, node)| node.phase.is_in_step()) {
        for &id in node.reads.iter().chain(&node.writes) {
            let name = graph.type_name(id);
            if !world.contains_resource_by_id(id) {
                findings.error(
                    format!("{} uses the message `{name}`, which was never added", node.describe()),
                    format!("Call `app.add_channel::<{name}>()`."),
                );
            } else if graph.channel(id) == Some(ChannelKind::Report) && node.reads.contains(&id) {
                findings.error(
                    format!(
                        "{} reads `{name}` in a step, but that is a report, which is only for Output",
                        node.describe()
                    ),
                    format!("Call `app.add_announcement::<{name}>()`."),
                );
            } else if graph.channel(id).is_none() && node.reads.contains(&id) {
                findings.error(
                    format!(
                        "{} reads `{name}` in a step, but that is a plain Bevy message, so what it \
                         sees depends on the frame rate",
                        node.describe()
                    ),
                    format!(
                        "If steps write it, call `app.add_channel::<{name}>()`. If it comes from \
                         outside, read it in `PreUpdate` and submit an action through `Seats`."
                    ),
                );
            }
        }
    }
}

pub(super) fn idle_channels(graph: &FlowGraph, findings: &Findings) {
    let traffic = traffic(graph);
    for (id, message) in &graph.messages {
        if matches!(message.channel, None | Some(ChannelKind::Announcement | ChannelKind::Report)) {
            continue;
        }
        let name = &message.name;
        let (writers, readers) = traffic.get(id).cloned().unwrap_or_default();
        let (problem, cure) = match (writers.first(), readers.first()) {
            (Some(_), Some(_)) => continue,
            (Some((_, writer)), None) => (
                format!("{} writes the channel `{name}`, but nobody reads it", writer.describe()),
                format!("Add a system with a `MessageReader<{name}>`, or stop writing it."),
            ),
            (None, Some((_, reader))) => (
                format!("{} reads the channel `{name}`, but nobody writes it", reader.describe()),
                format!("Add a system or a rule with a `MessageWriter<{name}>`."),
            ),
            (None, None) => (
                format!("nobody writes or reads the channel `{name}`"),
                "Remove it, or add the plugin that uses it.".to_owned(),
            ),
        };
        findings.warning(problem, cure);
    }
}
