//! Makes the guest's world show what the host has sent.

use std::{collections::BTreeMap, error::Error};

use bevy::prelude::*;
use troupe_referee::{GameWorldExt, Snapshot};

use super::{Visit, end};
use crate::{
    Link, limits,
    protocol::{Report, Update, plain},
    sharing::{Adopt, Sharing},
    wire::Wire,
};

const LONGEST_REASON: usize = 1000;

/// All that the host has shown over this connection.
#[derive(Default)]
pub(super) struct Picture {
    state: Snapshot,
    views: BTreeMap<usize, Vec<u8>>,
}

impl Picture {
    pub(super) fn has_arrived(&self) -> bool {
        !self.state.sections.is_empty()
    }
}

pub(super) fn take_reports(world: &mut World) {
    for report in world.resource_mut::<Messages<Report>>().drain().collect::<Vec<_>>() {
        Wire::note_news(world);
        match report {
            Report::Farewell { reason, is_failure } => {
                return end(
                    world,
                    Link::Ended { reason: plain(&reason, LONGEST_REASON), is_failure },
                );
            }
            Report::Welcome { seat } => {
                let seat = seat.map(|(seat, secret)| (seat, plain(&secret, 64)));
                let mut visit = world.resource_mut::<Visit>();
                visit.reclaims = false;
                if let Some((_, secret)) = &seat {
                    visit.keyring.iter().for_each(|keyring| keyring.write(secret));
                    visit.options.secret = Some(secret.clone());
                }
                world.insert_resource(Link::Joined { seat });
            }
            Report::Party(mut party) => {
                for place in &mut party.places {
                    place.name = plain(&place.name, limits::NAME_LENGTH);
                }
                world.insert_resource(party);
            }
            Report::Update(update) => {
                if let Err(error) =
                    world.resource_scope(|world, mut visit| show(world, &mut visit, update))
                {
                    let reason =
                        format!("The host's game cannot be read: {error}. Use the same build.");
                    return end(world, Link::failure(plain(&reason, LONGEST_REASON)));
                }
            }
        }
    }
    super::outbox::update_company(world);
}

fn show(world: &mut World, visit: &mut Mut<Visit>, update: Update) -> Result<(), Box<dyn Error>> {
    let Update { sections, views, messages, refusals, is_answer } = update;
    let sharing = world.resource::<Sharing>();
    let adopt_views: Vec<Adopt> = sharing.views.values().map(|view| view.adopt.clone()).collect();
    let adopt_messages: Vec<Adopt> =
        sharing.broadcasts.values().map(|kind| kind.adopt.clone()).collect();
    if !sections.is_empty() || !views.is_empty() {
        let picture = &mut visit.picture;
        picture
            .state
            .sections
            .extend(sections.into_iter().map(|(name, bytes)| (name.into(), bytes)));
        picture.views.extend(views);
        // This also wipes what views have written, so all of them are adopted again.
        world.restore(&picture.state)?;
        for (&place, bytes) in &picture.views {
            adopt_views.get(place).ok_or("it has a further view")?(world, bytes)?;
        }
    }
    for (place, bytes) in messages {
        adopt_messages.get(place).ok_or("it has a further message")?(world, &bytes)?;
    }
    let refusals = refusals.iter().map(|reason| plain(reason, LONGEST_REASON));
    visit.outbox.hear(world, refusals, is_answer);
    Ok(())
}
