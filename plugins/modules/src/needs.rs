//! Works out which states follow from the requests, given needs and alternatives.

use bevy::prelude::*;

use crate::{
    ModuleState::{self, Off, On},
    Modules,
    registry::Request,
};

impl Modules {
    /// Everything that a module needs, however indirectly, with the module by which each was reached.
    pub(crate) fn closure(&self, index: usize) -> Vec<(usize, usize)> {
        let (mut reached, mut open) = (Vec::new(), vec![index]);
        while let Some(by) = open.pop() {
            for need in self.entries[by].handle.needs().filter_map(|name| self.find(name)) {
                if reached.iter().all(|&(known, _)| known != need) {
                    reached.push((need, by));
                    open.push(need);
                }
            }
        }
        reached
    }

    pub(crate) fn all_needs(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        self.closure(index).into_iter().map(|(need, _)| need)
    }

    pub(crate) fn are_rivals(&self, a: usize, b: usize) -> bool {
        a != b && self.entries[a].handle.family() == self.entries[b].handle.family()
    }

    pub(crate) fn want(&mut self, index: usize, state: ModuleState) {
        let missing = self
            .all_needs(index)
            .filter(|&need| state.is_showing() && !self.entries[need].wanted.is_showing());
        for (index, state) in
            missing.map(|need| (need, On)).chain([(index, state)]).collect::<Vec<_>>()
        {
            for rival in 0..self.entries.len() {
                if state.is_showing()
                    && self.entries[rival].wanted.is_showing()
                    && self.are_rivals(index, rival)
                {
                    self.entries[rival].wanted = Off;
                }
            }
            self.entries[index].wanted = state;
        }
    }

    pub(crate) fn grant(&mut self, request: Request) {
        match request {
            Request::Switch(index, state) => self.want(index, state),
            // A module that is off has nothing to end, and must not start its fallback again.
            Request::End(index, Off) if !self.entries[index].wanted.is_showing() => {}
            Request::End(index, state) => {
                self.want(index, state);
                let fallback =
                    self.entries[index].tuning.fallback.as_ref().and_then(|name| self.find(name));
                // A fallback that has failed would only fail again, and two could take turns for ever.
                let would_retry = |fallback| {
                    self.all_needs(fallback)
                        .chain([fallback])
                        .any(|other| self.entries[other].wanted == ModuleState::Failed)
                };
                if let Some(fallback) = fallback.filter(|&fallback| !would_retry(fallback)) {
                    self.want(fallback, On);
                }
            }
            Request::Chain(chain) => {
                let mut links: Vec<_> = chain
                    .modules
                    .iter()
                    .filter_map(|link| Some((self.find(&link.name)?, link)))
                    .collect();
                // Off first, so that a need which the chain has off still comes with what needs it.
                links.sort_by_key(|(_, link)| link.state.is_showing());
                for (index, link) in links {
                    let entry = &mut self.entries[index];
                    let tuning = link.tune(&entry.handle.module().tuning);
                    self.priorities_changed |= entry.tuning.priority != tuning.priority;
                    (entry.tuning, entry.time_on) = (tuning, default());
                    self.want(index, link.state);
                }
            }
        }
    }

    /// Each module with the state that it is to have: first those that go, dependants ahead of
    /// their needs, and then the others, needs ahead of their dependants.
    pub(crate) fn resolved(&self) -> Vec<(usize, ModuleState)> {
        let resolve = |index: usize| {
            let (wanted, needs) = (self.entries[index].wanted, self.closure(index));
            let is_lacking = wanted.is_showing()
                && needs.iter().any(|&(need, _)| !self.entries[need].wanted.is_showing());
            let (state, depth) = (if is_lacking { Off } else { wanted }, needs.len() as isize + 1);
            (if state.is_showing() { depth } else { -depth }, index, state)
        };
        let mut states: Vec<_> = (0..self.entries.len()).map(resolve).collect();
        states.sort_by_key(|&(rank, ..)| rank);
        states.into_iter().map(|(_, index, state)| (index, state)).collect()
    }
}
