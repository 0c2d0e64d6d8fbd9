//! Finds out what an unmodified plugin adds, by looking at the app on each side of it.

use std::any::TypeId;

use bevy::{
    ecs::{
        entity::EntityHashSet,
        schedule::{
            ConditionWithAccess, InternedScheduleLabel, NodeId, ScheduleGraph, graph::Direction,
        },
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{Faults, ModuleHandle, Modules, gate::Gate, guard::guard};

#[derive(Resource, Default)]
pub(crate) struct Capture {
    /// The plugins being built, innermost last. `None` is a shared one, which no module owns.
    stack: Vec<Option<ModuleHandle>>,
    seen: HashMap<InternedScheduleLabel, HashSet<NodeId>>,
    seen_observers: EntityHashSet,
    sub_app_systems: usize,
    pub(crate) shared: HashSet<TypeId>,
    /// The schedules in which systems of no module are guarded too.
    pub(crate) contained: Vec<InternedScheduleLabel>,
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
        let sub_apps = app
            .sub_apps()
            .iter()
            .skip(1)
            .filter_map(|sub_app| sub_app.world().get_resource::<Schedules>());
        let sub_app_systems: usize =
            sub_apps.flat_map(Schedules::iter).map(|(_, schedule)| schedule.systems_len()).sum();
        app.world_mut().resource_scope(|world, mut capture: Mut<Capture>| {
            let added = sub_app_systems
                .saturating_sub(std::mem::replace(&mut capture.sub_app_systems, sub_app_systems));
            capture
                .current()
                .inspect(|owner| owner.count(|footprint| footprint.sub_app_systems += added));
            claim_new_systems(world, &mut capture);
            claim_new_observers(world, &mut capture);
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
    let (owner, faults) = (capture.current(), world.resource::<Faults>().clone());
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
            if is_exempt(graph, node, owner) {
                owner.count(|footprint| footprint.exempt_systems += usize::from(node.is_system()));
                continue;
            }
            gate(graph, node, label, owner, Some(&faults));
            if let NodeId::System(key) = node {
                guard(graph, key, label, Some(owner), &faults);
                owner.count(|footprint| footprint.systems += 1);
                claimed.push(((label, key), owner.clone()));
            }
        }
    }
    world.resource_mut::<Modules>().owners.extend(claimed);
}

/// Whether the node is in an exempt set, or is a set whose conditions an exempt system has to pass.
fn is_exempt(graph: &ScheduleGraph, node: NodeId, owner: &ModuleHandle) -> bool {
    let exempt = &owner.module().exempt;
    let related = |direction| graph.hierarchy().neighbors_directed(node, direction);
    fn is_within(graph: &ScheduleGraph, node: NodeId, set: NodeId) -> bool {
        node == set
            || graph
                .hierarchy()
                .neighbors_directed(node, Direction::Incoming)
                .any(|parent| is_within(graph, parent, set))
    }
    let mut sets = exempt.iter().filter_map(|&set| graph.system_sets.get_key(set)).map(NodeId::Set);
    sets.any(|set| is_within(graph, node, set))
        || (!exempt.is_empty()
            && related(Direction::Outgoing).any(|child| is_exempt(graph, child, owner)))
}

/// Without `faults`, a condition's panic is left to Bevy.
pub(crate) fn gate(
    graph: &mut ScheduleGraph,
    node: NodeId,
    label: InternedScheduleLabel,
    owner: &ModuleHandle,
    faults: Option<&Faults>,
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
    let gate = |inner| {
        ConditionWithAccess::new(Box::new(Gate::new(owner, Some(label), inner, faults.cloned())))
    };
    conditions.extend(own.into_iter().map(gate));
}

fn claim_new_observers(world: &mut World, capture: &mut Capture) {
    let owner = capture.current();
    for (entity, mut observer) in world.query::<(Entity, &mut Observer)>().iter_mut(world) {
        match owner.as_ref().filter(|_| capture.seen_observers.insert(entity)) {
            Some(owner) if owner.module().gates_observers => {
                let stand_in = Observer::new(|_: On<crate::ModuleSwitched>| {});
                let gated = std::mem::replace(&mut *observer, stand_in)
                    .run_if(Gate::new(owner, None, None, None));
                *observer = gated;
            }
            Some(owner) => owner.count(|footprint| footprint.free_observers += 1),
            None => _ = capture.seen_observers.insert(entity),
        }
    }
}
