//! Network play, on loopback.

mod any_game;
mod misbehaviour;
mod processes;
mod seats;
mod secrets;

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use bevy::time::TimeUpdateStrategy;
use bevy_troupe::{
    board::{BoardNetPlugin, Budget},
    net::Presence,
};

use crate::{
    common::*,
    tictactoe::{Cell, Piece, Place, TicTacToe},
};

const TOKEN: &str = "open sesame";
const HOST: usize = 0;

/// Apps in one process, which take their frames in turn. The first is the host.
#[derive(Deref, DerefMut)]
struct Room(Vec<TestGame>);

fn board<G: Game>(seats: usize) -> TestGame {
    TestGame::new(3, move |app: &mut App| {
        let players = vec![Player::Human; seats];
        app.add_plugins((
            BoardPlugin::<G> { players, ..default() },
            BoardNetPlugin::<G>::default(),
        ))
        .insert_resource(Budget { playouts: 20, positions: 500, depth: 2 });
    })
}

fn ask(game: &mut TestGame, request: NetRequest) {
    game.app.insert_resource(TimeUpdateStrategy::Automatic).world_mut().write_message(request);
    game.frame();
}

fn place(piece: Piece, x: i32, y: i32) -> Play<Place> {
    Play(Place(piece, Cell::At(x as _, y as _)))
}

impl Room {
    fn new(mut host: TestGame, options: HostOptions) -> Self {
        let options = HostOptions { address: "0".into(), token: TOKEN.into(), ..options };
        ask(&mut host, NetRequest::Host(options));
        Self(vec![host])
    }

    /// The host has X, and a guest O.
    fn tictactoe(options: HostOptions) -> Self {
        let mut room = Self::new(board::<TicTacToe>(2), options);
        room.admit(board::<TicTacToe>(2), default());
        room
    }

    fn address(&self) -> SocketAddr {
        let Link::Hosting { address, .. } = self[HOST].resource() else { panic!("no host") };
        *address
    }

    fn call(&mut self, mut guest: TestGame, mut options: JoinOptions) -> usize {
        for (option, usual) in
            [(&mut options.address, self.address().to_string()), (&mut options.token, TOKEN.into())]
        {
            if option.is_empty() {
                *option = usual;
            }
        }
        ask(&mut guest, NetRequest::Join(options));
        self.push(guest);
        self.len() - 1
    }

    fn admit(&mut self, guest: TestGame, options: JoinOptions) -> usize {
        let guest = self.call(guest, options);
        self.until("the host answers", |room| *room[guest].resource::<Link>() != Link::Joining);
        self.settle();
        guest
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds(self) {
            assert!(Instant::now() < deadline, "waited in vain until {what}");
            self.iter_mut().for_each(|game| _ = game.frame());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Loopback delivers at once, so a few frames carry any exchange through.
    fn settle(&mut self) {
        let mut frames = 0..12;
        self.until("all is quiet", |_| frames.next().is_none());
    }

    /// Submits an action in one app, and returns its refusal, if any.
    fn act(&mut self, app: usize, seat: u8, action: impl Into<AnyAction>) -> Option<String> {
        self[app].take::<Refused>();
        self[app].resource_mut::<Seats>().submit(Seat(seat), action);
        self.settle();
        self[app].take::<Refused>().pop().map(|refused| refused.reason.to_string())
    }

    fn seat(&self, guest: usize) -> Option<(Seat, String)> {
        let Link::Joined { seat } = self[guest].resource() else { panic!("{}", self.link(guest)) };
        seat.clone()
    }

    fn link(&self, app: usize) -> String {
        self[app].resource::<Link>().to_string()
    }

    fn presence(&self, seat: usize) -> Presence {
        self[HOST].resource::<Party>().places[seat].presence
    }
}
