//! Says in words what has changed between the last two steps that were shown.

use std::sync::Arc;

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
};
use troupe_modules::KeepAwake;
use troupe_referee::{Change, Changes, Comparer, GameWorldExt, Ids, Progress, Snapshot};
use troupe_screen::egui;

use crate::{
    place::title_of,
    rows::{self, Anchor},
    widgets::*,
};

/// Of each type of state, so many changes are listed.
const LISTED: usize = 30;
const TOO_LARGE: &str = "changes, and is too large to show";

#[derive(Default)]
pub(super) struct Comparison {
    /// The step that was last shown while the game stood still.
    seen: Option<(u64, Arc<Snapshot>)>,
    /// A large game takes several frames to compare, so that is done off the frame.
    coming: Option<([u64; 2], Task<Vec<Changes>>)>,
    /// The two steps, and the lines that come of them.
    ready: Option<([u64; 2], Vec<(bool, String)>)>,
}

impl Comparison {
    /// A running game is not copied, so this costs it nothing.
    pub(super) fn follow(&mut self, world: &mut World, is_paused: bool) {
        let now = world.resource::<Progress>().steps;
        if !is_paused {
            *self = default();
        } else if self.seen.as_ref().is_none_or(|&(step, _)| step != now)
            && let Ok(snapshot) = world.snapshot()
        {
            let shown = (now, Arc::new(snapshot));
            self.coming = self.seen.replace(shown.clone()).map(|seen| {
                let ((from, before), (to, after)) =
                    if seen.0 < now { (seen, shown) } else { (shown, seen) };
                let comparer = Comparer::of(world);
                let work = async move { comparer.changes(&before, &after, LISTED) };
                ([from, to], AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(work))
            });
        }
        if let Some((steps, task)) = &mut self.coming {
            world.write_message(KeepAwake);
            if let Some(changes) = check_ready(task) {
                (self.ready, self.coming) = (Some((*steps, describe(world, changes))), None);
            }
        }
    }

    pub(super) fn show(&self, ui: &mut egui::Ui) {
        let Some(([from, to], lines)) = &self.ready else {
            return hint(ui, "Pause, and step back or on, to see what changes.");
        };
        ui.strong(format!("From step {from} to {to}"));
        rows::list(ui, Anchor::First, lines.len(), |row| {
            let (is_title, words) = &lines[row];
            vec![(is_title.then_some(GOLD), words.clone())]
        });
    }
}

/// Each line comes with whether it is a title.
fn describe(world: &World, changes: Vec<Changes>) -> Vec<(bool, String)> {
    let mut lines = Vec::new();
    for Changes { name, count, first } in changes {
        lines.push((true, if count > 1 { format!("{name}, {count} times") } else { name }));
        lines.extend(first.iter().map(|Change { id, before, after }| {
            let who = id.map(|id| {
                world
                    .resource::<Ids>()
                    .entity(id)
                    .map_or(id.to_string(), |entity| title_of(world, entity))
                    + ": "
            });
            (
                false,
                format!(
                    "  {}{}",
                    who.unwrap_or_default(),
                    contrast(before.as_deref(), after.as_deref())
                ),
            )
        }));
    }
    lines
}

/// Leaves out the fields at the start and at the end that are alike.
fn contrast(before: Option<&str>, after: Option<&str>) -> String {
    let (Some(before), Some(after)) = (before, after) else {
        return after
            .map_or(format!("loses {}", before.unwrap_or("")), |after| format!("gains {after}"));
    };
    if before.len() + after.len() < 64 {
        return format!("{before} → {after}");
    }
    let [old, new] = [before, after].map(|text| text.split_inclusive(", ").collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    match [old, new].map(|parts| parts[start..parts.len() - end].concat()) {
        [old, new] if old == new => TOO_LARGE.to_owned(),
        [old, new] => format!(
            "… {} → {} …",
            old.trim_matches([',', ' ', '(']),
            new.trim_matches([',', ' ', '('])
        ),
    }
}
