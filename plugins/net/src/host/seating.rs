//! Who gets which seat.

use std::time::Instant;

use bevy::prelude::*;
use troupe_history::ContinueOffer;
use troupe_modules::KeepAwake;
use troupe_referee::{Company, Dice, NextGame, Progress, Seat, Seats};

use super::{Caller, Host, Stage, admitted, dismiss, tell};
use crate::{
    Party, Place, Presence, limits,
    protocol::{Hello, Report, plain},
    seat_secret,
    secrets::random_secret,
};

pub(super) struct Chair {
    name: String,
    holder: Option<Entity>,
    /// Any of these takes it. With none it is open.
    secrets: Vec<String>,
    /// Its player from before it was freed still knows the secret that follows from the seed.
    was_freed: bool,
    last_seen: Instant,
}

pub(crate) fn free(world: &mut World, seat: Seat) {
    let Some(mut host) = world.get_resource_mut::<Host>() else { return };
    if let Some(chair) = host.chairs.get_mut(&seat).filter(|chair| chair.holder.is_none()) {
        (chair.name, chair.secrets, chair.was_freed) = (String::new(), Vec::new(), true);
    }
}

pub(super) fn seat_guests(world: &mut World, seated: &mut QueryState<&Seat>) {
    let mut seats: Vec<_> = seated.iter(world).copied().collect();
    seats.sort_unstable();
    seats.dedup();
    // A game that is about to be replaced must not be dealt out.
    let is_settled =
        !world.contains_resource::<ContinueOffer>() && !world.resource::<NextGame>().is_pending();
    let (party, company) = world.resource_scope(|world, mut host: Mut<Host>| {
        if is_settled {
            host.set_chairs(world, &seats);
            host.admit_callers(world);
        }
        host.take_stock(world, &seats, is_settled)
    });
    world.resource_mut::<Seats>().company = Some(company);
    if world.resource_mut::<Party>().set_if_neq(party.clone()) {
        world.write_message(KeepAwake);
        for (guest, _) in admitted(world) {
            tell(world, guest, Report::Party(party.clone()));
        }
    }
}

impl Host {
    fn presence_without_guest(
        &self,
        world: &World,
        seats: &[Seat],
        seat: Seat,
    ) -> Option<Presence> {
        if world.resource::<Seats>().bot_seats().contains(&seat) {
            Some(Presence::Bot)
        } else {
            (self.options.takes_seat && seats.first() == Some(&seat)).then_some(Presence::Host)
        }
    }

    /// Follows the game, which may have been restarted or loaded with other seats and another seed.
    fn set_chairs(&mut self, world: &mut World, seats: &[Seat]) {
        let (seed, has_begun) =
            (world.resource::<Dice>().seed(), world.resource::<Progress>().steps > 0);
        let is_other_game = self.seed.replace(seed) != Some(seed);
        let mut old = std::mem::take(&mut self.chairs);
        for &seat in seats {
            if self.presence_without_guest(world, seats, seat).is_some() {
                continue;
            }
            let mut chair = old.remove(&seat).unwrap_or(Chair {
                name: String::new(),
                holder: None,
                secrets: Vec::new(),
                was_freed: false,
                last_seen: Instant::now(),
            });
            let is_here = |&holder: &Entity| {
                matches!(world.get(holder), Some(Caller { stage: Stage::Admitted(_), .. }))
            };
            chair.holder = chair.holder.filter(is_here);
            if is_other_game && (has_begun || !chair.secrets.is_empty()) {
                // The first stays good, since that is the one that was written down.
                chair.secrets.truncate(1);
                chair.secrets.push(seat_secret(world, seat));
                let welcome = Report::Welcome { seat: Some((seat, seat_secret(world, seat))) };
                chair.holder.into_iter().for_each(|holder| tell(world, holder, welcome.clone()));
            }
            self.chairs.insert(seat, chair);
        }
        for holder in old.into_values().filter_map(|chair| chair.holder) {
            welcome(world, holder, None);
        }
    }

    fn admit_callers(&mut self, world: &mut World) {
        let greeting = |(entity, caller): (Entity, &Caller)| match &caller.stage {
            Stage::Greeting(hello, reclaims) => {
                Some((caller.since, entity, hello.clone(), *reclaims))
            }
            _ => None,
        };
        let mut callers: Vec<_> =
            world.query::<(Entity, &Caller)>().iter(world).filter_map(greeting).collect();
        callers.sort_by_key(|&(since, ..)| since);
        for (_, caller, hello, reclaims) in callers {
            self.admit(world, caller, hello, reclaims);
        }
    }

    fn admit(&mut self, world: &mut World, caller: Entity, hello: Hello, reclaims: bool) {
        let secret = hello.secret.map(|secret| secret.trim().to_lowercase());
        let is_theirs = |seat: Seat, chair: &Chair| {
            // A host that restarts before the first move has open seats, with the same secrets.
            let is_untaken = chair.secrets.is_empty() && !chair.was_freed;
            secret.as_ref().is_some_and(|own| {
                chair.secrets.contains(own) || (is_untaken && *own == seat_secret(world, seat))
            })
        };
        let chairs = self.chairs.iter_mut().filter(|_| !hello.watches);
        let chair = chairs
            .filter(|(seat, chair)| {
                is_theirs(**seat, chair) || (chair.secrets.is_empty() && !reclaims)
            })
            .min_by_key(|(seat, chair)| !is_theirs(**seat, chair));
        let Some((&seat, chair)) = chair else {
            if reclaims {
                let reason = "No seat has that secret. Check it, or join without one.";
                return dismiss(world, caller, reason);
            } else if spectators(world) < self.options.spectators.min(limits::SPECTATORS) {
                return welcome(world, caller, None);
            }
            return dismiss(world, caller, "The game has no room for another spectator.");
        };
        if let Some(earlier) = chair.holder.replace(caller) {
            dismiss(world, earlier, "Somebody with your seat's secret has taken it over.");
        }
        if chair.secrets.is_empty() {
            chair.secrets.push(if chair.was_freed {
                random_secret()
            } else {
                seat_secret(world, seat)
            });
        }
        if !hello.name.is_empty() {
            chair.name = plain(&hello.name, limits::NAME_LENGTH);
        }
        welcome(world, caller, chair.secrets.last().map(|secret| (seat, secret.clone())));
    }

    fn take_stock(
        &mut self,
        world: &mut World,
        seats: &[Seat],
        is_settled: bool,
    ) -> (Party, Company) {
        let mut places = Vec::new();
        for &seat in seats {
            let without_guest = self.presence_without_guest(world, seats, seat);
            let (name, presence) = match self.chairs.get_mut(&seat) {
                None if without_guest == Some(Presence::Host) => {
                    (self.options.name.clone(), Presence::Host)
                }
                None => (String::new(), without_guest.unwrap_or(Presence::Open)),
                Some(chair) if chair.holder.is_some() => {
                    chair.last_seen = Instant::now();
                    (chair.name.clone(), Presence::Guest)
                }
                Some(chair) if chair.secrets.is_empty() => (String::new(), Presence::Open),
                Some(chair) => {
                    let wait = self.options.stand_in_after;
                    let is_overdue = wait.is_some_and(|wait| chair.last_seen.elapsed() >= wait);
                    (
                        chair.name.clone(),
                        if is_overdue { Presence::StandIn } else { Presence::Away },
                    )
                }
            };
            places.push(Place { seat, name, presence });
        }
        let having = |presence| -> Vec<_> {
            places
                .iter()
                .filter(|place| place.presence == presence)
                .map(|place| place.seat)
                .collect()
        };
        let has_begun = world.resource::<Progress>().steps > 0;
        let is_gathering = !is_settled || (!has_begun && !having(Presence::Open).is_empty());
        let company = Company {
            is_guest: false,
            is_held: is_gathering,
            local: having(Presence::Host),
            stand_ins: having(Presence::StandIn),
        };
        (Party { places, spectators: spectators(world), is_gathering }, company)
    }
}

fn spectators(world: &mut World) -> usize {
    admitted(world).iter().filter(|(_, seat)| seat.is_none()).count()
}

fn welcome(world: &mut World, guest: Entity, seat: Option<(Seat, String)>) {
    let Some(mut caller) = world.get_mut::<Caller>(guest) else { return };
    caller.stage = Stage::Admitted(seat.as_ref().map(|&(seat, _)| seat));
    caller.has_seen_game = false;
    tell(world, guest, Report::Welcome { seat });
    tell(world, guest, Report::Party(world.resource::<Party>().clone()));
}
