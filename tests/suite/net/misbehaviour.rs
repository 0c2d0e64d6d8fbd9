//! Whatever one guest does, the game stays as it was and the others play on.

use bevy_replicon_renet::{RenetChannelsExt, RenetClient, renet::ConnectionConfig};
use bevy_troupe::{
    board::Stop,
    net::limits,
    referee::{StoredAction, rand::SeedableRng},
};

use super::*;
use crate::relay::Relay;

const PLAYER: usize = 1;
const ROGUE: usize = 2;

fn after_mischief(mischief: impl FnOnce(&mut Room, &Relay)) {
    let mut room = Room::tictactoe(default());
    let relay = Relay::new(room.address(), 0.0, Duration::ZERO);
    room.admit(
        board::<TicTacToe>(2),
        JoinOptions { address: relay.address.to_string(), ..default() },
    );
    room.act(HOST, 0, place(Piece::X, 1, 1));
    let before = room[HOST].checksum();
    mischief(&mut room, &relay);
    room.settle();
    assert_eq!(room[HOST].checksum(), before);
    assert_eq!(room.act(PLAYER, 1, place(Piece::O, 0, 0)), None);
    assert_eq!(room[PLAYER].progress().steps, 2);
}

/// Past the guest's own checks.
fn send(room: &mut Room, guest: usize, channel: u8, bytes: Vec<u8>) {
    room[guest].resource_mut::<RenetClient>().send_message(channel, bytes);
}

fn raw_action(room: &Room, action: impl Into<AnyAction>) -> Vec<u8> {
    let stored = StoredAction::of(room[HOST].app.world(), &action.into()).unwrap();
    postcard::to_vec(&(1_u8, stored)).unwrap()
}

fn junk(count: usize, longest: usize) -> Vec<Vec<u8>> {
    let mut dice = Stream::seed_from_u64(9);
    (0..count)
        .map(|_| (0..dice.random_range(0..longest)).map(|_| dice.random()).collect())
        .collect()
}

#[test]
fn moves_out_of_turn_or_for_another_seat_are_refused() {
    let mut room = Room::tictactoe(default());
    let before = room[HOST].checksum();
    assert_eq!(room.act(PLAYER, 1, place(Piece::X, 0, 0)).unwrap(), "It is not your turn.");
    assert_eq!(
        room.act(PLAYER, 0, place(Piece::X, 0, 0)).unwrap(),
        "You are not playing that seat now."
    );
    assert_eq!(room.act(PLAYER, 1, Stop).unwrap(), "Only the host can do that.");
    assert_eq!(room[HOST].checksum(), before);
    assert!(room[HOST].take::<Refused>().iter().all(|refused| refused.seat == Some(Seat(1))));
}

#[test]
fn a_spectator_cannot_send_the_move_that_a_player_can() {
    let mut room = Room::tictactoe(default());
    room.admit(board::<TicTacToe>(2), default());
    room.act(HOST, 0, place(Piece::X, 1, 1));
    for (guest, steps) in [(ROGUE, 1), (PLAYER, 2)] {
        let bytes = raw_action(&room, place(Piece::O, 0, 0));
        send(&mut room, guest, 1, bytes);
        let sent = Instant::now();
        room.until("it has gone out", |_| sent.elapsed() > Duration::from_millis(300));
        room.settle();
        assert_eq!(room[HOST].progress().steps, steps);
    }
}

#[test]
fn a_wrong_token_gets_no_answer() {
    after_mischief(|room, _| {
        let stranger =
            room.admit(board::<TicTacToe>(2), JoinOptions { token: "guess".into(), ..default() });
        assert!(room.link(stranger).ends_with("does not answer. Check the address and the token."));
        assert_eq!(room[HOST].resource::<Party>().spectators, 1);
    });
}

#[test]
fn junk_packets_are_dropped_even_from_a_guests_own_address() {
    after_mischief(|room, relay| {
        let stranger = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        for packets in [junk(1000, 30), junk(1000, 1500)].concat().chunks(20) {
            packets.iter().for_each(|packet| _ = stranger.send_to(packet, room.address()).unwrap());
            relay.traffic.lock().unwrap().forged.extend_from_slice(packets);
            let mut frames = 0..2;
            room.until("they have arrived", |_| frames.next().is_none());
        }
        assert_eq!(room.link(ROGUE), "You are watching.");
    });
}

#[test]
fn junk_messages_from_a_player_change_nothing() {
    after_mischief(|room, _| {
        for (number, mut bytes) in (0..).zip(junk(60, 12)) {
            bytes.splice(
                0..0,
                [&[][..], &[1], b"\x01\x04play\x03"][usize::from(number % 3)].to_vec(),
            );
            send(room, PLAYER, number % 2, bytes);
        }
        let sent = Instant::now();
        room.until("they have gone out", |_| sent.elapsed() > Duration::from_millis(300));
    });
}

#[test]
fn a_flood_gets_its_sender_dropped() {
    after_mischief(|room, _| {
        (0..=2 * limits::MESSAGES_PER_SECOND).for_each(|_| send(room, ROGUE, 1, vec![7]));
        room.until("it is dropped", |room| room.link(ROGUE).contains("sending too much"));
    });
}

#[test]
fn an_oversize_message_gets_its_sender_cut_off() {
    after_mischief(|room, _| {
        let channels = room[ROGUE].resource::<bevy_replicon::prelude::RepliconChannels>();
        let (server_channels_config, client_channels_config) =
            (channels.server_configs(), channels.client_configs());
        let mut unlimited = RenetClient::new(ConnectionConfig {
            server_channels_config,
            client_channels_config,
            ..default()
        });
        // The first is taken for a repeat of the greeting.
        [1, 20_000].into_iter().for_each(|length| unlimited.send_message(1, vec![1; length]));
        *room[ROGUE].resource_mut::<RenetClient>() = unlimited;
        room.until("it is cut off", |room| *room[ROGUE].resource::<Link>() == Link::Rejoining);
    });
}

#[test]
fn spectators_past_the_limit_are_turned_away_and_leave_room_for_a_player() {
    let mut room = Room::new(board::<TicTacToe>(2), HostOptions { spectators: 2, ..default() });
    let links = [(); 3].map(|()| {
        let guest = room.admit(board::<TicTacToe>(2), JoinOptions { watches: true, ..default() });
        room.link(guest)
    });
    let turned_away = "The game has no room for another spectator.";
    assert_eq!(links, ["You are watching.", "You are watching.", turned_away]);
    let player = room.admit(board::<TicTacToe>(2), default());
    assert!(room.seat(player).is_some());
    assert_eq!(room[HOST].resource::<Party>().spectators, 2);
}
