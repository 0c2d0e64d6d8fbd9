//! The side that only shows the game: how it connects, and connects again.

mod keyring;
mod mirror;
mod outbox;

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RenetClient;
use troupe_flow::FrameSystems;
use troupe_history::ContinueOffer;
use troupe_modules::KeepAwake;
use troupe_referee::{Company, GameWorldExt, Seats, Snapshot};

use crate::{
    JoinOptions, Link,
    address::resolve,
    limits,
    protocol::{Edition, Hello, Request, plain},
    wire::Wire,
};

/// How long a host has to answer at first. It meets a wrong token with silence.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);
/// How long one that was there has to come back.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Resource)]
struct Visit {
    options: JoinOptions,
    address: SocketAddr,
    /// The app's own game, for when it leaves.
    home: Snapshot,
    keyring: Option<keyring::Keyring>,
    /// Whether the secret was given, and not remembered from a game that may be long over.
    reclaims: bool,
    /// When the connection was last there, or else when the first was tried.
    last_contact: Instant,
    has_greeted: bool,
    picture: mirror::Picture,
    outbox: outbox::Outbox,
}

pub(crate) fn plugin(app: &mut App) {
    let is_visiting = resource_exists::<Visit>;
    app.add_systems(
        RunFixedMainLoop,
        (mirror::take_reports, stay_connected)
            .chain()
            .before(FrameSystems::Process)
            .run_if(is_visiting),
    )
    .add_systems(PostUpdate, outbox::send_actions.before(ClientSystems::Send).run_if(is_visiting));
}

pub(crate) fn join(world: &mut World, mut options: JoinOptions) -> Result<Link, String> {
    let mut address = resolve(&options.address).map_err(|error| error.to_string())?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    if options.token.trim().is_empty() {
        return Err("Joining needs the token that the host shows.".to_owned());
    } else if world.contains_resource::<ContinueOffer>() {
        return Err("Say first whether to continue the last game.".to_owned());
    }
    let home = world.snapshot().map_err(|error| format!("Cannot join: {error}."))?;
    let keyring = keyring::Keyring::open(world).filter(|_| !options.watches);
    let reclaims = options.secret.is_some() && !options.watches;
    options.secret = options.secret.or_else(|| keyring.as_ref()?.read());
    world.resource_mut::<Seats>().company =
        Some(Company { is_guest: true, is_held: true, ..default() });
    world.insert_resource(Visit {
        options,
        address,
        home,
        keyring,
        reclaims,
        last_contact: Instant::now(),
        has_greeted: false,
        picture: default(),
        outbox: default(),
    });
    Ok(Link::Joining)
}

pub(crate) fn go_home(world: &mut World) {
    if let Some(visit) = world.remove_resource::<Visit>() {
        world.resource_mut::<Seats>().company = None;
        world
            .restore(&visit.home)
            .unwrap_or_else(|error| warn!("Cannot go back to the game: {error}."));
    }
}

fn end(world: &mut World, link: Link) {
    Wire::hang_up(world);
    world.insert_resource(link);
    world.write_message(KeepAwake);
}

fn stay_connected(world: &mut World) {
    let is_first = match world.resource::<Link>() {
        Link::Ended { .. } => return,
        link => *link == Link::Joining,
    };
    let client = world.get_resource::<RenetClient>();
    let (is_lost, is_connected) =
        client.map_or((false, false), |client| (client.is_disconnected(), client.is_connected()));
    let is_ready = *world.resource::<State<ClientState>>() == ClientState::Connected;
    let was_denied = world.get_resource().is_some_and(Wire::was_denied);
    let mut visit = world.resource_mut::<Visit>();
    let (address, token) = (visit.address, visit.options.token.clone());
    if is_connected {
        visit.last_contact = Instant::now();
        if is_ready && !std::mem::replace(&mut visit.has_greeted, true) {
            greet(world);
        }
    } else if was_denied && is_first {
        end(world, Link::failure(format!("The host at {address} has no room for anybody else.")));
    } else if visit.last_contact.elapsed() > if is_first { FIRST_PATIENCE } else { PATIENCE } {
        let cure = if is_first {
            "Check the address and the token."
        } else {
            "Join again once it is back."
        };
        end(world, Link::failure(format!("The host at {address} does not answer. {cure}")));
    } else if is_lost {
        // Replicon has to see a frame with no client before it takes the next for new.
        (visit.has_greeted, visit.picture, visit.outbox) = default();
        end(world, if is_first { Link::Joining } else { Link::Rejoining });
    } else if !world.contains_resource::<Wire>()
        && let Err(error) = Wire::call(world, address, &token)
    {
        end(world, Link::failure(format!("Cannot call {address}: {error}.")));
    }
}

fn greet(world: &mut World) {
    let Visit { options, reclaims, .. } = world.resource();
    let JoinOptions { name, secret, watches, .. } = options;
    let hello = Hello {
        edition: Edition::of(world),
        name: plain(name, limits::NAME_LENGTH),
        secret: secret.as_ref().map(|secret| plain(secret, 64)),
        watches: *watches,
    };
    let request = if *reclaims { Request::Reclaim(hello) } else { Request::Hello(hello) };
    world.write_message(request);
    Wire::note_news(world);
}
