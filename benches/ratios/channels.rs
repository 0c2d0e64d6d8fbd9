//! 100,000 messages a step, read in the step and again in Output.

use std::hint::black_box;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_troupe::prelude::*;

use crate::timing::{app, compare, millis, start};

const MESSAGES: u64 = 100_000;

#[derive(Message, Debug)]
struct Push {
    target: u64,
    by: Vec2,
}

#[derive(Resource, Default)]
struct Count(u64);

fn write(mut pushes: MessageWriter<Push>) {
    for target in 0..black_box(MESSAGES) {
        pushes.write(Push { target, by: Vec2::splat(target as f32) });
    }
}

fn read(mut pushes: MessageReader<Push>, mut count: ResMut<Count>) {
    count.0 += pushes.len() as u64;
    black_box(
        pushes.read().fold((0, Vec2::ZERO), |sum, push| (sum.0 ^ push.target, sum.1 + push.by)),
    );
}

pub fn run() {
    for steps in [1, 4] {
        let (mut ours, mut plain) = (app(steps), app(steps));
        ours.add_plugins(RefereePlugin).insert_resource(Clock::hz(64)).add_channel::<Push>();
        ours.add_systems(Step, (read, write));
        plain.add_message::<Push>().add_systems(FixedUpdate, (write, read).chain());
        plain.edit_schedule(FixedUpdate, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
        let [ours, plain] = [ours, plain].map(|mut app| {
            app.init_resource::<Count>().add_systems(Update, read);
            let mut app = start(app);
            move || {
                let time = millis(|| app.update());
                let read = std::mem::take(&mut app.world_mut().resource_mut::<Count>().0);
                assert_eq!(read, 2 * MESSAGES * u64::from(steps));
                time
            }
        });
        compare(
            &format!("channels, 100,000 messages a step, {steps} a frame"),
            "plain Bevy",
            1.2,
            300,
            ours,
            plain,
        );
    }
}
