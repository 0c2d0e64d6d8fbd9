//! The build pass that surveys a schedule and gives Bevy the derived edges.

use bevy::{
    ecs::{
        component::ComponentId,
        query::FilteredAccessSet,
        schedule::{
            ConditionWithAccess, FlattenedDependencies, InternedScheduleLabel, NodeId,
            ScheduleBuildError, ScheduleBuildPass, ScheduleGraph, ScheduleLabel, SystemKey,
            SystemSetKey,
            graph::{DiGraph, Direction},
            passes::AutoInsertApplyDeferredPass,
        },
    },
    platform::{
        collections::{HashMap, HashSet},
        hash::FixedHasher,
    },
    prelude::*,
};
use indexmap::IndexSet;
use troupe_modules::{Findings, Modules};

use crate::{
    Delegate, FlowGraph, Node, Phase, ScheduleFlow, Start, Step, StepSystems, Writers,
    lineup::{impose, line_up},
    phases::Frame,
    reach::Reach,
    signature::{access_of, discover_messages},
    watch,
};

/// How much of a schedule's order is derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// All of it, down to the ties.
    Total,
    /// Writers of channels go before their readers, who would otherwise miss the messages.
    Channels,
    /// Writers of any message go before their readers, where the explicit order allows.
    Derive,
    /// As `Channels`, and the readers that `Derive` would move are listed.
    Report,
}

/// What the game has asked for, until the schedules are surveyed.
#[derive(Resource, Default)]
pub(crate) struct Plans {
    pub(crate) modes: HashMap<InternedScheduleLabel, Mode>,
    pub(crate) everywhere: Option<Mode>,
    pub(crate) delegates: Vec<Delegate>,
    pub(crate) shared: Vec<ComponentId>,
}

/// Puts the pass into every schedule that needs it, and builds those that run in each frame.
pub(crate) fn survey_schedules(world: &mut World) {
    world.init_resource::<Frame>();
    for id in std::mem::take(&mut world.resource_mut::<Plans>().shared) {
        if let Some(state) = world.resource_mut::<FlowGraph>().states.get_mut(&id) {
            state.writers = Writers::Ordered;
        }
    }
    let graph = world.resource::<FlowGraph>();
    let has_state = !graph.states.is_empty();
    let has_channels = graph.messages.values().any(|message| message.channel.is_some());
    let plans = world.resource::<Plans>();
    // A late reader's writer can be in any schedule.
    let surveys_all = has_state || has_channels || !plans.modes.is_empty();
    let fallback = plans.everywhere.or(surveys_all.then_some(Mode::Channels));
    let mode_of = |label: InternedScheduleLabel| {
        let is_game = label == Step.intern() || label == Start.intern();
        is_game.then_some(Mode::Total).or(plans.modes.get(&label).copied()).or(fallback)
    };
    let schedules = world.resource::<Schedules>().iter();
    let unbuilt = schedules.filter(|(_, schedule)| schedule.is_changed());
    let passes: Vec<_> = unbuilt
        .filter_map(|(_, schedule)| Some((schedule.label(), mode_of(schedule.label())?)))
        .collect();

    for (label, mode) in passes {
        world.schedule_scope(label, |world, schedule| {
            if cfg!(debug_assertions) && has_state && mode != Mode::Total {
                watch::wrap_opaque_systems(world, schedule);
            }
            // Passes run in the order of adding, and sync points have to follow our edges. Bevy's
            // pass forgets each `ignore_deferred` in this, so it stays where we add none.
            if has_channels || matches!(mode, Mode::Total | Mode::Derive) {
                schedule.remove_build_pass::<AutoInsertApplyDeferredPass>();
            }
            schedule.add_build_pass(OrderPass { label, mode });
            if mode != Mode::Total {
                schedule.set_build_settings(schedule.get_build_settings());
            }
            if world.resource::<Frame>().place(label).is_some()
                && let Err(error) = schedule.initialize(world)
            {
                let reason = error.to_string(schedule.graph(), world);
                world.resource::<Findings>().error(
                    format!("Bevy cannot build the schedule `{label:?}`: {}", reason.trim()),
                    "Remove one of the `before`, `after`, `chain` or `in_set` calls named above.",
                );
            }
        });
    }
}

#[derive(Debug)]
struct OrderPass {
    label: InternedScheduleLabel,
    mode: Mode,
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
        schedule: &mut ScheduleGraph,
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

    fn node_of(
        &self,
        world: &mut World,
        schedule: &mut ScheduleGraph,
        key: SystemKey,
    ) -> Option<Node> {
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

        let system = schedule.systems.get_mut(key)?;
        let module = world.resource::<Modules>().owner(self.label, key);
        let mut node = Node::new(&system.name(), module, phase);
        node.stage = stage;
        let mut access = access_of(system, world);
        // `on_message` shows only in the access of a condition.
        add_conditions(&mut access, schedule.systems.get_conditions_mut(key), world);
        for set in sets {
            add_conditions(&mut access, schedule.system_sets.get_conditions_mut(set), world);
        }
        node.absorb(&access, world.resource());
        Some(node)
    }
}

fn add_conditions(
    access: &mut FilteredAccessSet,
    conditions: Option<&mut Vec<ConditionWithAccess>>,
    world: &mut World,
) {
    for condition in conditions.into_iter().flatten() {
        access.extend(access_of(condition, world));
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
