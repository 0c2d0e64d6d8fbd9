//! Network play for turn-based games, as just another seat.
//!
//! The host's referee is the only authority. A guest sends it actions, and is sent refusals and
//! what its own seat may see. Say what that is with [`NetAppExt`], and write a [`NetRequest`].

mod address;
mod doze;
mod guest;
mod host;
mod link;
#[cfg(feature = "draw")]
mod lobby;
mod protocol;
mod requests;
mod secrets;
mod sharing;
mod wire;

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RepliconRenetPlugins;
use troupe_history::HistoryPlugin;

pub use address::{AddressError, check_address};
pub use link::{Link, Party, Place, Presence};
#[cfg(feature = "draw")]
pub use lobby::LobbyPlugin;
pub use protocol::limits;
pub use requests::{HostOptions, JoinOptions, NetRequest};
pub use secrets::{seat_secret, strong_seed};
pub use sharing::NetAppExt;

/// What most users of this crate need.
pub mod prelude {
    #[cfg(feature = "draw")]
    pub use crate::LobbyPlugin;
    pub use crate::{HostOptions, JoinOptions, Link, NetAppExt, NetPlugin, NetRequest, Party};
}

/// Lets the app host its game, or join one. It opens no socket until it is asked to.
///
/// It is no module, since a pause would drop every guest. It adds bevy_replicon itself, and cannot
/// share that with other uses.
#[derive(Default)]
pub struct NetPlugin;

troupe_modules::shared_plugin!(NetPlugin, NetCore);

struct NetCore;

impl Plugin for NetCore {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<StatesPlugin>() {
            app.add_plugins(StatesPlugin);
        }
        // Nobody is ever authorised for replication: all that a guest learns comes in a `Report`.
        let shared = RepliconSharedPlugin { auth_method: AuthMethod::Custom };
        app.add_plugins((HistoryPlugin, RepliconPlugins.set(shared), RepliconRenetPlugins))
            .add_client_message::<protocol::Request>(Channel::Ordered)
            .add_server_message::<protocol::Report>(Channel::Ordered)
            .make_message_independent::<protocol::Report>()
            .init_resource::<Link>()
            .init_resource::<Party>()
            .add_plugins((
                sharing::plugin,
                requests::plugin,
                wire::plugin,
                host::plugin,
                guest::plugin,
                doze::plugin,
            ));
    }
}
