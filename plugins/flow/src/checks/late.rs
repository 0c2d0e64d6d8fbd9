//! Finds the readers of plain messages that get them a frame late.

use troupe_modules::Findings;

use super::messages::{deliveries, runs_later};
use crate::{FlowGraph, LateReader, Node, Reason, plans::Mode};

pub(super) fn late_readers(graph: &FlowGraph, findings: &Findings) {
    for late in graph.late_readers_in(|mode| mode == Mode::Report) {
        let LateReader { reader, writer, message, always } = late;
        if always {
            findings.warning(
                format!(
                    "{reader} reads `{message}` a frame late: it runs before the writer {writer}"
                ),
                "Move it to the writer's schedule or a later one, and do not order it ahead.",
            );
        } else {
            findings.warning(
                format!("{reader} can read `{message}` a frame late: nothing orders it after the writer {writer}"),
                "Replace `report_order` with `derive_order`, or order it with `after`.",
            );
        }
    }
}

impl FlowGraph {
    /// The readers that get a message a frame late, in the schedules given to
    /// [`report_order`](crate::FlowAppExt::report_order) or
    /// [`derive_order`](crate::FlowAppExt::derive_order).
    pub fn late_readers(&self) -> Vec<LateReader> {
        self.late_readers_in(|mode| matches!(mode, Mode::Report | Mode::Derive))
    }

    fn late_readers_in(&self, wanted: fn(Mode) -> bool) -> Vec<LateReader> {
        let mut late = Vec::new();
        let mut add = |id, writer: &Node, reader: &Node, always| {
            if self.channel(id).is_none() && !reader.is_engine {
                late.push(LateReader {
                    reader: reader.describe(),
                    writer: writer.describe(),
                    message: self.type_name(id).to_owned(),
                    always,
                });
            }
        };
        for flow in self.schedules.iter().filter(|flow| wanted(flow.mode)) {
            let is_report = flow.mode == Mode::Report;
            let open = flow.unordered.iter().filter(|_| is_report).map(|edge| (edge, false));
            let reversed = flow.cycles.iter().map(|cycle| (&cycle[0], true));
            let reversed =
                reversed.filter(|(edge, _)| !(is_report && flow.unordered.contains(edge)));
            for (edge, always) in reversed.chain(open) {
                if let Reason::Message(id) = edge.reason {
                    add(id, &flow.nodes[edge.from], &flow.nodes[edge.to], always);
                }
            }
        }
        for (id, writer, reader) in deliveries(self) {
            if (wanted(reader.0.mode) || wanted(writer.0.mode))
                && !writer.1.is_engine
                && runs_later(writer, reader)
            {
                add(id, writer.1, reader.1, true);
            }
        }
        late
    }
}
