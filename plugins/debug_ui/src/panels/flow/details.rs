//! What the graph says in words.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::component::ComponentId;
use troupe_flow::{FlowGraph, Node, Reason, ScheduleFlow};
use troupe_modules::{Finding, Severity};
use troupe_screen::egui;

use crate::widgets::*;

pub(super) fn node(ui: &mut egui::Ui, graph: &FlowGraph, flow: &ScheduleFlow, index: usize) {
    let node = &flow.nodes[index];
    ui.strong(node.describe().replace('`', ""));
    for edge in flow.edges.iter().filter(|edge| edge.from == index || edge.to == index).take(200) {
        let (word, other) =
            if edge.to == index { ("After", edge.from) } else { ("Before", edge.to) };
        let reason = match edge.reason {
            Reason::Explicit => "the game says so".to_owned(),
            Reason::Message(id) => format!("the message {}", graph.type_name(id)),
            Reason::State(id) => format!("the state {}", graph.type_name(id)),
        };
        ui.label(format!("{word} {}: {reason}.", flow.nodes[other].name));
    }
    node.host.inspect(|&host| {
        _ = ui.label(format!("It is run by {}, and has that one's place.", flow.nodes[host].name))
    });
    let names = |lists: [&Vec<ComponentId>; 2]| {
        lists.into_iter().flatten().map(|&id| graph.type_name(id)).collect::<Vec<_>>().join(", ")
    };
    for (verb, names) in [
        ("Writes", names([&node.writes, &node.writes_state])),
        ("Reads", names([&node.reads, &node.reads_state])),
    ] {
        if !names.is_empty() {
            hint(ui, format!("{verb} {names}."));
        }
    }
}

fn table(ui: &mut egui::Ui, rows: BTreeMap<String, BTreeSet<&str>>, none: &str) {
    egui::Grid::new(none).striped(true).max_col_width(ui.available_width() * 0.58).show(ui, |ui| {
        for (name, systems) in rows {
            ui.add(egui::Label::new(egui::RichText::new(name).strong()).wrap());
            let words = if systems.is_empty() {
                none.to_owned()
            } else {
                Vec::from_iter(systems).join(", ")
            };
            ui.add(egui::Label::new(words).wrap());
            ui.end_row();
        }
    });
}

pub(super) fn owners(ui: &mut egui::Ui, graph: &FlowGraph) {
    hint(ui, "Who writes each piece of game state in a step. All rules count as one writer.");
    let writers = |id| {
        graph
            .nodes()
            .map(|(_, node)| node)
            .filter(move |node: &&Node| node.phase.is_in_step() && node.writes_state.contains(id))
    };
    let rows = graph.states.iter().map(|(id, state)| {
        (state.name.clone(), writers(id).map(|node| node.name.as_str()).collect())
    });
    table(ui, rows.collect(), "only through Commands");
}

pub(super) fn effects(ui: &mut egui::Ui, graph: &FlowGraph) {
    let mut rows = BTreeMap::<_, BTreeSet<_>>::new();
    for (_, node) in graph.nodes() {
        node.effects.iter().for_each(|effect| {
            _ = rows
                .entry(format!("{}: who {}", effect.target, effect.verb))
                .or_default()
                .insert(node.name.as_str())
        });
    }
    table(ui, rows, "nobody");
}

pub(super) fn findings(ui: &mut egui::Ui, findings: &[Finding]) {
    if findings.is_empty() {
        ui.colored_label(GREEN, "The checks have found nothing.");
    }
    for finding in findings.iter().take(200) {
        ui.colored_label(
            if finding.severity == Severity::Error { RED } else { GOLD },
            &finding.problem,
        );
        hint(ui, &finding.cure);
    }
}
