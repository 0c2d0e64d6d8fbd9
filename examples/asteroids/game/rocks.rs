//! A rock that is hit is removed, and answers with two smaller ones.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_troupe::{prelude::*, referee::rand::SeedableRng};
use serde::{Deserialize, Serialize};

use super::tuning::{Target, Tuning};
use crate::space::{
    Hazard, Side,
    debris::Explosion,
    guns::Missile,
    news::News,
    score::Score,
    ship::Ship,
    view::{Canvas, INK},
};

pub fn plugin(app: &mut App) {
    app.add_kind::<Rock>("rock")
        .add_finaliser(split)
        .add_systems(Step, break_rocks.in_set(MixSystems::Meet))
        .add_systems(EguiPrimaryContextPass, draw_rocks);
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[require(Hazard)]
pub enum Rock {
    Large,
    Medium,
    Small,
}

impl Rock {
    fn target(self, tuning: &Tuning) -> Target {
        match self {
            Self::Large => tuning.large_rock,
            Self::Medium => tuning.medium_rock,
            Self::Small => tuning.small_rock,
        }
    }

    /// One that sets off in any direction, at between half and all of its top speed.
    pub fn adrift(self, center: Vec2, tuning: &Tuning, dice: &mut Stream) -> (Self, Body) {
        let Target { radius, speed, .. } = self.target(tuning);
        let velocity =
            angle::direction(dice.random_range(0.0..TAU)) * *speed * dice.random_range(0.5..1.0);
        (
            self,
            Body {
                spin: dice.random_range(-0.8..0.8),
                ..Body::new(center, *radius).moving(velocity)
            },
        )
    }
}

fn break_rocks(
    mut shots: Touching<Missile, Rock>,
    mut crashes: Touching<Ship, Rock>,
    rocks: Query<&Rock>,
    sides: Query<&Side>,
    tuning: Res<Tuning>,
    mut mix: Transact<(Removes<Missile>, Removes<Ship>, Removes<Rock>, Adds<Score>)>,
) -> Result {
    let mut scored = Vec::new();
    for Touch { a: breaker, b: rock, .. } in shots.firsts().chain(crashes.firsts()) {
        mix.remove(breaker.id).remove(rock.id);
        if let Ok(&side) = sides.get(breaker.entity)
            && !scored.contains(&rock.id)
        {
            scored.push(rock.id);
            mix.add(Score::points(side, rocks.get(rock.entity)?.target(&tuning).points));
        }
    }
    Ok(())
}

fn split(
    rock: Removed<Rock>,
    bodies: Query<&Body>,
    tuning: Res<Tuning>,
    dice: Res<Dice>,
    mut mix: Transact<(Adds<Rock>, Adds<Explosion>)>,
    mut news: MessageWriter<News>,
) -> Result {
    let (body, dice) = (bodies.get(rock.entity)?, &mut dice.stream_for("split", rock.id));
    let halves: &[Rock] = match *rock {
        Rock::Large => &[Rock::Medium; 2],
        Rock::Medium => &[Rock::Small; 2],
        Rock::Small => &[],
    };
    for half in halves {
        mix.add(half.adrift(body.center, &tuning, dice));
    }
    mix.add(Explosion::of(body));
    news.write(News::Burst(body.radius));
    Ok(())
}

fn draw_rocks(mut canvas: Canvas, rocks: Query<(&Id, &Body), With<Rock>>) {
    const CORNERS: u8 = 12;
    canvas.paint(|pen| {
        for (&id, body) in rocks {
            pen.outline(body, INK, || {
                let mut dice = Stream::seed_from_u64(id.into());
                (0..CORNERS).map(move |corner| {
                    let turn =
                        (f32::from(corner) + dice.random_range(-0.3..0.3)) / f32::from(CORNERS);
                    let is_dent = corner % 3 == 0 && dice.random_bool(0.6);
                    angle::direction(turn * TAU)
                        * if is_dent { 0.68 } else { dice.random_range(0.92..1.12) }
                })
            });
        }
    });
}
