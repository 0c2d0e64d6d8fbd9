//! The figures of a ship, which each game reads from its `ship.ron`.

use std::{
    num::{NonZeroU8, NonZeroU32},
    ops::Deref,
};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::VIEW;

/// A wider circle is hardly ever free of rocks, and a new ship waits until it is.
const MOST_SAFE_DISTANCE: f32 = VIEW.y / 4.0;

/// A length, a speed or a time. Lengths are in points of the field, and times in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32", into = "f32")]
pub struct Amount(f32);

impl TryFrom<f32> for Amount {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let is_sane = (0.0..=10_000.0).contains(&value);
        is_sane.then_some(Self(value)).ok_or(format!("{value} is not between 0 and 10000"))
    }
}

impl From<Amount> for f32 {
    fn from(amount: Amount) -> Self {
        amount.0
    }
}

impl Deref for Amount {
    type Target = f32;

    fn deref(&self) -> &f32 {
        &self.0
    }
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShipTuning {
    pub ships: NonZeroU8,
    pub extra_ship_every: Option<NonZeroU32>,
    pub radius: Amount,
    pub turn_rate: Amount,
    pub thrust: Amount,
    pub drag: Amount,
    pub top_speed: Amount,
    pub fuel: Option<Amount>,
    pub respawn_delay: Amount,
    #[serde(deserialize_with = "safe_distance")]
    pub safe_distance: Amount,
    pub gun: GunTuning,
    pub jump_delay: Amount,
    pub jumps: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GunTuning {
    pub speed: Amount,
    pub lifetime: Amount,
    pub reload: Amount,
    pub most_in_flight: Option<u32>,
    pub rounds: Option<u32>,
}

fn safe_distance<'de, D: Deserializer<'de>>(input: D) -> Result<Amount, D::Error> {
    match Amount::deserialize(input)? {
        Amount(distance) if distance > MOST_SAFE_DISTANCE => Err(D::Error::custom(format!(
            "{distance} is over {MOST_SAFE_DISTANCE}, so a new ship might wait for room for ever"
        ))),
        distance => Ok(distance),
    }
}
