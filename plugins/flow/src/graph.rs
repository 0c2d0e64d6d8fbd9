//! What is known about the app's systems, as plain data.

use std::{collections::BTreeMap, fmt};

use bevy::{
    ecs::{component::ComponentId, query::FilteredAccess, schedule::InternedScheduleLabel},
    prelude::*,
};

use crate::{ChannelKind, Phase, StateInfo, plans::Mode};

/// The app's systems, the messages and state between them, and why they run in their order.
///
/// It is filled in before the first frame.
#[derive(Resource, Default)]
pub struct FlowGraph {
    /// The surveyed schedules. Those of a frame come first, in their order.
    pub schedules: Vec<ScheduleFlow>,
    /// Every message type, by the id of its `Messages` resource.
    pub messages: BTreeMap<ComponentId, MessageInfo>,
    /// Every piece of game state.
    pub states: BTreeMap<ComponentId, StateInfo>,
    /// What else a signature can declare, by the id of the resource whose reading declares it.
    pub effects: BTreeMap<ComponentId, Effect>,
}

/// Something that a system does to a kind of thing, such as adding rocks to the mix.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effect {
    /// As in `adds`.
    pub verb: &'static str,
    /// As in `Rock`.
    pub target: String,
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb, self.target)
    }
}

/// A message type.
#[derive(Clone, Debug)]
pub struct MessageInfo {
    /// The type's short name.
    pub name: String,
    /// Its kind of channel, or `None` for a plain Bevy message.
    pub channel: Option<ChannelKind>,
    /// How a tool reads it. Every channel has this.
    pub probe: Option<MessageProbe>,
}

/// Reads the messages of a type that the caller does not know.
#[derive(Clone, Copy, Debug)]
pub struct MessageProbe {
    /// The numbers of those that can be read now.
    pub live: fn(&World) -> std::ops::Range<usize>,
    /// The one with this number, as text.
    pub describe: fn(&World, usize) -> String,
}

impl MessageProbe {
    pub(crate) fn of<M: Message + fmt::Debug>() -> Self {
        Self {
            live: |world| {
                let Some(messages) = world.get_resource::<Messages<M>>() else { return 0..0 };
                messages.oldest_message_count()..messages.oldest_message_count() + messages.len()
            },
            describe: |world, number| {
                let found = world.resource::<Messages<M>>().get_message(number);
                found.map(|(message, _)| format!("{message:?}")).unwrap_or_default()
            },
        }
    }
}

/// One schedule's part of the [`FlowGraph`].
pub struct ScheduleFlow {
    /// The schedule.
    pub label: InternedScheduleLabel,
    /// Its systems, and the rules and brains that they run.
    pub nodes: Vec<Node>,
    /// Indices into `nodes`, in an order in which they can run. In a step it is the only one.
    pub order: Vec<usize>,
    /// The order that was derived.
    pub edges: Vec<Edge>,
    pub(crate) mode: Mode,
    /// Its place among the schedules of a frame.
    pub(crate) place: Option<usize>,
    /// Message edges that could not be added, each followed by the path that leads back to its start.
    pub(crate) cycles: Vec<Vec<Edge>>,
    /// Message edges that the explicit order does not already give.
    pub(crate) unordered: Vec<Edge>,
    /// Writers of the same state that the explicit order leaves open.
    pub(crate) rival_writers: Vec<(usize, usize)>,
}

/// A system, or a rule or brain that a system runs.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its short name.
    pub name: String,
    /// The module that added it.
    pub module: Option<String>,
    /// Where it runs.
    pub phase: Phase,
    /// For a rule or brain, the index of the system that runs it.
    pub host: Option<usize>,
    /// Whether it is one of Bevy's own.
    pub is_engine: bool,
    /// The messages that it or its run conditions read.
    pub reads: Vec<ComponentId>,
    /// The messages that it writes.
    pub writes: Vec<ComponentId>,
    /// The game state that it reads and does not write.
    pub reads_state: Vec<ComponentId>,
    /// The game state that it writes.
    pub writes_state: Vec<ComponentId>,
    /// The effects that it declares, sorted.
    pub effects: Vec<Effect>,
    /// The queries and resources through which it writes game state.
    pub(crate) state_access: Vec<FilteredAccess>,
    /// The [`StepSystems`](crate::StepSystems) set that it is in. `Start` has those too.
    pub(crate) stage: Phase,
    /// Breaks ties in the order: the module's name, or else the Rust module that it is written in.
    pub(crate) group: String,
}

impl Node {
    /// Its name and module, as findings quote them.
    pub fn describe(&self) -> String {
        match &self.module {
            Some(module) => format!("`{}` (module `{module}`)", self.name),
            None => format!("`{}`", self.name),
        }
    }
}

/// `from` runs before `to`. Both are indices into [`ScheduleFlow::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The earlier node.
    pub from: usize,
    /// The later node.
    pub to: usize,
    /// Why.
    pub reason: Reason,
}

/// Why one system runs before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The game said so, with `before`, `after` or `chain`.
    Explicit,
    /// It writes this message, which the other reads.
    Message(ComponentId),
    /// It owns this state, which the other reads.
    State(ComponentId),
}

/// A system that gets a message in the frame after it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LateReader {
    /// The reading system.
    pub reader: String,
    /// The writing system.
    pub writer: String,
    /// The message type.
    pub message: String,
    /// Whether it is late in every frame. If not, nothing orders the two and it depends on chance.
    pub always: bool,
}

impl FlowGraph {
    /// Every node with its schedule, in running order.
    pub fn nodes(&self) -> impl Iterator<Item = (&ScheduleFlow, &Node)> {
        self.schedules
            .iter()
            .flat_map(|flow| flow.order.iter().map(move |&index| (flow, &flow.nodes[index])))
    }

    /// The short name of a message type or a piece of state.
    pub fn type_name(&self, id: ComponentId) -> &str {
        let message = self.messages.get(&id).map(|message| &message.name);
        let state = || self.states.get(&id).map(|state| &state.name);
        message.or_else(state).map_or("?", String::as_str)
    }

    pub(crate) fn channel(&self, id: ComponentId) -> Option<ChannelKind> {
        self.messages.get(&id)?.channel
    }

    pub(crate) fn carries_channel(&self, edge: &Edge) -> bool {
        matches!(edge.reason, Reason::Message(id) if self.channel(id).is_some())
    }
}
