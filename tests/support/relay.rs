//! Stands between one guest and its host on loopback, and can treat their packets badly.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use bevy_troupe::{prelude::*, referee::rand::SeedableRng};

#[derive(Default)]
pub struct Traffic {
    /// Every packet that came, in either direction.
    pub packets: Vec<Vec<u8>>,
    /// Packets to slip to the host, as if from the guest.
    pub forged: Vec<Vec<u8>>,
}

pub struct Relay {
    pub address: SocketAddr,
    pub traffic: Arc<Mutex<Traffic>>,
}

impl Relay {
    /// Each packet is lost with this chance, or else held for up to so long, which reorders them.
    pub fn new(host: SocketAddr, loss: f64, delay: Duration) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
        let relay = Self { address: socket.local_addr().unwrap(), traffic: Arc::default() };
        let traffic = Arc::downgrade(&relay.traffic);
        std::thread::spawn(move || pass_on(&socket, host, loss, delay, &traffic));
        relay
    }
}

fn pass_on(
    socket: &UdpSocket,
    host: SocketAddr,
    loss: f64,
    delay: Duration,
    traffic: &Weak<Mutex<Traffic>>,
) {
    let (mut dice, mut guest, mut held) = (Stream::seed_from_u64(1), host, Vec::new());
    let mut buffer = [0; 2000];
    while let Some(traffic) = traffic.upgrade() {
        if let Ok((length, from)) = socket.recv_from(&mut buffer) {
            guest = if from == host { guest } else { from };
            traffic.lock().unwrap().packets.push(buffer[..length].to_vec());
            if !dice.random_bool(loss) {
                let due = Instant::now() + delay.mul_f64(dice.random());
                held.push((
                    due,
                    if from == host { guest } else { host },
                    buffer[..length].to_vec(),
                ));
            }
        }
        let forged = std::mem::take(&mut traffic.lock().unwrap().forged);
        held.extend(forged.into_iter().map(|packet| (Instant::now(), host, packet)));
        for (_, to, packet) in held.extract_if(.., |(due, ..)| *due <= Instant::now()) {
            // The receiver may have been killed.
            let _ = socket.send_to(&packet, to);
        }
    }
}
