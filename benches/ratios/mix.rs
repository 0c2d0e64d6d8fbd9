//! The broad phase beside broccoli, and whole steps of asteroids.

use std::hint::black_box;

use bevy::prelude::*;
use bevy_troupe::{
    mix::{BroadPhase, Sweep},
    prelude::*,
    referee::rand::SeedableRng,
    testing::TestGame,
};

use crate::{
    asteroids_example::game::{AsteroidsPlugin, RULES, SHIP, Setup},
    timing::{compare, millis, percentile, resident},
};

/// Circles of about radius 1 that cover about an eighth of the area, unless they are heaped.
fn scene(layout: &str, count: usize, dice: &mut Stream) -> (Vec<Sweep>, Vec2) {
    let size = Vec2::splat(5.0 * (count as f32).sqrt());
    let mut spot = || Vec2::new(dice.random(), dice.random());
    let heaps: Vec<_> = (0..12).map(|_| (0.1 + 0.8 * spot()) * size).collect();
    let body = |number: usize| {
        let center = match layout {
            "clustered" => heaps[number % 12] + (spot() + spot() + spot() - 1.5) * size / 16.0,
            _ => spot() * size,
        };
        let radius = match layout {
            // From 0.3 to 30, and the larger the rarer.
            "mixed" => 0.3 / f64::from(spot().x).max(0.001).powf(0.667) as f32,
            _ => 0.8 + 0.4 * spot().x,
        };
        Sweep { center, radius, travel: Vec2::ZERO }
    };
    ((0..count).map(body).collect(), size)
}

pub fn pairs() {
    let mut ratios = Vec::new();
    for layout in ["even", "clustered", "mixed"] {
        for (count, samples) in [(1000, 1001), (10_000, 201), (100_000, 21)] {
            // One scene over and over would be learnt by the branch predictor.
            let dice = &mut Stream::seed_from_u64(count as u64);
            let scenes: Vec<_> = (0..7).map(|_| scene(layout, count, dice)).collect();
            let (mut broad_phase, mut boxes) = (BroadPhase::default(), Vec::new());
            let mut ours = |sweeps: &[Sweep], field| {
                let mut found = 0;
                broad_phase.among(sweeps, field, |a, b, _| found += a ^ b);
                found
            };
            let mut theirs = |sweeps: &[Sweep]| {
                boxes.clear();
                boxes.extend(sweeps.iter().zip(0_u32..).map(|(body, index)| {
                    let (min, max) = (body.center - body.radius, body.center + body.radius);
                    broccoli::aabb::ManySwappable((
                        broccoli::rect(min.x, max.x, min.y, max.y),
                        index,
                    ))
                }));
                let mut found = 0;
                broccoli::Tree::new(&mut boxes).find_colliding_pairs(|a, b| {
                    let [a, b] = [a.0.1, b.0.1].map(|index| index as usize);
                    let reach = sweeps[a].radius + sweeps[b].radius;
                    if sweeps[a].center.distance_squared(sweeps[b].center) <= reach * reach {
                        found += a ^ b;
                    }
                });
                found
            };
            scenes
                .iter()
                .for_each(|(sweeps, _)| assert_eq!(ours(sweeps, Field::OPEN), theirs(sweeps)));
            let (mut our_scenes, mut their_scenes) = (scenes.iter().cycle(), scenes.iter().cycle());
            ratios.push(compare(
                &format!("pairs, {count} bodies, {layout}"),
                "broccoli",
                1.0,
                samples,
                || {
                    our_scenes.next().map_or(0.0, |(sweeps, size)| {
                        millis(|| _ = black_box(ours(sweeps, Field::wrapping(*size))))
                    })
                },
                || {
                    their_scenes
                        .next()
                        .map_or(0.0, |(sweeps, _)| millis(|| _ = black_box(theirs(sweeps))))
                },
            ));
        }
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("pairs, geometric mean: {:.2} times as fast (target 2)", 1.0 / mean);
}

/// An endless game that the bot plays, with its history.
fn asteroids(rocks: Option<u32>) -> TestGame {
    let ron =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let (ships, tuning) = (ron.from_str(SHIP).unwrap(), ron.from_str(RULES).unwrap());
    let plugin = AsteroidsPlugin { setup: Setup { rocks }, ships, tuning, is_demo: false };
    let endless = |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = true;
    let mut game = TestGame::new(1, (plugin, HistoryPlugin, endless));
    game.switch("autopilot", ModuleState::On).watch::<bevy_troupe::referee::StepTimed>();
    game
}

pub fn rocks() {
    let mut games = [10_000, 100_000].map(|rocks| asteroids(Some(rocks)));
    (0..60).for_each(|_| games.iter_mut().for_each(|game| _ = game.run_steps(60)));
    let [few, many] = games.map(|mut game| {
        let steps = game.take::<bevy_troupe::referee::StepTimed>();
        let mut times: Vec<_> = steps.iter().map(|step| step.0.as_secs_f64() * 1000.0).collect();
        let [median, slow, worst] = [50, 99, 100].map(|percent| percentile(&mut times, percent));
        let count = game.resource::<Ids>().count();
        println!("rocks, {count} objects: a step takes {median:.2} ms, p99 {slow:.2} ms, at worst {worst:.2} ms (target 16.7)");
        median
    });
    println!("rocks, ten times as many: {:.1}x (target 15x)", many / few);
}

pub fn soak() {
    let mut game = asteroids(None);
    // The history fills its budget by design, so a small one lets a leak show.
    game.resource_mut::<History>().budget = 1 << 20;
    for minutes in (10..=60).step_by(10) {
        for _ in 0..10 {
            game.run_steps(3600);
            game.take::<bevy_troupe::referee::StepTimed>();
            game.take::<Refused>();
        }
        println!(
            "soak, {minutes} minutes: {} entities, {} kB",
            game.app.world().entities().count_spawned(),
            resident().unwrap_or(0) / 1000
        );
    }
}
