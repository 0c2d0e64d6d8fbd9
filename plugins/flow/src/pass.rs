//! The build pass that surveys a schedule and gives Bevy the derived edges.

use bevy::{
    ecs::schedule::{
        FlattenedDependencies, InternedScheduleLabel, NodeId, ScheduleBuildError,
        ScheduleBuildPass, ScheduleGraph, SystemKey, SystemSetKey,
        graph::{DiGraph, Direction},
    },
    platform::{
        collections::{HashMap, HashSet},
        hash::FixedHasher,
    },
    prelude::*,
};
use indexmap::IndexSet;
use troupe_modules::Modules;

use crate::{
    FlowGraph, Node, Phase, ScheduleFlow, StepSystems,
    lineup::{impose, line_up},
    phases::Frame,
    plans::{Mode, Plans},
    reach::Reach,
    signature::discover_messages,
};

#[derive(Debug)]
pub(crate) struct OrderPass {
    pub(crate) label: InternedScheduleLabel,
    pub(crate) mode: Mode,
}

impl ScheduleBuildPass for OrderPass {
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
        schedule: &mut ScheduleGraph,
        mut explicit: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        // Bevy reports a cycle in the explicit order itself, after the passes.
        let Ok(keys) = explicit.toposort().map(<[_]>::to_vec) else {
            return Ok(());
        };
        let (keys, nodes) = self.survey(world, schedule, keys);
        let index: HashMap<_, _> = keys.iter().enumerate().map(|(i, &key)| (key, i)).collect();
        let successors = |&key| explicit.neighbors(key).map(|next| index[&next]).collect();
        let reach = Reach::new(keys.iter().map(successors).collect());

        let mut flow = ScheduleFlow {
            label: self.label,
            nodes,
            order: Vec::new(),
            edges: Vec::new(),
            mode: self.mode,
            place: world.resource::<Frame>().place(self.label),
            cycles: Vec::new(),
            unordered: Vec::new(),
            rival_writers: Vec::new(),
        };
        let graph = world.resource::<FlowGraph>();
        flow.derive(reach, graph);

        if self.mode == Mode::Total {
            let line = line_up(&flow, &keys, graph, schedule);
            schedule.systems.initialize(world);
            impose(&line, &mut explicit);
        } else {
            if self.mode == Mode::Report {
                flow.edges.retain(|edge| graph.carries_channel(edge));
            }
            // An edge that the explicit order implies would only add a sync point.
            let open: HashSet<_> = flow.unordered.iter().map(|edge| (edge.from, edge.to)).collect();
            for edge in flow.edges.iter().filter(|edge| open.contains(&(edge.from, edge.to))) {
                explicit.add_edge(keys[edge.from], keys[edge.to]);
            }
        }

        let schedules = &mut world.resource_mut::<FlowGraph>().into_inner().schedules;
        schedules.retain(|other| other.label != self.label);
        schedules.push(flow);
        schedules.sort_by_cached_key(|f| (f.place.unwrap_or(usize::MAX), format!("{:?}", f.label)));
        Ok(())
    }
}

impl OrderPass {
    /// The systems sorted by the rule for ties, and their nodes followed by their delegates'.
    fn survey(
        &self,
        world: &mut World,
        schedule: &ScheduleGraph,
        keys: Vec<SystemKey>,
    ) -> (Vec<SystemKey>, Vec<Node>) {
        world.resource_scope(|world, mut graph: Mut<FlowGraph>| {
            discover_messages(world, &mut graph)
        });
        let mut systems: Vec<_> = keys
            .into_iter()
            .filter_map(|key| Some((key, self.node_of(world, schedule, key)?)))
            .collect();
        // Keys count up in the order of adding.
        systems.sort_by(|(a_key, a), (b_key, b)| {
            (a.stage, &a.group, a_key).cmp(&(b.stage, &b.group, b_key))
        });
        let (keys, mut nodes): (Vec<_>, Vec<_>) = systems.into_iter().unzip();

        for delegate in &world.resource::<Plans>().delegates {
            let is_host = |&key: &SystemKey| schedule.systems[key].system_type() == delegate.host;
            if let Some(host) = keys.iter().position(is_host) {
                let mut node = Node::new("", delegate.module.as_ref(), nodes[host].phase);
                node.name.clone_from(&delegate.name);
                node.host = Some(host);
                node.absorb(&delegate.access, world.resource());
                nodes.push(node);
            }
        }
        (keys, nodes)
    }

    fn node_of(&self, world: &World, schedule: &ScheduleGraph, key: SystemKey) -> Option<Node> {
        let sets = ancestors(schedule, key);
        let is_in = |wanted: StepSystems| {
            let key = schedule.system_sets.get_key(wanted.intern());
            key.is_some_and(|key| sets.contains(&key))
        };
        let stage = [
            (StepSystems::Decide, Phase::Decide),
            (StepSystems::Resolve, Phase::Resolve),
            (StepSystems::Commit, Phase::Commit),
        ]
        .into_iter()
        .find_map(|(set, phase)| is_in(set).then_some(phase))
        .unwrap_or(Phase::React);
        let phase = Some(world.resource::<Frame>().phase(self.label));
        let phase = phase.filter(|phase| !phase.is_in_step()).unwrap_or(stage);

        let system = schedule.systems.get(key)?;
        let module = world.resource::<Modules>().owner(self.label, key);
        let mut node = Node::new(&system.name(), module, phase);
        node.stage = stage;
        node.absorb(system.access(), world.resource());
        // `on_message` shows only in the access of a condition.
        let of_sets = sets.into_iter().filter_map(|set| schedule.system_sets.get_conditions(set));
        for condition in schedule.systems.get_conditions(key).into_iter().chain(of_sets).flatten() {
            node.absorb(&condition.access, world.resource());
        }
        Some(node)
    }
}

fn ancestors(schedule: &ScheduleGraph, key: SystemKey) -> Vec<SystemSetKey> {
    let mut sets = Vec::new();
    let mut open = vec![NodeId::System(key)];
    while let Some(node) = open.pop() {
        for parent in schedule.hierarchy().neighbors_directed(node, Direction::Incoming) {
            if let Some(set) = parent.as_set().filter(|set| !sets.contains(set)) {
                sets.push(set);
                open.push(parent);
            }
        }
    }
    sets
}
