//! Finds mistakes in the use of the mix before the first frame.

use bevy::prelude::*;
use troupe_flow::{FlowGraph, Node, Phase};
use troupe_modules::{Findings, short_name};

use crate::{
    kind::Kinds,
    landing::{land_first_objects, land_transactions},
};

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
