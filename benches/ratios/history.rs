//! Saving and loading, in memory so that no disk is measured, and recording to a real file.

use std::{hint::black_box, sync::Arc};

use bevy::{
    asset::{AssetPath, LoadFromPath},
    prelude::*,
};
use bevy_troupe::{
    history::Store,
    prelude::*,
    referee::rand::SeedableRng,
    testing::{OneFile, TestGame},
};
use bevy_world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer};
use serde::{Deserialize, Serialize, de::DeserializeSeed};

use crate::timing::{compare, millis};

#[derive(Component, Reflect, Clone, Serialize, Deserialize)]
#[reflect(Component)]
struct Body {
    place: Vec2,
    velocity: Vec2,
}

#[derive(Component, Reflect, Clone, Serialize, Deserialize)]
#[reflect(Component)]
struct Health {
    now: u32,
    most: u32,
}

#[derive(Component, Reflect, Clone, Serialize, Deserialize)]
#[reflect(Component)]
enum Role {
    Idle,
    Guard { post: u32 },
}

/// Every fourth entity has no role, so that there are two archetypes with their ids mixed.
fn rows(count: usize) -> Vec<(Body, Health, Option<Role>)> {
    let mut dice = Stream::seed_from_u64(1);
    let row = |index| {
        let [place, velocity] =
            [1000.0, 5.0].map(|range| Vec2::new(dice.random(), dice.random()) * range);
        let role = if dice.random() {
            Role::Idle
        } else {
            Role::Guard { post: dice.random_range(0..500) }
        };
        (
            Body { place, velocity },
            Health { now: dice.random_range(1..200), most: 200 },
            (index % 4 != 0).then_some(role),
        )
    };
    (0..count).map(row).collect()
}

fn fill(world: &mut World, count: usize) {
    for (body, health, role) in rows(count) {
        match role {
            Some(role) => world.spawn((body, health, role)),
            None => world.spawn((body, health)),
        };
    }
}

fn game(app: &mut App) {
    app.insert_resource(Clock::hz(60))
        .register_state::<Body>("body")
        .register_state::<Health>("health")
        .register_state::<Role>("role");
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(
        &mut self,
        _: std::any::TypeId,
        _: AssetPath<'static>,
    ) -> UntypedHandle {
        unreachable!("no component holds a handle")
    }
}

pub fn files() {
    let mut registry = bevy::reflect::TypeRegistry::new();
    registry.register::<Body>();
    registry.register::<Health>();
    registry.register::<Role>();
    for (count, samples) in [(1000, 101), (100_000, 11)] {
        let memory = OneFile::default();
        let empty_game = || {
            let mut game = TestGame::new(1, (game, HistoryPlugin));
            game.app.insert_resource(Store(Arc::new(memory.clone())));
            game
        };
        let (mut ours, mut theirs) = (empty_game(), World::new());
        fill(ours.app.world_mut(), count);
        fill(&mut theirs, count);
        let mut bodies = theirs.query_filtered::<Entity, With<Body>>();
        let mut reflect = || {
            let builder = DynamicWorldBuilder::from_world(&theirs, &registry);
            builder.extract_entities(bodies.iter(&theirs)).build().serialize(&registry).unwrap()
        };
        let text = reflect();
        let mut save = || millis(|| ours.app.world_mut().save("file").unwrap());
        compare(
            &format!("save, {count} entities"),
            "DynamicWorld with RON",
            0.1,
            samples,
            &mut save,
            || millis(|| drop(reflect())),
        );

        let rows = rows(count);
        let plain: (Vec<_>, Vec<_>, Vec<_>) = (
            rows.iter().map(|row| row.0.clone()).collect(),
            rows.iter().map(|row| row.1.clone()).collect(),
            rows.iter().filter_map(|row| row.2.clone()).collect(),
        );
        let postcard = || millis(|| drop(black_box(postcard::to_vec(&plain).unwrap())));
        compare(
            &format!("save, {count} entities"),
            "postcard on plain Vecs",
            3.0,
            samples * 5,
            &mut save,
            postcard,
        );

        let size = memory.bytes().len();
        println!(
            "size, {count} entities: {size} bytes, DynamicWorld with RON {}, {:.3}x (target 0.1x)",
            text.len(),
            size as f64 / text.len() as f64
        );

        let load = || {
            let mut game = empty_game();
            let time = millis(|| _ = game.app.world_mut().load("file").unwrap());
            assert_eq!(game.resource::<Ids>().count(), count);
            time
        };
        let load_theirs = || {
            let mut world = World::new();
            millis(|| {
                let reader =
                    WorldDeserializer { type_registry: &registry, load_from_path: &mut NoAssets };
                let loaded =
                    reader.deserialize(&mut ron::Deserializer::from_str(&text).unwrap()).unwrap();
                loaded.write_to_world_with(&mut world, &mut default(), &registry).unwrap();
            })
        };
        compare(
            &format!("load, {count} entities"),
            "DynamicWorld with RON",
            0.1,
            samples,
            load,
            load_theirs,
        );
    }
}

fn drift(bodies: Query<&mut Body>, time: Res<Time>) {
    for body in bodies {
        let body = body.into_inner();
        body.place =
            (body.place + body.velocity * time.delta_secs()).rem_euclid(Vec2::splat(1000.0));
    }
}

pub fn recording() {
    let folder = tempfile::tempdir().unwrap();
    let time = |mut game: TestGame, steps, is_recorded: bool| {
        if is_recorded {
            game.app.world_mut().record(folder.path().join("recording")).unwrap();
        }
        millis(|| assert_eq!(game.run_steps(steps), Status::Stopped))
    };
    for (count, steps, samples) in [(1000, 4000, 151), (100_000, 400, 15)] {
        let run = |is_recorded| {
            let mut game = TestGame::new(1, move |app: &mut App| {
                game(
                    app.add_systems(Step, drift)
                        .add_systems(Start, move |world: &mut World| fill(world, count)),
                );
                if is_recorded {
                    app.add_plugins(HistoryPlugin);
                }
            });
            game.still_frame();
            time(game, steps, is_recorded)
        };
        compare(
            &format!("recording, {count} drifting bodies"),
            "no history plugin",
            1.05,
            samples,
            || run(true),
            || run(false),
        );
    }
}
