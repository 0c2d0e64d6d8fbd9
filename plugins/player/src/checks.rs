use bevy::prelude::*;
use troupe_modules::Findings;
use troupe_referee::Roster;

use crate::Controls;

/// Finds keys that would do two things, and controls that could do nothing.
pub(crate) fn check_bindings(world: &World, controls: Res<Controls>, findings: Res<Findings>) {
    let mut taken = Vec::new();
    for bindings in controls.iter() {
        for (name, keys) in bindings.describe() {
            for key in keys {
                let rival = taken.iter().find(|(seat, other_key, other)| {
                    (*seat, other_key) == (bindings.seat, &key) && *other != name
                });
                if let Some((.., other)) = rival {
                    findings.error(
                        format!("the key {key:?} is bound to both {other:?} and {name:?}"),
                        "Give one of them another key. `directions` takes the letters h, j, k, l, y, u, b and n.",
                    );
                }
                taken.push((bindings.seat, key, name));
            }
        }
        for (name, action) in
            bindings.actions().filter(|(_, action)| !Roster::has_rule(world, action))
        {
            findings.error(
                format!("the control {name:?} submits `{action:?}`, which has no rule"),
                "Register one with `app.add_rule`.",
            );
        }
    }
}
