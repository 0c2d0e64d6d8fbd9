//! The options of a game, and the figures of `rules.ron`.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::space::tuning::Amount;

#[derive(Resource, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// How many rocks each wave has, in place of the usual series.
    #[serde(deserialize_with = "count_of_rocks")]
    pub rocks: Option<u32>,
}

impl Setup {
    pub const MOST_ROCKS: u32 = 1_000_000;
}

fn count_of_rocks<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    match Option::deserialize(input)? {
        Some(rocks) if !(1..=Setup::MOST_ROCKS).contains(&rocks) => {
            Err(D::Error::custom(format!("{rocks} is not between 1 and {}", Setup::MOST_ROCKS)))
        }
        rocks => Ok(rocks),
    }
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub large_rock: Target,
    pub medium_rock: Target,
    pub small_rock: Target,
    pub first_wave: u8,
    pub wave_growth: u8,
    pub fullest_wave: u8,
    pub wave_delay: Amount,
    pub large_saucer: Target,
    pub small_saucer: Target,
    pub saucers: SaucerTuning,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub radius: Amount,
    pub speed: Amount,
    pub points: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaucerTuning {
    pub delay: Amount,
    pub always_small_from: u32,
    pub swerve_every: Amount,
    pub reload: Amount,
    pub most_in_flight: u8,
    pub shot_speed: Amount,
    pub shot_lifetime: Amount,
    pub scatter: Amount,
    pub aims_better_from: u32,
    pub better_scatter: Amount,
}
