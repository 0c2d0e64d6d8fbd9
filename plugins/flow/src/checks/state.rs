use bevy::ecs::schedule::ScheduleLabel;
use troupe_modules::Findings;

use crate::{FlowGraph, Phase, Step, Writers, order::pairs};

pub(super) fn rival_writers(graph: &FlowGraph, findings: &Findings) {
    let Some(flow) = graph.schedules.iter().find(|flow| flow.label == Step.intern()) else {
        return;
    };
    let mut reported = Vec::new();
    for (id, a, b) in pairs(&flow.nodes, |node| &node.writes_state, |node| &node.writes_state) {
        let (first, second) = (&flow.nodes[a], &flow.nodes[b]);
        // However many rules write it, they are one writer and make one finding.
        let rivals = (id, flow.runner(a), flow.runner(b));
        if a >= b
            || rivals.1 == rivals.2
            || reported.contains(&rivals)
            || !first.overlaps(second, id)
        {
            continue;
        }
        reported.push(rivals);
        let state = &graph.states[&id];
        let name = &state.name;
        let problem = format!(
            "{} and {} both write the game state `{name}`",
            first.describe(),
            second.describe()
        );
        match state.writers {
            Writers::One if second.host.is_some() => findings.error(
                problem,
                format!(
                    "Rules own `{name}`, so have `{}` queue an action with `Later::queue` instead.",
                    first.name
                ),
            ),
            Writers::One => findings.error(
                problem,
                format!(
                    "Let one of them own `{name}` and have the other send it a message. If they \
                     touch different entities, show it with `With` and `Without`. To allow both, \
                     call `app.share_state::<{name}>()` and order them with `before` or `after`."
                ),
            ),
            Writers::Ordered
                if first.phase == second.phase && flow.rival_writers.contains(&(a, b)) =>
            {
                findings.error(
                    format!("{problem}, which is shared, but their order is not stated"),
                    "Order them with `before`, `after` or `chain`.",
                );
            }
            Writers::Ordered | Writers::Any => {}
        }
    }
}

pub(super) fn outside_writers(graph: &FlowGraph, findings: &Findings) {
    let outside =
        graph.nodes().filter(|(_, node)| matches!(node.phase, Phase::Input | Phase::Output));
    for (flow, node) in outside {
        for &id in &node.writes_state {
            findings.error(
                format!(
                    "{} writes the game state `{}` in `{:?}`, which is {}",
                    node.describe(),
                    graph.type_name(id),
                    flow.label,
                    node.phase
                ),
                "Only a step may change game state. Submit an action through `Seats`, or move the \
                 system to `Step`. If it only reads, take `&T` or `Res<T>`.",
            );
        }
    }
}
