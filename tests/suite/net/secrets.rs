//! Every byte that a guest of crazy_eights receives.

use bevy_replicon::prelude::{ClientMessages, ClientSystems};

use super::*;
use crate::{crazy_eights::CrazyEights, relay::Relay};

#[derive(Resource, Default)]
struct Received(Vec<u8>);

fn tapped() -> TestGame {
    let tap = |messages: Res<ClientMessages>, mut received: ResMut<Received>| {
        (0..3_usize)
            .flat_map(|channel| messages.iter_received(channel))
            .for_each(|bytes| received.0.extend(bytes));
    };
    let mut game = board::<CrazyEights>(3);
    let tap = tap.after(ClientSystems::ReceivePackets).before(ClientSystems::Receive);
    game.app.init_resource::<Received>().add_systems(PreUpdate, tap);
    game
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn cards_that_a_guest_cannot_see_change_no_byte_that_it_receives() {
    for observer in [Some(Seat(1)), None] {
        let received = [1, 2].map(|shuffle| {
            let mut host = board::<CrazyEights>(3);
            let view = host.resource::<Match<CrazyEights>>().game().view(observer);
            let game = CrazyEights::imagine(
                &view,
                &mut bevy_troupe::referee::rand::SeedableRng::seed_from_u64(shuffle),
            );
            let sitting = serde_json::json!({"game": game, "seats": 3, "moves": 0, "ending": null});
            bevy_troupe::flow::sanction_writes(host.app.world_mut());
            host.app
                .insert_resource(serde_json::from_value::<Match<CrazyEights>>(sitting).unwrap());
            let mut room = Room::new(host, HostOptions { keeps_seed: true, ..default() });
            let guest =
                room.admit(tapped(), JoinOptions { watches: observer.is_none(), ..default() });
            assert_eq!(room[guest].resource::<Match<CrazyEights>>().game().view(observer), view);
            (room[HOST].checksum(), room[guest].resource::<Received>().0.clone())
        });
        assert_ne!(received[0].0, received[1].0);
        assert_eq!(received[0].1, received[1].1);
    }
}

#[test]
fn in_a_whole_game_a_guest_receives_its_own_hands_and_no_other_nor_the_seed() {
    // Hosting draws a seed, and some deals have no hand that can be told from chance.
    let (mut room, seed) = (Room::new(board::<CrazyEights>(3), default()), 0x9e37_79b9_7f4a_7c15);
    room[HOST].app.insert_resource(NextGame::seeded(seed));
    room[HOST].resource_mut::<NextGame>().start();
    assert_eq!(room[HOST].frame().resource::<Dice>().seed(), seed);
    let relay = Relay::new(room.address(), 0.0, Duration::ZERO);
    room.admit(tapped(), JoinOptions { address: relay.address.to_string(), ..default() });
    room.admit(tapped(), default());
    room.admit(tapped(), default());
    let mut hands = Vec::new();
    while let Some(seat) = { room[HOST].resource::<Match<CrazyEights>>().due().next() } {
        let (sitting, steps) =
            (room[HOST].resource::<Match<CrazyEights>>(), room[HOST].progress().steps);
        for owner in 0..3 {
            let hand = sitting.game().view(Some(Seat(owner))).hand;
            // A smaller one could turn up by chance.
            let bytes = Some(postcard::to_vec(&hand).unwrap())
                .filter(|bytes| bytes.len() > 4 && hand.count() > 3);
            hands.extend(bytes.map(|bytes| (usize::from(owner), bytes)));
        }
        let play = Play(sitting.legal_moves(seat)[0]);
        room[usize::from(seat.0)].resource_mut::<Seats>().submit(seat, play);
        room.until("all have seen the move", |room| {
            room.iter().all(|game| game.progress().steps > steps)
        });
    }
    let on_wire = relay.traffic.lock().unwrap().packets.concat();
    for guest in 1..4 {
        let received = &room[guest].resource::<Received>().0;
        assert!(hands.iter().all(|(owner, hand)| holds(received, hand) == (*owner == guest)));
        assert!(
            !holds(received, &seed.to_le_bytes())
                && !holds(received, &postcard::to_vec(&seed).unwrap())
        );
        assert_eq!(room[guest].resource::<Outcome>(), room[HOST].resource::<Outcome>());
    }
    assert!(hands.iter().any(|&(owner, _)| owner == 1), "the relayed guest has hands to look for");
    assert!(hands.iter().all(|(_, hand)| !holds(&on_wire, hand)), "the wire is encrypted");
}
