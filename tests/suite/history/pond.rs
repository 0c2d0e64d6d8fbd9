//! A small real-time game: fish swim, follow one another, and rise to bait that sinks after a while.
//!
//! It is frozen. The files in `tests/fixtures` were written by it, so nothing here may change.

use std::collections::BTreeMap;

use crate::common::*;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fish {
    pub place: Vec2,
    pub mood: Mood,
    pub leader: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mood {
    Idle,
    Hungry { bait: Vec2 },
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Basket(pub BTreeMap<String, u32>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cast(pub Vec2);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Net;

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
struct Splash(Vec2);

pub fn plugin(app: &mut App) {
    app.set_game_name("pond")
        .insert_resource(Clock::hz(60))
        .init_resource::<Basket>()
        .register_state::<Basket>("basket")
        .register_state::<Fish>("fish")
        .add_delayed_channel::<Splash>("splash")
        .add_rule("cast", allow, |act: Act<Cast>, mut later: Later| {
            _ = later.write_after(25, Splash(act.0))
        })
        .add_rule("net", allow, net)
        .add_systems(Start, |mut commands: Commands| _ = commands.spawn(Seat(0)))
        .add_module("hatchery", |app: &mut App| _ = app.add_systems(Step, hatch))
        .add_systems(Step, swim);
}

fn net(
    _: Act<Net>,
    fish: Query<(&Id, Entity), With<Fish>>,
    mut basket: ResMut<Basket>,
    mut commands: Commands,
) {
    if let Some((_, oldest)) = fish.iter().min() {
        commands.entity(oldest).despawn();
        *basket.0.entry("carp".to_owned()).or_default() += 1;
    }
}

fn hatch(fish: Query<&Id, With<Fish>>, dice: Res<Dice>, mut commands: Commands) {
    let mut dice = dice.stream("hatch");
    if fish.count() < 40 && dice.random_ratio(1, 8) {
        commands.spawn(Fish {
            place: Vec2::new(dice.random(), dice.random()),
            mood: Mood::Idle,
            leader: fish.iter().max().copied(),
        });
    }
}

fn swim(
    fish: Query<(&Id, &mut Fish)>,
    mut splashes: MessageReader<Splash>,
    dice: Res<Dice>,
    time: Res<Time>,
) {
    let bait = splashes.read().last().map(|splash| splash.0);
    for (&id, mut fish) in fish {
        if let Some(bait) = bait {
            fish.mood = Mood::Hungry { bait };
        }
        let heading = match fish.mood {
            Mood::Idle => Vec2::splat(dice.stream_for("swim", id).random_range(-1.0..1.0)),
            Mood::Hungry { bait } => bait - fish.place,
        };
        fish.place += heading * time.delta_secs();
    }
}

/// Plays until a step. What the angler does in each step follows from its number alone.
pub fn play_until(game: &mut TestGame, last: u64) {
    for step in game.progress().steps + 1..=last {
        if step % 37 == 0 {
            game.resource_mut::<Seats>().submit(Seat(0), Cast(Vec2::splat(step as f32)));
        }
        if step % 74 == 0 {
            game.resource_mut::<Seats>().submit(Seat(0), Net);
        }
        if step % 50 == 0 {
            let state = if step % 150 == 100 { ModuleState::Off } else { ModuleState::On };
            game.resource_mut::<Modules>().switch("hatchery", state).unwrap();
        }
        game.run_steps(1);
    }
}
