//! Takes the actions of the guest's seat to the host, one at a time.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use troupe_modules::KeepAwake;
use troupe_referee::{AnyAction, Company, Refusal, Refused, Seat, Seats, StoredAction};

use super::Visit;
use crate::{
    Link, Party, limits,
    protocol::{Request, encode},
    wire::Wire,
};

const GAP: Duration = Duration::from_millis(2000 / limits::MESSAGES_PER_SECOND as u64);

#[derive(Default)]
pub(super) struct Outbox {
    waiting: VecDeque<(Seat, AnyAction)>,
    under_way: Option<(Seat, AnyAction)>,
    last_sent: Option<Instant>,
}

impl Outbox {
    pub(super) fn hear(
        &mut self,
        world: &mut World,
        refusals: impl Iterator<Item = String>,
        is_answer: bool,
    ) {
        if let Some((seat, action)) = &self.under_way {
            refusals.for_each(|reason| refuse(world, *seat, action.clone(), &reason));
        }
        self.under_way.take_if(|_| is_answer);
    }
}

fn refuse(world: &mut World, seat: Seat, action: AnyAction, reason: &str) {
    world.write_message(Refused {
        actor: None,
        seat: Some(seat),
        action,
        reason: Refusal::new(reason),
    });
}

fn own_seat(world: &World) -> Option<Seat> {
    match world.resource::<Link>() {
        Link::Joined { seat } => seat.as_ref().map(|&(seat, _)| seat),
        _ => None,
    }
}

pub(super) fn update_company(world: &mut World) {
    let Visit { picture, outbox, .. } = world.resource();
    let is_held = !matches!(world.resource(), Link::Joined { .. })
        || !picture.has_arrived()
        || world.resource::<Party>().is_gathering
        || outbox.under_way.is_some()
        || !outbox.waiting.is_empty();
    // A player who has lost the host goes on seeing their own side.
    let local = matches!(world.resource(), Link::Joined { .. }).then(|| own_seat(world));
    if let Some(Company { is_held: held, local: seats, .. }) =
        &mut world.resource_mut::<Seats>().company
    {
        *held = is_held;
        local.into_iter().for_each(|seat| *seats = seat.into_iter().collect());
    }
}

pub(super) fn send_actions(world: &mut World) {
    for (seat, action) in world.resource_mut::<Seats>().take_all() {
        let is_own = own_seat(world) == Some(seat);
        match &mut world.resource_mut::<Visit>().outbox.waiting {
            waiting if is_own && waiting.len() < Seats::BACKLOG => {
                waiting.push_back((seat, action))
            }
            _ if is_own => refuse(world, seat, action, "Too many actions are waiting already."),
            _ => refuse(world, seat, action, "You are not playing that seat now."),
        }
    }
    let outbox = &mut world.resource_mut::<Visit>().into_inner().outbox;
    if outbox.under_way.is_some() || outbox.waiting.is_empty() {
        return;
    }
    let has_rested = outbox.last_sent.is_none_or(|last| last.elapsed() >= GAP);
    if let Some((seat, action)) = outbox.waiting.pop_front_if(|_| has_rested) {
        match StoredAction::of(world, &action) {
            None => refuse(world, seat, action, "That action has no rule."),
            Some(stored) if encode(&stored).len() > limits::ACTION_BYTES => {
                refuse(world, seat, action, "That action is too large to be sent.")
            }
            Some(stored) => {
                let outbox = &mut world.resource_mut::<Visit>().into_inner().outbox;
                (outbox.under_way, outbox.last_sent) = (Some((seat, action)), Some(Instant::now()));
                world.write_message(Request::Act(stored));
                Wire::note_news(world);
            }
        }
    }
    world.write_message(KeepAwake);
}
