//! Saucers cross the view now and then. The large one shoots anywhere, and the small one aims.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    rocks::Rock,
    tuning::{Target, Tuning},
};
use crate::space::{
    Hazard, Side, VIEW,
    debris::Explosion,
    guns::Missile,
    news::News,
    score::{Score, ScoreKeeper},
    ship::Ship,
    view::{Canvas, RED},
};

pub fn plugin(app: &mut App) {
    app.add_kind::<Saucer>("saucer")
        .add_kind::<SaucerMaker>("saucer_maker")
        .add_systems(Start, add_maker)
        .add_systems(
            Step,
            (
                (make_saucers, fly_saucers).in_set(MixSystems::Update),
                hit_saucers.in_set(MixSystems::Meet),
            ),
        )
        .add_systems(EguiPrimaryContextPass, draw_saucers);
}

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
#[require(Hazard)]
pub struct Saucer {
    pub is_small: bool,
    /// The ages at which it next shoots and swerves.
    next_shot: f32,
    next_swerve: f32,
}

/// Counts the time in which there is a ship and no saucer.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct SaucerMaker;

impl Saucer {
    pub fn new(is_small: bool, tuning: &Tuning) -> Self {
        Self {
            is_small,
            next_shot: *tuning.saucers.reload,
            next_swerve: *tuning.saucers.swerve_every,
        }
    }

    fn target(self, tuning: &Tuning) -> Target {
        if self.is_small { tuning.small_saucer } else { tuning.large_saucer }
    }
}

fn add_maker(mut mix: Transact<Adds<SaucerMaker>>) {
    mix.add(SaucerMaker);
}

fn make_saucers(
    maker: Single<&mut Elapsed, With<SaucerMaker>>,
    saucers: Watch<Saucer>,
    ship: Option<Single<&Body, With<Ship>>>,
    keeper: Single<&ScoreKeeper>,
    (tuning, field, dice): (Res<Tuning>, Res<Field>, Res<Dice>),
    mut mix: Transact<Adds<Saucer>>,
    mut news: MessageWriter<News>,
) {
    let mut waited = maker.into_inner();
    if !saucers.is_empty() {
        *waited = Elapsed::default();
    }
    let Some(ship) = ship.filter(|_| waited.secs() > *tuning.saucers.delay) else { return };
    let mut dice = dice.stream("saucer");
    let is_small =
        dice.random::<f32>() * (tuning.saucers.always_small_from as f32) < keeper.points as f32;
    let saucer = Saucer::new(is_small, &tuning);
    let Target { radius, speed, .. } = saucer.target(&tuning);
    let heading = if dice.random() { Vec2::X } else { Vec2::NEG_X };
    let middle = if field.size() == Some(VIEW) { VIEW / 2.0 } else { ship.center };
    // Never in the ship's own lane, which may be right at that edge.
    let lane = ship.center.y + VIEW.y * dice.random_range(0.15..0.85) - middle.y;
    let entry = middle
        + Vec2::new(
            -heading.x * VIEW.x / 2.0,
            (lane + VIEW.y / 2.0).rem_euclid(VIEW.y) - VIEW.y / 2.0,
        );
    mix.add((
        saucer,
        Body::new(entry, *radius).moving(heading * *speed),
        Lifetime(VIEW.x / speed.max(1.0)),
    ));
    news.write(News::Headline(format!("A {} saucer!", if is_small { "small" } else { "large" })));
}

fn fly_saucers(
    saucers: Query<(&Id, &mut Saucer, &Body, &Elapsed)>,
    ship: Option<Single<&Body, With<Ship>>>,
    shots: Query<(), (With<Missile>, Without<Side>)>,
    keeper: Single<&ScoreKeeper>,
    (tuning, field, dice): (Res<Tuning>, Res<Field>, Res<Dice>),
    mut pushes: MessageWriter<To<Push>>,
    mut mix: Transact<Adds<Missile>>,
    mut news: MessageWriter<News>,
) {
    let rules = &tuning.saucers;
    for (&id, mut saucer, body, elapsed) in saucers {
        let (age, mut dice) = (elapsed.secs(), dice.stream_for("saucer", id));
        if age >= saucer.next_swerve {
            saucer.next_swerve = age + *rules.swerve_every;
            let climb = dice.random_range(-1..=1) as f32 * 0.7 * body.velocity.x.abs();
            pushes
                .write(To(id, Push { velocity: Vec2::Y * (climb - body.velocity.y), ..default() }));
        }
        if age >= saucer.next_shot && shots.count() < rules.most_in_flight.into() {
            saucer.next_shot = age + *rules.reload;
            let scatter = if keeper.points >= rules.aims_better_from {
                rules.better_scatter
            } else {
                rules.scatter
            };
            let (aim, scatter) = match ship.as_ref().filter(|_| saucer.is_small) {
                Some(ship) => {
                    (angle::of(field.offset(body.center, ship.center)), scatter.to_radians())
                }
                None => (0.0, PI),
            };
            let direction = angle::direction(aim + scatter * dice.random_range(-1.0..1.0));
            let shot = Missile::leaving(&body.moving(Vec2::ZERO), direction, *rules.shot_speed);
            mix.add((Missile, shot, Lifetime(*rules.shot_lifetime)));
            news.write(News::Shot);
        }
    }
}

fn hit_saucers(
    mut shots: Touching<Saucer, Missile>,
    mut ships: Touching<Saucer, Ship>,
    mut rocks: Touching<Saucer, Rock>,
    saucers: Query<&Saucer>,
    sides: Query<&Side>,
    tuning: Res<Tuning>,
    mut mix: Transact<(
        Removes<Saucer>,
        Removes<Missile>,
        Removes<Ship>,
        Removes<Rock>,
        Adds<Score>,
        Adds<Explosion>,
    )>,
    mut news: MessageWriter<News>,
) -> Result {
    // Its own shots pass through it. There is only ever one saucer, and it dies once.
    let shots = shots.all().filter(|shot| sides.contains(shot.b.entity));
    if let Some(Touch { a: saucer, b: other, .. }) =
        ships.all().chain(shots).chain(rocks.all()).next()
    {
        mix.remove(saucer.id).remove(other.id).add(Explosion::of_hull(&saucer.body, None));
        news.write(News::Burst(2.0 * saucer.body.radius));
        if let Ok(&side) = sides.get(other.entity) {
            mix.add(Score::points(side, saucers.get(saucer.entity)?.target(&tuning).points));
        }
    }
    Ok(())
}

const DOME: [[f32; 2]; 4] = [[-0.45, -0.25], [-0.25, -0.65], [0.25, -0.65], [0.45, -0.25]];
const DECK: [[f32; 2]; 4] = [[-1.15, 0.15], [-0.45, -0.25], [0.45, -0.25], [1.15, 0.15]];
const KEEL: [[f32; 2]; 4] = [[-1.15, 0.15], [1.15, 0.15], [0.5, 0.55], [-0.5, 0.55]];

fn draw_saucers(mut canvas: Canvas, saucers: Query<&Body, With<Saucer>>) {
    canvas.paint(|pen| {
        for body in saucers {
            for part in [DOME, DECK, KEEL] {
                pen.outline(body, RED, || part.map(Vec2::from));
            }
        }
    });
}
