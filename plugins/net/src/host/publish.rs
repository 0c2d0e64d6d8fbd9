//! Tells each guest what has changed for it.

use std::collections::BTreeMap;

use bevy::{ecs::message::MessageCursor, prelude::*};
use troupe_modules::Findings;
use troupe_referee::{GameWorldExt, Refused, Seat, Seats, Status};

use super::{Caller, Host, admitted, dismiss, tell};
use crate::{
    limits,
    protocol::{Report, Update},
    sharing::Sharing,
};

/// What guests have been sent, so that only changes need to follow.
#[derive(Default)]
pub(super) struct Sent {
    sections: BTreeMap<String, Vec<u8>>,
    views: BTreeMap<Option<Seat>, Vec<Vec<u8>>>,
}

impl Sent {
    /// Returns the sections that have changed.
    fn note_state(&mut self, world: &World) -> Vec<(String, Vec<u8>)> {
        let sharing = world.resource::<Sharing>();
        // After a failed step there is none, and guests keep the last position that held.
        let sections = world.snapshot().unwrap_or_default().sections.into_iter();
        let changed: Vec<_> = sections
            .filter(|(name, bytes)| {
                sharing.shares(name) && self.sections.get(&**name) != Some(bytes)
            })
            .map(|(name, bytes)| (name.into_owned(), bytes))
            .collect();
        self.sections.extend(changed.clone());
        changed
    }

    /// Returns the observer's views that have changed.
    fn note_views(&mut self, world: &World, observer: Option<Seat>) -> Vec<(usize, Vec<u8>)> {
        let views = world.resource::<Sharing>().views.values();
        let now: Vec<_> = views.map(|view| (view.look)(world, observer)).collect();
        let before = self.views.insert(observer, now.clone()).unwrap_or_default();
        now.into_iter()
            .enumerate()
            .filter(|(place, view)| before.get(*place) != Some(view))
            .collect()
    }

    fn everything(&self, observer: Option<Seat>) -> Update {
        let views = self.views.get(&observer).into_iter().flatten().cloned().enumerate();
        Update {
            sections: self.sections.clone().into_iter().collect(),
            views: views.collect(),
            ..default()
        }
    }
}

pub(super) fn publish(world: &mut World, mut cursor: Local<MessageCursor<Refused>>) {
    let guests = admitted(world);
    let mut observers: Vec<_> = guests.iter().map(|&(_, seat)| seat).collect();
    observers.sort_unstable();
    observers.dedup();
    let mut news = vec![Update::default(); observers.len()];
    world.resource_scope(|world, mut sharing: Mut<Sharing>| {
        for (kind, broadcast) in sharing.broadcasts.values_mut().enumerate() {
            for (observer, bytes) in (broadcast.overhear)(world, &observers) {
                news[observer].messages.push((kind, bytes));
            }
        }
    });
    for Refused { seat, reason, .. } in cursor.read(world.resource()) {
        if let (Some(_), Ok(observer)) = (seat, observers.binary_search(seat)) {
            news[observer].refusals.push(reason.to_string());
        }
    }
    let is_new = |&(guest, _): &(Entity, _)| {
        world.get::<Caller>(guest).is_some_and(|caller| !caller.has_seen_game)
    };
    let has_newcomer = guests.iter().any(is_new);
    world.resource_scope(|world, mut host: Mut<Host>| {
        if has_newcomer || (host.has_game_changed && !guests.is_empty()) {
            host.has_game_changed = false;
            let sections = host.sent.note_state(world);
            for (update, &observer) in news.iter_mut().zip(&observers) {
                update.sections.clone_from(&sections);
                update.views = host.sent.note_views(world, observer);
            }
        }
        for (guest, seat) in guests {
            let update = observers.binary_search(&seat).map(|observer| &news[observer]);
            update.into_iter().for_each(|update| deliver(world, &host.sent, guest, seat, update));
        }
    });
}

fn deliver(world: &mut World, sent: &Sent, guest: Entity, seat: Option<Seat>, news: &Update) {
    // What still waits while the game stands still was sent out of turn.
    let status = *world.resource::<Status>();
    let mut seats = world.resource_mut::<Seats>();
    let is_untimely =
        seat.is_some_and(|seat| status != Status::Running && seats.take(seat).is_some());
    let is_pending = seat.is_some_and(|seat| seats.pending(seat) > 0);
    let Some(mut caller) = world.get_mut::<Caller>(guest) else { return };
    let has_seen_game = std::mem::replace(&mut caller.has_seen_game, true);
    let mut update = if has_seen_game { news.clone() } else { sent.everything(seat) };
    update.refusals.append(&mut caller.refusals);
    update.refusals.extend(is_untimely.then(|| match status {
        Status::Stopped => "The host has paused the game.".to_owned(),
        _ => "It is not your turn.".to_owned(),
    }));
    update.is_answer = !is_pending && std::mem::take(&mut caller.awaits_answer);
    let parts = update.views.iter().chain(&update.messages).map(|(_, bytes)| bytes);
    let size: usize =
        parts.chain(update.sections.iter().map(|(_, bytes)| bytes)).map(Vec::len).sum();
    if size > limits::UPDATE_BYTES {
        let problem =
            format!("a guest would have to be sent {size} bytes at once, which is over 8 MiB");
        world.resource::<Findings>().warning(problem, "Share less, or send a view of it.");
        dismiss(world, guest, "The game is too large to be sent.");
    } else if update != Update::default() {
        tell(world, guest, Report::Update(update));
    }
}
