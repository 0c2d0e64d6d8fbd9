//! Tokens, keys and the secrets of seats.

use bevy::prelude::*;
use bevy_replicon_renet::netcode::generate_random_bytes;
use troupe_referee::{Dice, Seat};

/// 128 bits from the operating system.
pub(crate) fn random_secret() -> String {
    hex(generate_random_bytes())
}

fn hex(bytes: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(bytes))
}

pub(crate) fn key_of(token: &str) -> [u8; 32] {
    blake3::derive_key("troupe net 1 token", token.trim().as_bytes())
}

/// A seed that a guest cannot find by trying them all, as it could one of the usual short ones.
pub fn strong_seed() -> u64 {
    u64::from_le_bytes(generate_random_bytes()) | 1 << 63
}

/// On the host, the secret that takes a seat of the running game. It follows from the seed, so a
/// host that restarts from a save knows it again.
pub fn seat_secret(world: &World, seat: Seat) -> String {
    let material = [&world.resource::<Dice>().seed().to_le_bytes()[..], &[seat.0]].concat();
    let key = blake3::derive_key("troupe net 1 seat", &material);
    hex(key.first_chunk().copied().unwrap_or_default())
}
