//! What comes in, and who is thrown out.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_replicon::{prelude::*, shared::backend::connected_client::NetworkId};
use troupe_referee::{Seat, Seats, StoredAction};

use super::{Caller, Stage, dismiss};
use crate::{
    Party, limits,
    protocol::{Edition, Request},
    sharing::Sharing,
    wire::{REQUESTS, Wire},
};

/// How long a farewell has to arrive.
const NOTICE: Duration = Duration::from_secs(1);

/// Runs ahead of replicon's decoding, so that junk counts too.
pub(super) fn enforce_limits(
    messages: Res<ServerMessages>,
    wire: Res<Wire>,
    mut callers: Query<(Entity, &mut Caller, &NetworkId, &ConnectedClientStats)>,
    mut commands: Commands,
) {
    for (sender, _) in messages.iter_received(REQUESTS) {
        callers.get_mut(sender).into_iter().for_each(|(_, mut caller, ..)| caller.tally.1 += 1);
    }
    for (entity, mut caller, id, stats) in &mut callers {
        let is_flooding = caller.tally.1 > limits::MESSAGES_PER_SECOND
            || stats.received_bps > limits::BYTES_PER_SECOND as f64;
        // A guest chooses renet's timeout itself, so that cannot be relied on.
        let is_gone = wire.silence(id.get()).is_some_and(|silence| silence > limits::SILENCE);
        let is_overdue = match caller.stage {
            Stage::Silent => caller.since.elapsed() > limits::SILENCE,
            Stage::Dismissed => caller.since.elapsed() > NOTICE,
            _ => false,
        };
        if is_gone || is_overdue {
            commands.entity(entity).despawn();
        } else if is_flooding && !matches!(caller.stage, Stage::Dismissed) {
            let reason = "The host has dropped you for sending too much.";
            commands.queue(move |world: &mut World| dismiss(world, entity, reason));
        }
        if caller.tally.0.elapsed() >= Duration::from_secs(1) {
            caller.tally = (Instant::now(), 0);
        }
    }
}

pub(super) fn take_requests(world: &mut World) {
    let requests: Vec<_> = world.resource_mut::<Messages<FromClient<Request>>>().drain().collect();
    for FromClient { client_id, message } in requests {
        let Some(entity) = client_id.entity() else { continue };
        let Some(mut caller) = world.get_mut::<Caller>(entity) else { continue };
        let reclaims = matches!(message, Request::Reclaim(_));
        match (&caller.stage, message) {
            (Stage::Silent, Request::Hello(hello) | Request::Reclaim(hello)) => {
                let edition = hello.edition.clone();
                caller.stage = Stage::Greeting(hello, reclaims);
                if let Some(objection) = Edition::of(world).objection(&edition) {
                    dismiss(world, entity, objection);
                }
            }
            // One action at a time keeps a guest from filling its seat's queue.
            (&Stage::Admitted(seat), Request::Act(action)) if !caller.awaits_answer => {
                caller.awaits_answer = true;
                if let Err(reason) = submit(world, seat, &action)
                    && let Some(mut caller) = world.get_mut::<Caller>(entity)
                {
                    caller.refusals.push(reason.to_owned());
                }
            }
            _ => continue,
        }
        Wire::note_news(world);
    }
}

fn submit(
    world: &mut World,
    seat: Option<Seat>,
    action: &StoredAction,
) -> Result<(), &'static str> {
    let seat = seat.ok_or("You are only watching.")?;
    let action = action.read(world).ok_or("The host knows no such action.")?;
    if world.resource::<Sharing>().host_only.contains(&action.kind()) {
        return Err("Only the host can do that.");
    } else if world.resource::<Party>().is_gathering {
        return Err("The game has not begun.");
    }
    world.resource_mut::<Seats>().submit(seat, action);
    Ok(())
}
