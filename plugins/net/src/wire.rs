//! Opens renet's encrypted transport, and moves its packets.
//!
//! We drive it ourselves, and not through bevy_renet's systems, for two reasons: it panics on some
//! junk, and two ends that send in every frame acknowledge each other's acknowledgements for ever.

use std::{
    cell::Cell,
    error::Error,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    panic,
    sync::Once,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::{
    RenetChannelsExt, RenetClient, RenetClientPlugin, RenetReceive, RenetSend, RenetServer,
    RenetServerPlugin,
    netcode::{
        ClientAuthentication, ConnectToken, NetcodeClientTransport, NetcodeDisconnectReason,
        NetcodeServerTransport, ServerAuthentication, ServerConfig, generate_random_bytes,
    },
    renet::{ChannelConfig, ConnectionConfig, SendType},
};
use troupe_flow::EndFrame;
use troupe_modules::{Faults, KeepAwake};

use crate::{
    doze::Doorbell,
    limits,
    protocol::{Report, encode},
    secrets::key_of,
};

/// It never changes, since renet meets another with silence.
const PROTOCOL_ID: u64 = u64::from_be_bytes(*b"troupe\0\0");
/// Renet's tokens have to name the host. Behind a relay the two ends know it by different
/// addresses, so both name this one, to which nothing is ever sent.
const ALIAS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
/// Less than one of renet's slices, so that a host never takes a sliced message.
const REQUEST_MEMORY: usize = 1199;
const REPORT_MEMORY: usize = 2 * limits::UPDATE_BYTES;
const RESEND: Duration = Duration::from_millis(250);
const BUSY_GAP: Duration = Duration::from_millis(20);
const IDLE_GAP: Duration = Duration::from_millis(200);
/// How long a side that leaves waits for its last words to arrive.
const PARTING: Duration = Duration::from_secs(2);
const MOST_JUNK: usize = 500;
/// Our channels are the first after replicon's own.
pub(crate) const REQUESTS: u8 = 1;
const REPORTS: u8 = 2;

enum End {
    Host(Box<NetcodeServerTransport>),
    Guest(Box<NetcodeClientTransport>),
}

#[derive(Resource)]
pub(crate) struct Wire {
    end: End,
    pub(crate) doorbell: Doorbell,
    /// When a message last came or went.
    pub(crate) last_news: Instant,
    last_sent: Instant,
    pub(crate) awaits_receipt: bool,
}

pub(crate) fn plugin(app: &mut App) {
    let receive = receive
        .in_set(RenetReceive)
        .after(RenetServerPlugin::update_system)
        .after(RenetClientPlugin::update_system)
        .before(RenetServerPlugin::emit_server_events_system);
    app.add_systems(PreUpdate, receive.run_if(resource_exists::<Wire>))
        .add_systems(PostUpdate, send.in_set(RenetSend).run_if(resource_exists::<Wire>))
        .add_systems(EndFrame, Wire::hang_up.run_if(on_message::<AppExit>));
}

fn config(world: &World) -> ConnectionConfig {
    let limited = |channels: Vec<ChannelConfig>, most| {
        let limit = |mut channel: ChannelConfig| {
            if let SendType::ReliableOrdered { resend_time } = &mut channel.send_type {
                *resend_time = RESEND;
            }
            ChannelConfig { max_memory_usage_bytes: most, ..channel }
        };
        channels.into_iter().map(limit).collect()
    };
    let channels = world.resource::<RepliconChannels>();
    ConnectionConfig {
        server_channels_config: limited(channels.server_configs(), REPORT_MEMORY),
        client_channels_config: limited(channels.client_configs(), REQUEST_MEMORY),
        ..default()
    }
}

impl Wire {
    /// Returns the address that it got. Both ends' clocks start at zero, so they need not agree.
    pub(crate) fn listen(
        world: &mut World,
        address: SocketAddr,
        token: &str,
    ) -> std::io::Result<SocketAddr> {
        let socket = UdpSocket::bind(address)?;
        let (address, doorbell) = (socket.local_addr()?, Doorbell::new(world, &socket)?);
        let server = ServerConfig {
            current_time: Duration::ZERO,
            max_clients: limits::CONNECTIONS,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![ALIAS],
            authentication: ServerAuthentication::Secure { private_key: key_of(token) },
        };
        let end = End::Host(Box::new(NetcodeServerTransport::new(server, socket)?));
        world.insert_resource(RenetServer::new(config(world)));
        Self::insert(world, end, doorbell);
        Ok(address)
    }

    pub(crate) fn call(
        world: &mut World,
        host: SocketAddr,
        token: &str,
    ) -> Result<(), Box<dyn Error>> {
        let own = match host.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((own, 0))?;
        let doorbell = Doorbell::new(world, &socket)?;
        let mut connect_token = ConnectToken::generate(
            Duration::ZERO,
            PROTOCOL_ID,
            u32::MAX.into(),
            u64::from_le_bytes(generate_random_bytes()),
            limits::SILENCE.as_secs() as i32,
            vec![ALIAS],
            None,
            &key_of(token),
        )?;
        connect_token.server_addresses[0] = Some(host);
        let authentication = ClientAuthentication::Secure { connect_token };
        let transport = NetcodeClientTransport::new(Duration::ZERO, authentication, socket)?;
        world.insert_resource(RenetClient::new(config(world)));
        Self::insert(world, End::Guest(Box::new(transport)), doorbell);
        Ok(())
    }

    fn insert(world: &mut World, end: End, doorbell: Doorbell) {
        let now = Instant::now();
        world.insert_resource(Self {
            end,
            doorbell,
            last_news: now,
            last_sent: now,
            awaits_receipt: false,
        });
    }

    /// Has this frame send its packets, and the next one follow at once.
    pub(crate) fn note_news(world: &mut World) {
        world.write_message(KeepAwake);
        world
            .get_resource_mut::<Self>()
            .into_iter()
            .for_each(|mut wire| wire.last_news = Instant::now());
    }

    /// On the host, how long a connection has been silent.
    pub(crate) fn silence(&self, client: u64) -> Option<Duration> {
        let End::Host(transport) = &self.end else { return None };
        transport.time_since_last_received_packet(client)
    }

    /// On a guest, whether the host has no connection left.
    pub(crate) fn was_denied(&self) -> bool {
        let End::Guest(transport) = &self.end else { return false };
        transport.disconnect_reason() == Some(NetcodeDisconnectReason::ConnectionDenied)
    }

    /// Delivers what is under way, says goodbye, and closes the socket.
    pub(crate) fn hang_up(world: &mut World) {
        let farewell =
            Report::Farewell { reason: "The host has closed the game.".into(), is_failure: false };
        let mut server = world.remove_resource::<RenetServer>();
        let mut client = world.remove_resource::<RenetClient>();
        let Some(mut wire) = world.remove_resource::<Self>() else { return };
        server.iter_mut().for_each(|server| server.broadcast_message(REPORTS, encode(&farewell)));
        let (began, nap) = (Instant::now(), Duration::from_millis(5));
        loop {
            wire.send(server.as_mut(), client.as_mut());
            if !wire.awaits_receipt || began.elapsed() > PARTING {
                break;
            }
            std::thread::sleep(nap);
            server.iter_mut().for_each(|server| server.update(nap));
            client.iter_mut().for_each(|client| client.update(nap));
            wire.receive(nap, server.as_mut(), client.as_mut());
        }
        // A host that cut its guests off could wipe what they have received but not yet read.
        if let End::Guest(transport) = &mut wire.end {
            transport.disconnect();
        }
    }

    fn receive(
        &mut self,
        mut passed: Duration,
        mut server: Option<&mut RenetServer>,
        mut client: Option<&mut RenetClient>,
    ) {
        for _ in 0..MOST_JUNK {
            let passed = std::mem::take(&mut passed);
            // A failure shows as a lost connection.
            let update = || match (&mut self.end, &mut server, &mut client) {
                (End::Host(transport), Some(server), _) => _ = transport.update(passed, server),
                (End::Guest(transport), _, Some(client)) => _ = transport.update(passed, client),
                _ => {}
            };
            if survives(update) {
                break;
            }
        }
    }

    fn send(&mut self, server: Option<&mut RenetServer>, client: Option<&mut RenetClient>) {
        self.last_sent = Instant::now();
        self.awaits_receipt = match (&mut self.end, server, client) {
            (End::Host(transport), Some(server), _) => {
                transport.send_packets(server);
                let mut guests = server.clients_id_iter();
                guests.any(|guest| !server.can_send_message(guest, REPORTS, REPORT_MEMORY))
            }
            (End::Guest(transport), _, Some(client)) if client.is_connected() => {
                transport.send_packets(client).is_ok()
                    && !client.can_send_message(REQUESTS, REQUEST_MEMORY)
            }
            _ => false,
        };
    }
}

fn receive(
    mut wire: ResMut<Wire>,
    time: Res<Time<Real>>,
    mut server: Option<ResMut<RenetServer>>,
    mut client: Option<ResMut<RenetClient>>,
) {
    wire.receive(time.delta(), server.as_deref_mut(), client.as_deref_mut());
}

fn send(
    mut wire: ResMut<Wire>,
    mut server: Option<ResMut<RenetServer>>,
    mut client: Option<ResMut<RenetClient>>,
) {
    let gap = if wire.awaits_receipt { BUSY_GAP } else { IDLE_GAP };
    if wire.last_news >= wire.last_sent || wire.last_sent.elapsed() >= gap {
        wire.send(server.as_deref_mut(), client.as_deref_mut());
    }
}

/// Renet trusts a packet's length prefix before it checks the signature. Such a panic has changed
/// nothing, and is not worth a line in the log.
fn survives(work: impl FnOnce()) -> bool {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HUSH: Once = Once::new();
    HUSH.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_EXPECTED.get() {
                hook(panic);
            }
        }));
    });
    IS_EXPECTED.set(true);
    let has_survived = Faults::catch(work).is_ok();
    IS_EXPECTED.set(false);
    has_survived
}
