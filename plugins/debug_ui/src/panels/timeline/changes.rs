//! Says in words how two snapshots differ.

use bevy::prelude::*;
use troupe_referee::{Change, Changes, Ids, Snapshot};

use crate::place::title_of;

/// Of each type of state, so many changes are listed.
const LISTED: usize = 30;
const TOO_LARGE: &str = "changes, and is too large to show";

/// Each line comes with whether it is a title.
pub(super) fn describe(world: &World, before: &Snapshot, after: &Snapshot) -> Vec<(bool, String)> {
    let mut lines = Vec::new();
    for Changes { name, count, first } in before.changes(after, world, LISTED) {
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
