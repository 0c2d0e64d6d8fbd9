//! Derives one schedule's order from its systems' signatures.

use std::collections::{BTreeMap, VecDeque};

use bevy::ecs::component::ComponentId;

use crate::{
    ChannelKind, Edge, FlowGraph, Node, Reason, ScheduleFlow, Writers, plans::Mode, reach::Reach,
};

impl ScheduleFlow {
    /// The system that has to move for a node to move.
    pub(crate) fn runner(&self, node: usize) -> usize {
        self.nodes[node].host.unwrap_or(node)
    }

    /// Fills in the edges and the order. `reach` starts as the explicit order of the systems,
    /// which come first in `nodes`, sorted by the rule for ties.
    pub(crate) fn derive(&mut self, mut reach: Reach, graph: &FlowGraph) {
        let mut messages = self.message_edges(graph);
        // In a loop, the edge that gives way is then the one that leads back towards the source.
        let depths = depths(self.nodes.len(), &messages);
        messages.sort_by_key(|edge| depths[edge.from]);
        let is_open = |a: usize, b: usize| {
            let (a, b) = (self.runner(a), self.runner(b));
            a != b && !reach.precedes(a, b) && !reach.precedes(b, a)
        };
        let unordered = messages.iter().filter(|edge| is_open(edge.from, edge.to));
        let unordered = unordered.copied().collect();
        let rivals = pairs(&self.nodes, |node| &node.writes_state, |node| &node.writes_state)
            .filter(|&(_, a, b)| a < b && is_open(a, b))
            .map(|(_, a, b)| (a, b))
            .collect();
        (self.unordered, self.rival_writers) = (unordered, rivals);

        for edge in messages {
            let (from, to) = (self.runner(edge.from), self.runner(edge.to));
            if reach.try_add(from, to, edge.reason) {
                self.edges.push(edge);
            } else {
                self.cycles.push([vec![edge], reach.path(to, from)].concat());
            }
        }
        if self.mode == Mode::Total {
            // Second, so that messages win where the two disagree.
            for edge in self.state_edges(graph) {
                if reach.try_add(self.runner(edge.from), self.runner(edge.to), edge.reason) {
                    self.edges.push(edge);
                }
            }
        }

        let mut guests = vec![Vec::new(); self.nodes.len()];
        (0..self.nodes.len()).for_each(|node| guests[self.runner(node)].push(node));
        let systems = reach.sorted().into_iter();
        self.order = systems.flat_map(|system| std::mem::take(&mut guests[system])).collect();
    }

    fn message_edges(&self, graph: &FlowGraph) -> Vec<Edge> {
        let wanted = |&(message, from, to): &(ComponentId, usize, usize)| {
            let (writer, reader) = (&self.nodes[from], &self.nodes[to]);
            let channel = graph.channel(message);
            // A later phase cannot be moved ahead; the checks report that on their own.
            if channel == Some(ChannelKind::NextStep) || writer.phase > reader.phase {
                return false;
            }
            match self.mode {
                // Rules of one referee run in turn, and are not ordered among themselves.
                Mode::Total => writer.host.is_none() || writer.host != reader.host,
                Mode::Channels => from != to && channel.is_some(),
                Mode::Derive | Mode::Report => {
                    from != to && !(writer.is_engine && reader.is_engine)
                }
            }
        };
        let edges = pairs(&self.nodes, |node| &node.writes, |node| &node.reads).filter(wanted);
        sorted_edges(edges, Reason::Message, graph)
    }

    fn state_edges(&self, graph: &FlowGraph) -> Vec<Edge> {
        let edges = pairs(&self.nodes, |node| &node.writes_state, |node| &node.reads_state).filter(
            |&(state, owner, reader)| {
                graph.states[&state].writers != Writers::Any
                    && self.nodes[owner].stage == self.nodes[reader].stage
            },
        );
        sorted_edges(edges, Reason::State, graph)
    }
}

/// How many messages lie between each node and the nearest one that reads none.
fn depths(count: usize, edges: &[Edge]) -> Vec<usize> {
    let (mut depths, mut next) = (vec![0; count], vec![Vec::new(); count]);
    for edge in edges {
        depths[edge.to] = usize::MAX;
        next[edge.from].push(edge.to);
    }
    let mut frontier: VecDeque<_> = (0..count).filter(|&node| depths[node] == 0).collect();
    while let Some(from) = frontier.pop_front() {
        for &to in &next[from] {
            if depths[to] == usize::MAX {
                depths[to] = depths[from] + 1;
                frontier.push_back(to);
            }
        }
    }
    depths
}

/// Each type with every two nodes of which the first has it in `left` and the second in `right`.
pub(crate) fn pairs(
    nodes: &[Node],
    left: fn(&Node) -> &Vec<ComponentId>,
    right: fn(&Node) -> &Vec<ComponentId>,
) -> impl Iterator<Item = (ComponentId, usize, usize)> {
    let mut on_right: BTreeMap<ComponentId, Vec<usize>> = BTreeMap::new();
    for (index, node) in nodes.iter().enumerate() {
        for &id in right(node) {
            on_right.entry(id).or_default().push(index);
        }
    }
    let mut pairs = Vec::new();
    for (first, node) in nodes.iter().enumerate() {
        for &id in left(node) {
            pairs
                .extend(on_right.get(&id).into_iter().flatten().map(|&second| (id, first, second)));
        }
    }
    pairs.into_iter()
}

/// Which of two opposed edges gives way must not depend on ids, which follow the order of plugins.
fn sorted_edges(
    edges: impl Iterator<Item = (ComponentId, usize, usize)>,
    reason: fn(ComponentId) -> Reason,
    graph: &FlowGraph,
) -> Vec<Edge> {
    let mut edges: Vec<_> = edges.collect();
    edges.sort_by(|a, b| {
        let by_name = || graph.type_name(a.0).cmp(graph.type_name(b.0));
        (a.1, a.2).cmp(&(b.1, b.2)).then_with(by_name)
    });
    let edge = |(id, from, to)| Edge { from, to, reason: reason(id) };
    edges.into_iter().map(edge).collect()
}
