//! Finds mistakes in the use of the mix before the first frame.

use bevy::prelude::*;
use troupe_flow::{FlowGraph, Node, Phase};
use troupe_modules::{Findings, short_name};
use troupe_referee::To;

use crate::{
    Body, Push,
    body::move_bodies,
    kind::Kinds,
    landing::{land_first_objects, land_transactions},
};

pub(crate) fn check_motion(world: &World, graph: Res<FlowGraph>, findings: Res<Findings>) {
    let (body, push) = (world.component_id::<Body>(), world.component_id::<Messages<To<Push>>>());
    let (mover, mut has_moved) = (short_name(std::any::type_name_of_val(&move_bodies)), false);
    for (_, node) in graph.nodes().filter(|(_, node)| node.phase.is_in_step()) {
        if node.name == mover {
            has_moved = true;
        } else if body.is_some_and(|body| node.writes_state.contains(&body)) {
            findings.error(
                format!("{} writes `Body`, which only the mix may", node.describe()),
                "Write the message `To(id, Push { .. })` instead.",
            );
        } else if has_moved && push.is_some_and(|push| node.writes.contains(&push)) {
            findings.error(
                format!("{} writes a `Push` after the bodies have moved", node.describe()),
                "Move it to `MixSystems::Update`, or send the push with `Later::write_after(0, ..)`.",
            );
        }
    }
}

pub(crate) fn check_mix(graph: Res<FlowGraph>, kinds: Res<Kinds>, findings: Res<Findings>) {
    for kind in kinds.mentioned.iter().filter(|&&kind| !kinds.contains(kind)) {
        let name = kind.name();
        findings.error(
            format!("`{name}` is used as a kind of object, but was never added as one"),
            format!("Call `app.add_kind::<{name}>(\"name\")`. In a tuple, the kind comes first."),
        );
    }

    let landings = [
        short_name(std::any::type_name_of_val(&land_transactions)),
        short_name(std::any::type_name_of_val(&land_first_objects)),
    ];
    let is_landing = |node: &Node| landings.contains(&node.name);
    for flow in &graph.schedules {
        let mut has_landed = false;
        for node in flow.order.iter().map(|&index| &flow.nodes[index]) {
            has_landed |= is_landing(node);
            if node.effects.is_empty() || node.host.is_some() {
                continue;
            } else if matches!(node.phase, Phase::Input | Phase::Output) {
                findings.error(
                    format!("{} changes the mix in `{:?}`, which is {}", node.describe(), flow.label, node.phase),
                    "Only a step may change it. Submit an action through `Seats`, or move the system to `Step`.",
                );
            } else if has_landed {
                findings.error(
                    format!(
                        "{} changes the mix after its transactions have landed",
                        node.describe()
                    ),
                    "Order it `before(MixSystems::Land)`.",
                );
            }
        }
    }
}
