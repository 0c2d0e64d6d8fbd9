//! Lets an app sleep until a packet comes.

#[cfg(feature = "draw")]
mod window;

use std::{io, net::UdpSocket, time::Duration};

use bevy::prelude::*;
use mio::{Events, Interest, Poll, Token};
use troupe_modules::KeepAwake;
use troupe_referee::Pace;

use crate::wire::Wire;

/// Packets that only keep connections alive wake the app no more often than this.
const REST: Duration = Duration::from_millis(25);
/// After news there is no such rest for a while, since an answer may follow.
const ALERT: Duration = Duration::from_millis(100);
/// The longest sleep, which is also how long a line on the console can wait.
const LONGEST_NAP: Duration = Duration::from_millis(100);

struct Listener {
    poll: Poll,
    socket: mio::net::UdpSocket,
    events: Events,
}

impl Listener {
    fn wait(&mut self, most: Duration) {
        // Registering again reports a packet that is there already. An interrupt only ends the wait.
        let _ = self.poll.registry().reregister(&mut self.socket, Token(0), Interest::READABLE);
        let _ = self.poll.poll(&mut self.events, Some(most));
    }
}

pub(crate) struct Doorbell {
    /// With a window, a thread has it.
    listener: Option<Listener>,
    /// That thread ends once this is gone.
    _alive: std::sync::Arc<()>,
}

impl Doorbell {
    #[cfg_attr(not(feature = "draw"), expect(unused_variables))]
    pub(crate) fn new(world: &World, socket: &UdpSocket) -> io::Result<Self> {
        let (poll, mut socket) = (Poll::new()?, mio::net::UdpSocket::from_std(socket.try_clone()?));
        poll.registry().register(&mut socket, Token(0), Interest::READABLE)?;
        let listener = Listener { poll, socket, events: Events::with_capacity(1) };
        let _alive = std::sync::Arc::new(());
        #[cfg(feature = "draw")]
        if let Some(window) = world.get_resource::<bevy::winit::EventLoopProxyWrapper>() {
            let (window, alive) = ((**window).clone(), std::sync::Arc::downgrade(&_alive));
            let mut listener = listener;
            std::thread::Builder::new().name("doorbell".into()).spawn(move || {
                while alive.strong_count() > 0
                    && window.send_event(bevy::winit::WinitUserEvent::WakeUp).is_ok()
                {
                    std::thread::sleep(REST);
                    listener.wait(5 * LONGEST_NAP);
                }
            })?;
            return Ok(Self { listener: None, _alive });
        }
        Ok(Self { listener: Some(listener), _alive })
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, doze.run_if(resource_exists::<Wire>));
    #[cfg(feature = "draw")]
    app.add_plugins(window::plugin);
}

/// Only an app that runs flat out has nothing else to pace its frames.
fn doze(
    mut wire: ResMut<Wire>,
    pace: Res<Pace>,
    mut awake: MessageReader<KeepAwake>,
    exit: MessageReader<AppExit>,
    // Asleep on the task pool, it would hold up every other app in the process.
    _: bevy::ecs::system::NonSendMarker,
) {
    let (is_alert, awaits_receipt) = (wire.last_news.elapsed() < ALERT, wire.awaits_receipt);
    if awake.read().count() == 0
        && pace.flat_out
        && exit.is_empty()
        && let Some(listener) = &mut wire.doorbell.listener
    {
        if !is_alert {
            std::thread::sleep(REST);
        }
        listener.wait(if awaits_receipt { REST } else { LONGEST_NAP - REST });
    }
}
