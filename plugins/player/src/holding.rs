use bevy::{ecs::resource::IsResource, prelude::*};
use troupe_modules::Findings;
use troupe_referee::{Seat, Seats};
use troupe_screen::Keys;

use crate::{Controls, bindings::Effect, pad::Pads};

/// Compares the keys with the game's own state, so that a load, a pause or a lost focus cannot
/// leave a control stuck.
pub(crate) fn follow_held_keys(
    In(has_input): In<bool>,
    keys: Res<Keys>,
    pads: Res<Pads>,
    controls: Res<Controls>,
    actors: Query<(&Seat, EntityRef), Without<IsResource>>,
    findings: Res<Findings>,
    mut seats: ResMut<Seats>,
) {
    for bindings in controls.iter() {
        // Waiting for the queue also makes the shortest tap last for a step.
        if seats.is_bot(bindings.seat) || seats.pending(bindings.seat) > 0 {
            continue;
        }
        let is_new = |grip| {
            let mut pressed = bindings.pressed(&keys, &pads);
            pressed
                .any(|press| matches!(&press.effect, Some(Effect::Hold(new)) if std::ptr::eq(&**new, grip)))
        };
        for (grip, is_down) in bindings.grips(&keys, &pads) {
            let mut ours = actors.iter().filter(|&(&seat, _)| seat == bindings.seat);
            match (ours.find_map(|(_, actor)| (grip.is_held)(actor)), is_down && has_input) {
                (Some(false), true) if !is_new(grip) => {
                    seats.submit(bindings.seat, grip.press.clone())
                }
                (None, true) if actors.iter().any(|(&seat, _)| seat == bindings.seat) => findings
                    .error(
                        format!(
                            "seat {} has a key for `{:?}`, but nothing to hold it with",
                            bindings.seat.0, grip.press
                        ),
                        "Give the seat's entity a `Held` of that type.",
                    ),
                (Some(true), false) => seats.submit(bindings.seat, grip.release.clone()),
                _ => {}
            }
        }
    }
}
