//! Reads what a system touches out of its parameters.

use std::any::TypeId;

use bevy::{
    ecs::{component::ComponentId, query::FilteredAccess, system::SystemAccess},
    prelude::*,
};
use troupe_modules::{ModuleHandle, short_name};

use crate::{FlowGraph, MessageInfo, Node, Phase};

/// Bevy's crates, without their `bevy_` prefix. A game's own crate may have that prefix too.
const ENGINE_CRATES: &str = "a11y animation anti_alias app asset audio camera clipboard \
    core_pipeline dev_tools diagnostic ecs egui extract feathers gilrs gizmos gizmos_render gltf image \
    input input_focus light log mesh pbr picking post_process remote render scene sprite \
    sprite_render state text time transform ui ui_render ui_widgets window winit \
    world_serialization";

/// A function that a system runs by hand, as the referee runs rules. Declaring it lets the order
/// and the checks see what it touches.
pub struct Delegate {
    /// What to call it in findings and in the graph.
    pub name: String,
    /// The module that registered it.
    pub module: Option<ModuleHandle>,
    /// The [`System::system_type`] of the system in [`Step`](crate::Step) that runs it.
    pub host: TypeId,
    /// What it reads and writes, as returned by [`System::initialize`].
    pub access: SystemAccess,
}

pub(crate) fn is_engine(path: &str) -> bool {
    let krate = path.split("::").next().and_then(|name| name.strip_prefix("bevy_"));
    krate.is_some_and(|krate| ENGINE_CRATES.split(' ').any(|name| name == krate))
}

fn rust_module(path: &str) -> &str {
    let function = path.split('<').next().unwrap_or(path);
    let function = function.trim_end_matches("::{{closure}}");
    function.rsplit_once("::").map_or("", |(module, _)| module)
}

/// Bevy keeps no public list of message types, so they are found by the name of their resource.
pub(crate) fn discover_messages(world: &World, graph: &mut FlowGraph) {
    let sample = std::any::type_name::<Messages<AppExit>>();
    let prefix = sample.split_inclusive('<').next().unwrap_or(sample);
    for (id, component) in world.components().iter_registered() {
        let name = component.name();
        if let Some(inner) = name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix('>')) {
            graph.messages.entry(id).or_insert_with(|| MessageInfo {
                name: short_name(inner),
                channel: None,
                probe: None,
            });
        }
    }
}

impl Node {
    pub(crate) fn new(path: &str, module: Option<&ModuleHandle>, phase: Phase) -> Self {
        let module = module.map(|module| module.name().to_owned());
        Self {
            name: short_name(path),
            group: module.clone().unwrap_or_else(|| rust_module(path).to_owned()),
            module,
            phase,
            stage: phase,
            host: None,
            is_engine: is_engine(path),
            reads: Vec::new(),
            writes: Vec::new(),
            reads_state: Vec::new(),
            writes_state: Vec::new(),
            effects: Vec::new(),
            state_access: Vec::new(),
        }
    }

    pub(crate) fn absorb(&mut self, access: &SystemAccess, graph: &FlowGraph) {
        // An exclusive system declares nothing.
        let SystemAccess::Shared(access) = access else { return };
        for param in access.filtered_accesses() {
            // `&World` and `EntityMut` touch everything, which says nothing about any one type.
            let Some(touched) = param.access().reads().as_finite_set() else {
                continue;
            };
            for id in touched.iter() {
                self.absorb_one(id, param, graph);
                self.effects.extend(graph.effects.get(&id).cloned());
            }
        }
        self.effects.sort();
        self.effects.dedup();
        self.reads_state.retain(|id| !self.writes_state.contains(id));
    }

    fn absorb_one(&mut self, id: ComponentId, param: &FilteredAccess, graph: &FlowGraph) {
        let is_state = || {
            let state = graph.states.get(&id);
            state.is_some_and(|state| !param.is_compatible(&state.probe))
        };
        let list = match (graph.messages.contains_key(&id), param.access().has_write(id)) {
            (true, true) => &mut self.writes,
            (true, false) => &mut self.reads,
            (false, true) if is_state() => {
                self.state_access.push(param.clone());
                &mut self.writes_state
            }
            (false, false) if is_state() => &mut self.reads_state,
            (false, _) => return,
        };
        if !list.contains(&id) {
            list.push(id);
        }
    }

    /// Whether both can write `state` on the same entity.
    pub(crate) fn overlaps(&self, other: &Self, state: ComponentId) -> bool {
        let writes = |access: &&FilteredAccess| access.access().has_write(state);
        self.state_access.iter().filter(writes).any(|ours| {
            let mut theirs = other.state_access.iter().filter(writes);
            theirs.any(|theirs| !ours.is_compatible(theirs))
        })
    }
}
