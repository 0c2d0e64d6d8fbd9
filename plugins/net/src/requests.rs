//! How a UI or the command line starts and ends network play.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon_renet::RenetReceive;
use troupe_modules::KeepAwake;
use troupe_referee::Seat;

use crate::{Link, Party, guest, host, limits, wire::Wire};

/// Asks for a change of [`Link`], which then tells how it went.
#[derive(Message, Clone, Debug)]
pub enum NetRequest {
    /// Opens the running game to guests.
    Host(HostOptions),
    /// Sets the running game aside, and shows the host's.
    Join(JoinOptions),
    /// Goes offline. A guest gets back the game that it had.
    Leave,
    /// On the host, opens a seat whose player is away to the next guest.
    Free(Seat),
}

/// How to host.
#[derive(Clone, Debug)]
pub struct HostOptions {
    /// Where to listen, as `HOST:PORT`. Without a host that is loopback, and port 0 is any.
    pub address: String,
    /// What guests have to know. If it is empty, one is made.
    pub token: String,
    /// The host's player.
    pub name: String,
    /// Whether the first seat is played here.
    pub takes_seat: bool,
    /// How long a player is away before the game's bot stands in. By default it never does.
    pub stand_in_after: Option<Duration>,
    /// Whether to stay with the seed. By default a game that has not begun starts anew from a
    /// [`strong_seed`](crate::strong_seed), and so do the games after one that has.
    pub keeps_seed: bool,
    /// How many may watch, up to [`limits::SPECTATORS`], which is the default.
    pub spectators: usize,
}

impl Default for HostOptions {
    fn default() -> Self {
        Self {
            address: default(),
            token: default(),
            name: default(),
            takes_seat: true,
            stand_in_after: None,
            keeps_seed: false,
            spectators: limits::SPECTATORS,
        }
    }
}

/// How to join.
#[derive(Clone, Debug, Default)]
pub struct JoinOptions {
    /// The host, as `HOST:PORT`. Without a host that is loopback.
    pub address: String,
    /// The host's token.
    pub token: String,
    /// The guest's player.
    pub name: String,
    /// The secret of a seat to take back. If no seat has it, the guest is turned away. Without one,
    /// that of the last run is tried, if the app has an `Autosave` folder to keep it in.
    pub secret: Option<String>,
    /// Whether to take no seat.
    pub watches: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<NetRequest>()
        .add_systems(PreUpdate, answer.before(RenetReceive).run_if(on_message::<NetRequest>));
}

fn answer(world: &mut World, mut cursor: Local<bevy::ecs::message::MessageCursor<NetRequest>>) {
    for request in cursor.read(world.resource()).cloned().collect::<Vec<_>>() {
        let is_busy = !matches!(world.resource(), Link::Offline | Link::Ended { .. });
        let link = match request {
            NetRequest::Host(_) | NetRequest::Join(_) if is_busy => {
                warn!("The app is in a network game already. Leave that first.");
                continue;
            }
            NetRequest::Free(seat) => {
                host::free(world, seat);
                continue;
            }
            NetRequest::Host(options) => host::open(leave(world), options),
            NetRequest::Join(options) => guest::join(leave(world), options),
            NetRequest::Leave => Ok(Link::Offline).inspect(|_| _ = leave(world)),
        };
        world.insert_resource(link.unwrap_or_else(Link::failure));
    }
    world.write_message(KeepAwake);
}

fn leave(world: &mut World) -> &mut World {
    Wire::hang_up(world);
    host::close(world);
    guest::go_home(world);
    world.insert_resource(Party::default());
    world
}
