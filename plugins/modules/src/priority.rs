//! Orders modules by their priority: the higher takes input first, and draws last.

use bevy::{
    ecs::schedule::{
        FlattenedDependencies, InternedScheduleLabel, NodeId, ScheduleBuildError,
        ScheduleBuildPass, ScheduleGraph, SystemKey, SystemSetKey,
        graph::{DiGraph, Direction},
    },
    platform::{collections::HashSet, hash::FixedHasher},
    prelude::*,
};
use indexmap::IndexSet;

use crate::{Gating, Modules, gate::gating_of};

/// Configuring a set is the way to have Bevy build a schedule again.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Reorder;

pub(crate) fn install(world: &mut World) {
    let mut modules = world.resource_mut::<Modules>();
    modules.priorities_changed = modules.entries.iter().any(|entry| entry.tuning.priority != 0);
    refresh(world);
}

/// Has the schedules built again after a change of priority. A switch alone never does that.
pub(crate) fn refresh(world: &mut World) {
    if !std::mem::take(&mut world.resource_mut::<Modules>().priorities_changed) {
        return;
    }
    let labels: HashSet<_> =
        world.resource::<Modules>().owners.keys().map(|&(label, _)| label).collect();
    for label in labels {
        let sign = match gating_of(world, label) {
            Gating::Input => -1,
            Gating::Drawing => 1,
            _ => continue,
        };
        if let Some(schedule) = world.resource_mut::<Schedules>().get_mut(label) {
            schedule.add_build_pass(PriorityPass { label, sign }).configure_sets(Reorder);
        }
    }
}

#[derive(Debug)]
struct PriorityPass {
    label: InternedScheduleLabel,
    /// 1 if a higher priority runs later.
    sign: i64,
}

impl ScheduleBuildPass for PriorityPass {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        _: &mut ScheduleGraph,
        mut edges: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let modules = world.resource::<Modules>();
        let rank = |key| {
            let index = modules.find(modules.owner(self.label, key)?.name())?;
            Some((self.sign * i64::from(modules.entries[index].tuning.priority), key))
        };
        let mut ranked: Vec<_> = edges.nodes().filter_map(rank).collect();
        ranked.sort();
        let highest = ranked.last().map(|&(rank, _)| rank);
        for &(rank, key) in ranked.iter().filter(|&&(rank, _)| Some(rank) < highest) {
            // Any other order wins, so a system that already runs ahead of this one stays there.
            let (mut ahead, mut open) = (HashSet::new(), vec![key]);
            while let Some(next) = open.pop() {
                open.extend(
                    edges
                        .neighbors_directed(next, Direction::Incoming)
                        .filter(|&earlier| ahead.insert(earlier)),
                );
            }
            for &(_, later) in
                ranked.iter().filter(|(other, later)| *other > rank && !ahead.contains(later))
            {
                edges.add_edge(key, later);
            }
        }
        Ok(())
    }
}
