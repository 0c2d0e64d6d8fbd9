//! A plain Bevy game as it grows without a plan: physics, and messages that form a loop, with the
//! systems added in no useful order. Both a test and a benchmark run it.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::{
    diagnostic::FrameCount,
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    winit::WinitPlugin,
};

/// Each message holds the frame in which it was written.
#[derive(Message, Debug)]
struct Hit(u32);
#[derive(Message, Debug)]
struct Damage(u32);
#[derive(Message, Debug)]
struct Death(u32);
#[derive(Message, Debug)]
struct Explosion(u32);

/// For each reader, how many messages it got on time and how many late.
#[derive(Resource, Default)]
pub struct Punctuality(pub std::collections::BTreeMap<&'static str, [u32; 2]>);

impl Punctuality {
    fn note(&mut self, reader: &'static str, written: u32, now: &FrameCount) {
        self.0.entry(reader).or_default()[usize::from(written != now.0)] += 1;
    }
}

/// The app, with no window or GPU, before its plugins are finished.
pub fn app(bodies: u32) -> App {
    let render = RenderPlugin {
        render_creation: WgpuSettings { backends: None, ..default() }.into(),
        ..default()
    };
    let engine = DefaultPlugins.set(render).disable::<WinitPlugin>().disable::<LogPlugin>();
    let mut app = App::new();
    app.add_plugins((
        engine.disable::<bevy::app::TerminalCtrlCHandlerPlugin>(),
        PhysicsPlugins::default(),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64))
    .insert_resource(Gravity::ZERO)
    .init_resource::<Punctuality>()
    .add_message::<Hit>()
    .add_message::<Damage>()
    .add_message::<Death>()
    .add_message::<Explosion>()
    .add_systems(Update, (show_death, explode, die, take_damage, weigh_hit, shoot))
    .add_systems(Update, (count_hits, ApplyDeferred).before(shoot));
    for index in 0..bodies {
        let place = Transform::from_xyz((index % 40) as f32 * 3.0, (index / 40) as f32 * 3.0, 0.0);
        app.world_mut().spawn((
            RigidBody::Dynamic,
            Collider::circle(1.0),
            LinearVelocity(Vec2::X * 5.0),
            place,
        ));
    }
    app
}

fn shoot(now: Res<FrameCount>, mut hits: MessageWriter<Hit>) {
    hits.write(Hit(now.0));
}

/// Is ordered ahead of its writer on purpose.
fn count_hits(now: Res<FrameCount>, mut hits: MessageReader<Hit>, mut log: ResMut<Punctuality>) {
    hits.read().for_each(|hit| log.note("count_hits", hit.0, &now));
}

fn weigh_hit(
    now: Res<FrameCount>,
    mut hits: MessageReader<Hit>,
    mut damage: MessageWriter<Damage>,
    mut log: ResMut<Punctuality>,
) {
    for hit in hits.read() {
        log.note("weigh_hit", hit.0, &now);
        damage.write(Damage(now.0));
    }
}

fn take_damage(
    now: Res<FrameCount>,
    mut damage: MessageReader<Damage>,
    mut deaths: MessageWriter<Death>,
    mut log: ResMut<Punctuality>,
) {
    if damage.read().map(|damage| log.note("take_damage", damage.0, &now)).count() > 0 {
        deaths.write(Death(now.0));
    }
}

fn die(
    now: Res<FrameCount>,
    mut deaths: MessageReader<Death>,
    mut blasts: MessageWriter<Explosion>,
    mut log: ResMut<Punctuality>,
) {
    for death in deaths.read() {
        log.note("die", death.0, &now);
        blasts.write(Explosion(now.0));
    }
}

fn explode(
    now: Res<FrameCount>,
    mut blasts: MessageReader<Explosion>,
    mut damage: MessageWriter<Damage>,
    mut log: ResMut<Punctuality>,
) {
    for blast in blasts.read() {
        log.note("explode", blast.0, &now);
        damage.write(Damage(now.0));
    }
}

fn show_death(
    now: Res<FrameCount>,
    mut deaths: MessageReader<Death>,
    mut log: ResMut<Punctuality>,
) {
    deaths.read().for_each(|death| log.note("show_death", death.0, &now));
}
