//! 100 modules of 4 small systems, beside 100 plain sets that each have a `run_if`.

use bevy::{
    ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor},
    prelude::*,
};
use bevy_troupe::prelude::*;

use crate::timing::{app, compare, millis, resident, start};

const MODULES: usize = 100;

#[derive(Component)]
struct Speed(f32);

#[derive(Resource)]
struct Enabled([bool; MODULES]);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Group(usize);

fn small(speeds: Query<&mut Speed>) {
    speeds.into_iter().for_each(|mut speed| speed.0 += 1.0);
}

fn build(count: usize, state: ModuleState, as_modules: bool, is_parallel: bool) -> App {
    let mut app = app(0);
    app.insert_resource(Enabled([state == ModuleState::On; MODULES]))
        .world_mut()
        .spawn_batch((0..10).map(|_| Speed(0.0)));
    for index in 0..count {
        let systems = || (small, small, small, small);
        if as_modules {
            app.add_module(
                Module::new(format!("m{index}")).starting(state),
                move |app: &mut App| _ = app.add_systems(Update, systems()),
            );
        } else {
            app.add_systems(Update, systems().in_set(Group(index)));
            app.configure_sets(
                Update,
                Group(index).run_if(move |enabled: Res<Enabled>| enabled.0[index % MODULES]),
            );
        }
    }
    app.edit_schedule(Update, |schedule| match is_parallel {
        true => _ = schedule.set_executor(MultiThreadedExecutor::new()),
        false => _ = schedule.set_executor(SingleThreadedExecutor::new()),
    });
    start(app)
}

pub fn run() {
    // First, and all kept alive, so that no freed memory is used again.
    let mut kept = vec![build(MODULES, ModuleState::Off, true, false)];
    let sizes = [(0, false), (MODULES, false), (MODULES, true)].map(|(count, as_modules)| {
        let before = resident()?;
        kept.extend((0..40).map(|_| build(count, ModuleState::Off, as_modules, false)));
        Some(resident()?.saturating_sub(before) / 40)
    });
    if let [Some(empty), Some(plain), Some(ours)] = sizes {
        let [ours, plain] = [ours, plain].map(|size| size.saturating_sub(empty) / MODULES);
        println!("modules, memory of one that is off: {ours} bytes, a plain set {plain} bytes");
    }

    for (executor, is_parallel) in [("one thread", false), ("the default executor", true)] {
        for (state, target) in [(ModuleState::On, 1.2), (ModuleState::Off, 1.0)] {
            let [ours, plain] = [true, false].map(|as_modules| {
                let mut app = build(MODULES, state, as_modules, is_parallel);
                move || millis(|| app.update())
            });
            compare(
                &format!("modules, a frame with 100 {state}, {executor}"),
                "sets with run_if",
                target,
                2000,
                ours,
                plain,
            );
            let [ours, plain] = [true, false].map(|as_modules| {
                let mut app = build(MODULES, state, as_modules, is_parallel);
                move || millis(|| app.world_mut().run_schedule(Update))
            });
            compare(
                &format!("modules, Update alone with 100 {state}, {executor}"),
                "sets with run_if",
                target,
                2000,
                ours,
                plain,
            );
        }
    }
}
