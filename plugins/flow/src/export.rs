//! Prints the graph for people and for drawing tools.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::{component::ComponentId, schedule::ScheduleLabel};

use crate::{ChannelKind, Effect, FlowGraph, Node, Phase, ScheduleFlow, Step, Writers};

/// The part of the graph worth drawing: a game's own systems, and the types between them.
struct Picture<'a> {
    groups: Vec<(String, Vec<(usize, &'a Node)>)>,
    /// Each type's name and whether it is a message, in the order of first use.
    types: Vec<(String, bool)>,
    arrows: Vec<(String, String, Arrow)>,
}

enum Arrow {
    Message,
    State,
    Effect(&'static str),
}

impl FlowGraph {
    /// The graph in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        let quote = |text: &str| {
            let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            format!("\"{}\"", text.replace(char::is_control, " "))
        };
        let picture = self.picture();
        let mut out = "digraph flow {\n  rankdir=LR;\n  node [shape=box];\n".to_owned();
        for (number, (title, nodes)) in picture.groups.iter().enumerate() {
            out += &format!("  subgraph cluster_{number} {{\n    label={};\n", quote(title));
            for (index, node) in nodes {
                out += &format!("    s{index} [label={}];\n", quote(&caption(node)));
            }
            out += "  }\n";
        }
        for (index, (name, is_message)) in picture.types.iter().enumerate() {
            let shape = if *is_message { "ellipse" } else { "cylinder" };
            out += &format!("  t{index} [label={}, shape={shape}];\n", quote(name));
        }
        for (from, to, arrow) in &picture.arrows {
            let style = match arrow {
                Arrow::Message => String::new(),
                Arrow::State => " [style=dashed]".to_owned(),
                Arrow::Effect(verb) => format!(" [style=bold, label={}]", quote(verb)),
            };
            out += &format!("  {from} -> {to}{style};\n");
        }
        out + "}\n"
    }

    /// The graph as a Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let quote = |text: &str| {
            let escape = |c: char| match c {
                c if c.is_alphanumeric() || " _()[]:.,".contains(c) => c.to_string(),
                c => format!("#{};", u32::from(c)),
            };
            format!("\"{}\"", text.chars().map(escape).collect::<String>())
        };
        let picture = self.picture();
        let mut out = "flowchart LR\n".to_owned();
        for (number, (title, nodes)) in picture.groups.iter().enumerate() {
            out += &format!("  subgraph g{number}[{}]\n", quote(title));
            for (index, node) in nodes {
                out += &format!("    s{index}[{}]\n", quote(&caption(node)));
            }
            out += "  end\n";
        }
        for (index, (name, is_message)) in picture.types.iter().enumerate() {
            let (open, close) = if *is_message { ("([", "])") } else { ("[(", ")]") };
            out += &format!("  t{index}{open}{}{close}\n", quote(name));
        }
        for (from, to, arrow) in &picture.arrows {
            let line = match arrow {
                Arrow::Message => "-->".to_owned(),
                Arrow::State => "-.->".to_owned(),
                Arrow::Effect(verb) => format!("==>|{}|", quote(verb)),
            };
            out += &format!("  {from} {line} {to}\n");
        }
        out
    }

    /// A plain-text account of the systems in their order, and of what each writes and reads.
    pub fn outline(&self) -> String {
        let names = |verb: &str, ids: &[&[ComponentId]]| {
            let shown = ids.concat().into_iter().filter(|&id| self.is_shown(id));
            let names: BTreeSet<_> = shown.map(|id| self.type_name(id)).collect();
            let names = Vec::from_iter(names).join(", ");
            (!names.is_empty()).then(|| format!("{verb} {names}"))
        };
        let mut out = String::new();
        for (title, nodes) in self.picture().groups {
            out += &format!("{title}\n");
            for (_, node) in nodes {
                let facts = [
                    names("reads", &[&node.reads]),
                    names("writes", &[&node.writes, &node.writes_state]),
                ];
                let effects = node.effects.chunk_by(|a, b| a.verb == b.verb).map(|effects| {
                    let targets: Vec<_> = effects.iter().map(|effect| &*effect.target).collect();
                    format!("{} {}", effects[0].verb, targets.join(", "))
                });
                let facts =
                    facts.into_iter().flatten().chain(effects).collect::<Vec<_>>().join("; ");
                let indent = if node.host.is_some() { "    " } else { "  " };
                let line = format!("{:<44} {facts}", format!("{indent}{}", caption(node)));
                out += &format!("{}\n", line.trim_end().replace(char::is_control, " "));
            }
        }
        out
    }

    /// With channels in the app, plain messages are the engine's business.
    fn is_shown(&self, id: ComponentId) -> bool {
        match self.states.get(&id) {
            Some(state) => state.writers != Writers::Any,
            None => {
                self.channel(id).is_some() || self.messages.values().all(|m| m.channel.is_none())
            }
        }
    }

    fn picture(&self) -> Picture<'_> {
        let mut picture = Picture { groups: Vec::new(), types: Vec::new(), arrows: Vec::new() };
        let is_drawn = |(flow, node): &(&ScheduleFlow, &Node)| {
            let mut messages = node.reads.iter().chain(&node.writes);
            let talks = !node.is_engine && messages.any(|&id| self.is_shown(id));
            talks || flow.label == Step.intern() || node.phase == Phase::Start
        };
        let (mut numbers, mut others) = (BTreeMap::new(), BTreeMap::new());
        for (index, (flow, node)) in self.nodes().filter(is_drawn).enumerate() {
            let title = match node.phase {
                Phase::Start => "Start".to_owned(),
                phase if phase.is_in_step() => format!("Step: {phase}"),
                phase => format!("{phase}: {:?}", flow.label),
            };
            match picture.groups.last_mut() {
                Some((last, nodes)) if *last == title => nodes.push((index, node)),
                _ => picture.groups.push((title, vec![(index, node)])),
            }
            let system = format!("s{index}");
            for (ids, is_write) in
                [(&node.reads, false), (&node.writes, true), (&node.writes_state, true)]
            {
                let mut ids: Vec<_> = ids.iter().copied().filter(|&id| self.is_shown(id)).collect();
                ids.sort_by_key(|&id| self.type_name(id));
                for id in ids {
                    let is_message = self.messages.contains_key(&id);
                    let number = *numbers.entry(id).or_insert_with(|| {
                        let is_late = self.channel(id) == Some(ChannelKind::NextStep);
                        let note = if is_late { " (next step)" } else { "" };
                        picture.types.push((format!("{}{note}", self.type_name(id)), is_message));
                        picture.types.len() - 1
                    });
                    let (system, kind) = (system.clone(), format!("t{number}"));
                    let (from, to) = if is_write { (system, kind) } else { (kind, system) };
                    picture.arrows.push((
                        from,
                        to,
                        if is_message { Arrow::Message } else { Arrow::State },
                    ));
                }
            }
            for Effect { verb, target } in &node.effects {
                // A kind of object is state too, and is drawn once.
                let state = self.states.iter().find(|(_, state)| state.name == *target);
                let mut add = || {
                    picture.types.push((target.clone(), false));
                    picture.types.len() - 1
                };
                let number = match state {
                    Some((&id, _)) => *numbers.entry(id).or_insert_with(add),
                    None => *others.entry(target).or_insert_with(&mut add),
                };
                picture.arrows.push((system.clone(), format!("t{number}"), Arrow::Effect(verb)));
            }
        }
        picture
    }
}

fn caption(node: &Node) -> String {
    match &node.module {
        Some(module) => format!("{} [{module}]", node.name),
        None => node.name.clone(),
    }
}
