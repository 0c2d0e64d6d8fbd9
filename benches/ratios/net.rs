//! What a move of Connect Four costs on the wire, and how long it takes to reach every screen.

use std::{
    net::SocketAddr,
    sync::mpsc::{Sender, channel},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_troupe::{board::BoardNetPlugin, prelude::*};

use crate::{connect_four::ConnectFour, relay::Relay, timing::percentile};

const MOVES: u64 = 100;
const THINKING: Duration = Duration::from_millis(310);
const IP_AND_UDP: usize = 28;

enum Event {
    Hosting(SocketAddr),
    Moved(Instant),
    Shown(Instant),
}

pub fn run() {
    for spectators in [0, 50] {
        let (events, heard) = channel();
        let host =
            HostOptions { address: "0".into(), token: "t".into(), takes_seat: false, ..default() };
        let mut threads = vec![spawn(NetRequest::Host(host), &events, spectators)];
        let Ok(Event::Hosting(address)) = heard.recv() else { panic!("the host has failed") };
        let relay = Relay::new(address, 0.0, Duration::ZERO);
        for guest in 0..spectators + 2 {
            let address = if guest == 0 { relay.address } else { address }.to_string();
            let join = JoinOptions { address, token: "t".into(), watches: guest >= 2, ..default() };
            threads.push(spawn(NetRequest::Join(join), &events, spectators));
        }
        let (mut delays, mut bytes) = (Vec::new(), Vec::new());
        for _ in 0..MOVES {
            let Ok(Event::Moved(moved)) = heard.recv() else { panic!("a move was expected") };
            relay.traffic.lock().unwrap().packets.clear();
            let shown = heard.iter().take(spectators + 2).map(|event| match event {
                Event::Shown(at) => (at - moved).as_secs_f64() * 1000.0,
                _ => panic!("a move came before all had seen the last"),
            });
            delays.push(shown.fold(0.0, f64::max));
            std::thread::sleep(Duration::from_millis(30));
            let packets = std::mem::take(&mut relay.traffic.lock().unwrap().packets);
            bytes
                .push(packets.iter().map(|packet| packet.len() + IP_AND_UDP).sum::<usize>() as f64);
        }
        threads.into_iter().for_each(|thread| thread.join().unwrap());
        let [median, worst] = [50, 100].map(|percent| percentile(&mut delays, percent));
        println!(
            "net, 2 players and {spectators} spectators: the last screen has a move after {median:.1} ms \
             (worst {worst:.1} ms); {} bytes a move for one player",
            percentile(&mut bytes, 50)
        );
    }
}

/// A headless app on a thread of its own.
fn spawn(
    request: NetRequest,
    events: &Sender<Event>,
    spectators: usize,
) -> std::thread::JoinHandle<()> {
    let events = events.clone();
    std::thread::spawn(move || {
        let board = BoardPlugin::<ConnectFour> { players: vec![Player::Human; 2], ..default() };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, board, BoardNetPlugin::<ConnectFour>::default()));
        app.world_mut().resource_mut::<NextGame>().endless = true;
        app.world_mut().resource_mut::<Pace>().flat_out = true;
        app.world_mut().write_message(request);
        let mut app = crate::timing::start(app);
        if let Link::Hosting { address, .. } = app.world().resource() {
            events.send(Event::Hosting(*address)).unwrap();
        }
        let mut last = (0, Instant::now());
        let play = move |(sitting, progress): (Res<Match<ConnectFour>>, Res<Progress>),
                         party: Res<Party>,
                         mut seats: ResMut<Seats>| {
            if !seats.is_guest() {
                return;
            } else if progress.steps != last.0 {
                last = (progress.steps, Instant::now());
                events.send(Event::Shown(last.1)).unwrap();
            }
            let is_ready =
                party.spectators == spectators && !seats.is_held() && progress.steps < MOVES;
            if !is_ready && progress.steps == 0 {
                last.1 = Instant::now();
            }
            let due = sitting.due().find(|&seat| seats.is_local_human(seat));
            if let Some(seat) = due.filter(|_| is_ready && last.1.elapsed() > THINKING) {
                events.send(Event::Moved(Instant::now())).unwrap();
                seats.submit(seat, Play(sitting.legal_moves(seat)[0]));
            }
        };
        app.add_systems(Update, play);
        while app.world().resource::<Progress>().steps < MOVES {
            app.update();
        }
    })
}
