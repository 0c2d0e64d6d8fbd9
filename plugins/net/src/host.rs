//! The side that has the referee.

mod door;
mod publish;
mod seating;

use std::{collections::BTreeMap, time::Instant};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use troupe_flow::FrameSystems;
use troupe_history::HistorySystems;
use troupe_referee::{NextGame, Progress, Seat, Seats, add_listener};

use crate::{
    HostOptions, Link,
    address::resolve,
    limits,
    protocol::{Hello, Report, plain},
    secrets::{random_secret, strong_seed},
    wire::Wire,
};

pub(crate) use seating::free;

#[derive(Resource)]
struct Host {
    options: HostOptions,
    /// The seats that are for guests.
    chairs: BTreeMap<Seat, seating::Chair>,
    /// The seed that the chairs' secrets follow from.
    seed: Option<u64>,
    sent: publish::Sent,
    has_game_changed: bool,
}

/// What the host knows of a connection.
#[derive(Component)]
struct Caller {
    stage: Stage,
    since: Instant,
    /// The messages that it has sent since this time.
    tally: (Instant, usize),
    has_seen_game: bool,
    awaits_answer: bool,
    refusals: Vec<String>,
}

enum Stage {
    Silent,
    /// With whether it wants no seat but that of its secret.
    Greeting(Hello, bool),
    /// With a seat, or as a spectator.
    Admitted(Option<Seat>),
    /// It has been told why, and is cut off once that has had time to arrive.
    Dismissed,
}

impl Default for Caller {
    fn default() -> Self {
        Self {
            stage: Stage::Silent,
            since: Instant::now(),
            tally: (Instant::now(), 0),
            has_seen_game: false,
            awaits_answer: false,
            refusals: Vec::new(),
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    add_listener(app, |world, _| {
        world
            .get_resource_mut::<Host>()
            .into_iter()
            .for_each(|mut host| host.has_game_changed = true)
    });
    app.register_required_components::<ConnectedClient, Caller>()
        .add_systems(
            PreUpdate,
            (
                door::enforce_limits
                    .after(ServerSystems::ReceivePackets)
                    .before(ServerSystems::Receive),
                (door::take_requests, seating::seat_guests).chain().after(ServerSystems::Receive),
            )
                .run_if(resource_exists::<Host>),
        )
        .add_systems(
            RunFixedMainLoop,
            publish::publish
                .after(FrameSystems::Process)
                .after(HistorySystems::Requests)
                .run_if(resource_exists::<Host>),
        );
}

pub(crate) fn open(world: &mut World, mut options: HostOptions) -> Result<Link, String> {
    let wanted = resolve(&options.address).map_err(|error| error.to_string())?;
    let token = Some(options.token.trim().to_owned()).filter(|token| !token.is_empty());
    let token = token.unwrap_or_else(random_secret);
    let address = Wire::listen(world, wanted, &token).map_err(|error| {
        format!(
            "Cannot listen on {wanted}: {error}. Try another port, or an address of this machine."
        )
    })?;
    if !options.keeps_seed {
        let has_begun = world.resource::<Progress>().steps > 0;
        let mut next = world.resource_mut::<NextGame>();
        next.seed = strong_seed();
        if !has_begun {
            next.start();
        }
    }
    options.name = plain(&options.name, limits::NAME_LENGTH);
    world.insert_resource(Host {
        options,
        chairs: default(),
        seed: None,
        sent: default(),
        has_game_changed: true,
    });
    Ok(Link::Hosting { address, token })
}

pub(crate) fn close(world: &mut World) {
    if world.remove_resource::<Host>().is_some() {
        world.resource_mut::<Seats>().company = None;
    }
}

fn tell(world: &mut World, caller: Entity, message: Report) {
    world.write_message(ToClients { targets: SendTargets::Single(caller.into()), message });
    Wire::note_news(world);
}

fn dismiss(world: &mut World, caller: Entity, reason: impl Into<String>) {
    if let Some(mut state) = world.get_mut::<Caller>(caller) {
        (state.stage, state.since) = (Stage::Dismissed, Instant::now());
        tell(world, caller, Report::Farewell { reason: reason.into(), is_failure: true });
    }
}

/// Each guest that has been let in, with its seat.
fn admitted(world: &mut World) -> Vec<(Entity, Option<Seat>)> {
    let seat_of = |(entity, caller): (Entity, &Caller)| match caller.stage {
        Stage::Admitted(seat) => Some((entity, seat)),
        _ => None,
    };
    world.query::<(Entity, &Caller)>().iter(world).filter_map(seat_of).collect()
}
