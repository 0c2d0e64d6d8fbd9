//! Finds out which systems an unmodified plugin adds, by looking at the schedules on each side of it.

use std::any::TypeId;

use bevy::{
    ecs::schedule::{ConditionWithAccess, InternedScheduleLabel, NodeId, ScheduleGraph},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{ModuleHandle, Modules, gate::Gate};

#[derive(Resource, Default)]
pub(crate) struct Capture {
    /// The plugins being built, innermost last. `None` is a shared one, which no module owns.
    stack: Vec<Option<ModuleHandle>>,
    seen: HashMap<InternedScheduleLabel, HashSet<NodeId>>,
    pub(crate) shared: HashSet<TypeId>,
}

impl Capture {
    pub(crate) fn current(&self) -> Option<ModuleHandle> {
        self.stack.last().cloned().flatten()
    }
}

/// Stands on each side of a plugin. Bevy calls `finish` and `cleanup` in the order of adding, so
/// the same pair also encloses the systems that are added there.
pub(crate) enum Boundary {
    Enter(Option<ModuleHandle>),
    Leave,
}

impl Boundary {
    fn cross(&self, app: &mut App) {
        app.world_mut().resource_scope(|world, mut capture: Mut<Capture>| {
            claim_new_systems(world, &mut capture);
            match self {
                Self::Enter(module) => capture.stack.push(module.clone()),
                Self::Leave => drop(capture.stack.pop()),
            }
        });
    }
}

impl Plugin for Boundary {
    fn build(&self, app: &mut App) {
        self.cross(app);
    }

    fn finish(&self, app: &mut App) {
        self.cross(app);
    }

    fn cleanup(&self, app: &mut App) {
        self.cross(app);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn claim_new_systems(world: &mut World, capture: &mut Capture) {
    let owner = capture.current();
    let mut claimed = Vec::new();
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        let label = schedule.label();
        let graph = schedule.graph_mut();
        let seen = capture.seen.entry(label).or_default();
        if seen.len() == graph.hierarchy().node_count() {
            continue;
        }
        let new: Vec<_> = graph.hierarchy().nodes().filter(|&node| seen.insert(node)).collect();
        let Some(owner) = &owner else { continue };
        for node in new {
            gate(graph, node, label, owner);
            claimed.extend(node.as_system().map(|key| ((label, key), owner.clone())));
        }
    }
    world.resource_mut::<Modules>().owners.extend(claimed);
}

fn gate(
    graph: &mut ScheduleGraph,
    node: NodeId,
    label: InternedScheduleLabel,
    owner: &ModuleHandle,
) {
    let conditions = match node {
        NodeId::System(key) => graph.systems.get_conditions_mut(key),
        // `(a, b).run_if(..)` puts its condition on an anonymous set. A named set is left alone,
        // since other modules may have systems in it.
        NodeId::Set(key) if graph.system_sets[key].is_anonymous() => {
            graph.system_sets.get_conditions_mut(key)
        }
        NodeId::Set(_) => None,
    };
    let Some(conditions) = conditions else { return };
    let mut own: Vec<_> = conditions.drain(..).map(|own| Some(own.condition)).collect();
    if own.is_empty() && node.is_system() {
        own.push(None);
    }
    let gates = own.into_iter().map(|inner| Gate::boxed(owner, label, inner));
    conditions.extend(gates.map(ConditionWithAccess::new));
}
