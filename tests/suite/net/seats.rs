use bevy_troupe::{board::NewMatch, history::HistoryError};

use super::*;

fn position(room: &Room, app: usize) -> &TicTacToe {
    room[app].resource::<Match<TicTacToe>>().game()
}

#[test]
fn a_host_listens_on_loopback_and_makes_a_token_and_a_long_seed() {
    let tokens = [0, 1].map(|_| {
        let mut host = board::<TicTacToe>(2);
        ask(&mut host, NetRequest::Host(HostOptions { address: ":0".into(), ..default() }));
        let Link::Hosting { address, token } = host.resource::<Link>().clone() else { panic!() };
        assert!(
            address.ip().is_loopback()
                && u128::from_str_radix(&token, 16).is_ok()
                && token.len() == 32
        );
        assert!(host.resource::<Dice>().seed() > u32::MAX.into());
        host.resource_mut::<NextGame>().start_another();
        assert!(host.frame().resource::<Dice>().seed() > u32::MAX.into());
        token
    });
    assert_ne!(tokens[0], tokens[1]);
}

#[test]
fn the_game_waits_for_every_seat_and_a_latecomer_sees_the_present() {
    let mut room = Room::new(board::<TicTacToe>(2), default());
    room.act(HOST, 0, place(Piece::X, 1, 1));
    assert_eq!((room[HOST].progress().steps, room.presence(1)), (0, Presence::Open));
    let guest = room.admit(board::<TicTacToe>(2), default());
    assert_eq!(room.act(guest, 1, place(Piece::O, 0, 0)), None);
    let late = room.admit(board::<TicTacToe>(2), default());
    assert_eq!((room.seat(late), room[late].resource::<Party>().spectators), (None, 1));
    assert_eq!(room[HOST].progress().steps, 2);
    assert_eq!([position(&room, guest), position(&room, late)], [position(&room, HOST); 2]);
}

#[test]
fn only_its_secret_takes_a_seat_back() {
    let mut room = Room::tictactoe(default());
    let (_, secret) = room.seat(1).unwrap();
    ask(&mut room[1], NetRequest::Leave);
    room.until("the seat is empty", |room| room.presence(1) == Presence::Away);
    let stranger = room
        .admit(board::<TicTacToe>(2), JoinOptions { secret: Some("0".repeat(32)), ..default() });
    assert!(room.link(stranger).starts_with("No seat has that secret."));

    let own = || JoinOptions { secret: Some(secret.to_uppercase()), ..default() };
    let back = room.admit(board::<TicTacToe>(2), own());
    let again = room.admit(board::<TicTacToe>(2), own());
    assert!(room.link(back).contains("taken it over"));
    assert_eq!(room.seat(again), Some((Seat(1), secret.clone())));

    ask(&mut room[again], NetRequest::Leave);
    room.until("the seat is empty", |room| room.presence(1) == Presence::Away);
    ask(&mut room[HOST], NetRequest::Free(Seat(1)));
    let (heir, former) =
        (room.admit(board::<TicTacToe>(2), default()), room.admit(board::<TicTacToe>(2), own()));
    assert!(room.seat(heir).is_some() && room.link(former).starts_with("No seat has that secret."));
}

#[test]
fn a_wrong_secret_is_refused_and_leaves_an_open_seat_to_the_right_one() {
    let mut room = Room::new(board::<TicTacToe>(2), default());
    let with = |secret| JoinOptions { secret: Some(secret), ..default() };
    let stranger = room.admit(board::<TicTacToe>(2), with("0".repeat(32)));
    assert!(room.link(stranger).starts_with("No seat has that secret."));
    assert_eq!(room.presence(1), Presence::Open);

    let secret = bevy_troupe::net::seat_secret(room[HOST].app.world(), Seat(1));
    let owner = room.admit(board::<TicTacToe>(2), with(secret.clone()));
    assert_eq!(room.seat(owner), Some((Seat(1), secret)));
}

#[test]
fn a_bot_stands_in_only_if_the_host_wishes_and_until_the_player_is_back() {
    for (stand_in_after, steps) in [(None, 1), (Some(Duration::ZERO), 2)] {
        let mut room = Room::tictactoe(HostOptions { stand_in_after, ..default() });
        let secret = room.seat(1).map(|(_, secret)| secret);
        ask(&mut room[1], NetRequest::Leave);
        room.act(HOST, 0, place(Piece::X, 1, 1));
        assert_eq!(room[HOST].progress().steps, steps);
        room.admit(board::<TicTacToe>(2), JoinOptions { secret, ..default() });
        assert!(!room[HOST].resource::<Seats>().is_bot(Seat(1)));
    }
}

#[test]
fn a_guest_cannot_undo_and_gets_its_own_game_back() {
    let mut room = Room::new(board::<TicTacToe>(2), default());
    let mut own = board::<TicTacToe>(2);
    own.act(place(Piece::X, 2, 2)).unwrap();
    let (before, guest) = (own.checksum(), room.admit(own, default()));
    room.act(HOST, 0, place(Piece::X, 0, 0));
    assert!(matches!(room[guest].app.world_mut().undo(), Err(HistoryError::Guest)));
    room[guest].app.world_mut().write_message(NewMatch);
    room[HOST].app.world_mut().undo().unwrap();
    room.settle();
    assert_eq!(position(&room, guest), position(&room, HOST));
    ask(&mut room[guest], NetRequest::Leave);
    assert_eq!(room[guest].checksum(), before);
}

#[test]
fn names_stay_plain_text() {
    let mut room =
        Room::new(board::<TicTacToe>(2), HostOptions { name: "a\x1b[2J\nb".into(), ..default() });
    let name = format!(" \u{202e}Zo\u{eb}\r{}", "x".repeat(5000));
    let guest = room.admit(board::<TicTacToe>(2), JoinOptions { name, ..default() });
    let names: Vec<_> =
        room[guest].resource::<Party>().places.iter().map(|place| &place.name).collect();
    assert_eq!(names, ["a[2Jb", &format!("Zo\u{eb}{}", "x".repeat(17))]);
}

#[test]
fn another_game_or_version_is_refused_by_name() {
    let edition = |name: &str, version| {
        let mut game = board::<TicTacToe>(2);
        game.app.set_game_name(name).set_game_version(version);
        game
    };
    let mut room = Room::new(edition("noughts", 2), default());
    let other_game = room.admit(edition("crosses", 2), default());
    assert_eq!(room.link(other_game), "The host plays \"noughts\", and this is \"crosses\".");
    let older = room.admit(edition("noughts", 1), default());
    assert!(room.link(older).contains("version 2 of noughts, and this is version 1"));
    assert_eq!(room.presence(1), Presence::Open);
}

#[test]
fn a_bad_or_taken_address_is_explained() {
    let room = Room::new(board::<TicTacToe>(2), default());
    for (address, words) in [
        (room.address().to_string(), "Cannot listen"),
        ("127.0.0.1:99999".into(), "no known address"),
    ] {
        let mut host = board::<TicTacToe>(2);
        ask(&mut host, NetRequest::Host(HostOptions { address, ..default() }));
        assert!(host.resource::<Link>().to_string().contains(words));
    }
}

#[test]
fn an_address_is_checked_with_no_look_up() {
    for good in ["", "0", ":80", " 10.0.0.1 ", "10.0.0.1:80", "::1", "[::1]:80", "my-pc.lan:80"] {
        assert_eq!(bevy_troupe::net::check_address(good), Ok(()), "{good}");
    }
    for bad in ["99999", ":", "10.1", "10.0.0.256", "pc:", "pc:99999", "a b", "udp://pc:80"] {
        assert!(bevy_troupe::net::check_address(bad).is_err(), "{bad}");
    }
}
