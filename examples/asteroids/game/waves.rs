//! A checker that sees no rock gives way to a maker, which brings a wave and a new checker.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Setup, Tuning, rocks::Rock};
use crate::space::{news::News, ship::Ship};

/// No new rock starts nearer than this to the ship, or to where the next one will be.
const CLEARANCE: f32 = 220.0;

pub fn plugin(app: &mut App) {
    app.add_kind::<WaveChecker>("wave_checker")
        .add_kind::<WaveMaker>("wave_maker")
        .add_systems(Start, make_first_wave)
        .add_systems(
            Step,
            (make_waves.in_set(MixSystems::Update), check_waves.in_set(MixSystems::Finish)),
        );
}

/// Each holds the number of its wave, from 1.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct WaveChecker(pub u32);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct WaveMaker(pub u32);

fn wave(
    number: u32,
    ship: Option<Vec2>,
    setup: Setup,
    tuning: &Tuning,
    dice: &Dice,
) -> Transaction {
    let grown = u32::from(tuning.wave_growth).saturating_mul(number - 1);
    let usual = grown.saturating_add(tuning.first_wave.into()).min(tuning.fullest_wave.into());
    let (size, dice) = (setup.field_size(), &mut dice.stream("wave"));
    let is_clear = |place| {
        let mut spared = ship.into_iter().chain([size / 2.0]);
        spared.all(|spot| Field::wrapping(size).offset(spot, place).length() >= CLEARANCE)
    };
    let (mut wave, mut missing) = (Transaction::default(), setup.rocks.unwrap_or(usual));
    while missing > 0 {
        let place = Vec2::new(dice.random(), dice.random()) * size;
        if is_clear(place) {
            wave.add(Rock::Large.adrift(place, tuning, dice));
            missing -= 1;
        }
    }
    wave.add(WaveChecker(number));
    wave
}

fn make_first_wave(
    setup: Res<Setup>,
    tuning: Res<Tuning>,
    dice: Res<Dice>,
    mut mix: Transact<(Adds<Rock>, Adds<WaveChecker>)>,
) {
    mix.merge(wave(1, None, *setup, &tuning, &dice));
}

fn check_waves(
    checkers: Watch<WaveChecker>,
    rocks: Watch<Rock>,
    tuning: Res<Tuning>,
    mut mix: Transact<(Removes<WaveChecker>, Adds<WaveMaker>)>,
) {
    for (id, &WaveChecker(number)) in checkers.iter().filter(|_| rocks.is_empty()) {
        mix.remove(id).add((WaveMaker(number + 1), Elapsed::from_secs(-*tuning.wave_delay)));
    }
}

fn make_waves(
    makers: Query<(&Id, &WaveMaker, &Elapsed)>,
    ship: Option<Single<&Body, With<Ship>>>,
    (setup, tuning, dice): (Res<Setup>, Res<Tuning>, Res<Dice>),
    mut mix: Transact<(Removes<WaveMaker>, Adds<Rock>, Adds<WaveChecker>)>,
    mut news: MessageWriter<News>,
) {
    for (&id, &WaveMaker(number), _) in makers.iter().filter(|(.., elapsed)| elapsed.secs() > 0.0) {
        mix.remove(id).merge(wave(
            number,
            ship.as_ref().map(|ship| ship.center),
            *setup,
            &tuning,
            &dice,
        ));
        news.write(News::Headline(format!("Wave {number}.")));
    }
}
