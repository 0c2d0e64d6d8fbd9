use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use bevy::ecs::schedule::FixedBitSet;

use crate::{Edge, Reason};

/// A graph that stays acyclic as edges are added, and knows at once what runs before what.
pub(crate) struct Reach {
    /// For each node, the nodes that run after it, and why.
    next: Vec<Vec<(usize, Reason)>>,
    later: Vec<FixedBitSet>,
}

impl Reach {
    /// `explicit` lists each node's successors, and has no cycle.
    pub(crate) fn new(explicit: Vec<Vec<usize>>) -> Self {
        let count = explicit.len();
        let with_reason = |next: Vec<usize>| next.into_iter().map(|to| (to, Reason::Explicit));
        let mut reach = Self {
            next: explicit.into_iter().map(|next| with_reason(next).collect()).collect(),
            later: vec![FixedBitSet::with_capacity(count); count],
        };
        for from in reach.sorted().into_iter().rev() {
            let mut later = std::mem::take(&mut reach.later[from]);
            for &(to, _) in &reach.next[from] {
                if !later.put(to) {
                    later.union_with(&reach.later[to]);
                }
            }
            reach.later[from] = later;
        }
        reach
    }

    pub(crate) fn precedes(&self, from: usize, to: usize) -> bool {
        self.later[from].contains(to)
    }

    /// Adds the edge, unless it would close a cycle.
    pub(crate) fn try_add(&mut self, from: usize, to: usize, reason: Reason) -> bool {
        if from == to || self.precedes(to, from) {
            return false;
        }
        self.next[from].push((to, reason));
        if !self.precedes(from, to) {
            let mut gained = self.later[to].clone();
            gained.insert(to);
            for (node, later) in self.later.iter_mut().enumerate() {
                if (node == from || later.contains(from)) && !later.contains(to) {
                    later.union_with(&gained);
                }
            }
        }
        true
    }

    /// A shortest path between two nodes, of which the first precedes the second.
    pub(crate) fn path(&self, start: usize, end: usize) -> Vec<Edge> {
        let mut arrival: Vec<Option<Edge>> = vec![None; self.next.len()];
        let mut frontier = VecDeque::from([start]);
        while let Some(from) = frontier.pop_front() {
            for &(to, reason) in &self.next[from] {
                if arrival[to].is_none() && (to == end || self.precedes(to, end)) {
                    arrival[to] = Some(Edge { from, to, reason });
                    frontier.push_back(to);
                }
            }
        }
        let mut path: Vec<_> =
            std::iter::successors(arrival[end], |edge| arrival[edge.from]).collect();
        path.reverse();
        path
    }

    /// Every node, in an order that keeps all edges. Ties go to the lower index.
    pub(crate) fn sorted(&self) -> Vec<usize> {
        let mut blockers = vec![0_usize; self.next.len()];
        self.next.iter().flatten().for_each(|&(to, _)| blockers[to] += 1);
        let free = (0..blockers.len()).filter(|&node| blockers[node] == 0);
        let mut ready: BinaryHeap<_> = free.map(Reverse).collect();
        let mut order = Vec::with_capacity(blockers.len());
        while let Some(Reverse(node)) = ready.pop() {
            order.push(node);
            for &(to, _) in &self.next[node] {
                blockers[to] -= 1;
                if blockers[to] == 0 {
                    ready.push(Reverse(to));
                }
            }
        }
        order
    }
}
