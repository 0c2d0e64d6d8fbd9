//! `--check` and `--graph`.

use bevy::prelude::*;
use troupe_flow::FlowGraph;
use troupe_modules::{Findings, Severity};
use troupe_referee::Pace;

use crate::{GraphFormat, exit::print};

/// Runs start-up, the checks and one frame with no step, and prints what they found.
pub(crate) fn inspect(mut app: App, format: Option<GraphFormat>) -> AppExit {
    app.world_mut().resource_mut::<Pace>().paused = true;
    app.world().resource::<Findings>().silence();
    app.finish();
    app.cleanup();
    app.update();

    let graph = app.world().resource::<FlowGraph>();
    let findings = app.world().resource::<Findings>().all();
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let listed: String = findings.iter().map(|finding| format!("{finding}\n\n")).collect();
    match format {
        Some(GraphFormat::Dot) => print(graph.to_dot().trim_end()),
        Some(GraphFormat::Mermaid) => print(graph.to_mermaid().trim_end()),
        None => print(&format!(
            "{}\n{listed}errors: {errors}, warnings: {}",
            graph.outline(),
            findings.len() - errors
        )),
    }
    if format.is_some() {
        eprint!("{listed}");
    }
    AppExit::from_code((errors > 0).into())
}
