//! What deriving the order costs when a schedule is built, and in each frame after that.

use bevy::{
    ecs::{
        component::ComponentId,
        schedule::ScheduleLabel,
        system::FilteredResourcesMutParamBuilder,
        world::{FilteredResourcesMut, FilteredResourcesMutBuilder},
    },
    prelude::*,
};
use bevy_troupe::{prelude::*, referee::rand::SeedableRng};

use crate::{
    messy,
    timing::{app, compare, millis, start},
};

const PHASES: [StepSystems; 4] =
    [StepSystems::Decide, StepSystems::Resolve, StepSystems::React, StepSystems::Commit];

#[derive(Message)]
struct Note<const TENS: usize, const ONES: usize>;

/// Adds 200 message types, and returns their ids.
fn add_messages(app: &mut App, as_channels: bool) -> Vec<ComponentId> {
    let mut ids = Vec::new();
    macro_rules! add {
        ($($tens:literal)*) => { $(add!($tens: 0 1 2 3 4 5 6 7 8 9);)* };
        ($tens:literal: $($ones:literal)*) => {$(
            if as_channels { app.add_announcement::<Note<$tens, $ones>>() } else { app.add_message::<Note<$tens, $ones>>() };
            ids.push(app.world_mut().register_component::<Messages<Note<$tens, $ones>>>());
        )*};
    }
    add!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
    ids
}

/// Each system reads one message and writes a later one, so about ten write and ten read each.
fn add_systems(
    app: &mut App,
    schedule: impl ScheduleLabel + Clone,
    count: usize,
    has_phases: bool,
    as_channels: bool,
) {
    let ids = add_messages(app, as_channels);
    let mut dice = Stream::seed_from_u64(1);
    for _ in 0..count {
        let read = dice.random_range(0..ids.len() - 1);
        let write = dice.random_range(read + 1..ids.len().min(read + 20));
        let (phase, read, write) = (PHASES[read * PHASES.len() / ids.len()], ids[read], ids[write]);
        let access = FilteredResourcesMutParamBuilder::new(
            move |access: &mut FilteredResourcesMutBuilder| {
                access.add_read_by_id(read).add_write_by_id(write);
            },
        );
        let system =
            (access,).build_state(app.world_mut()).build_system(|_: FilteredResourcesMut| {});
        app.add_systems(
            schedule.clone(),
            if has_phases { system.in_set(phase) } else { system.into_configs() },
        );
    }
}

/// From the finished list of plugins to the end of the first frame, our checks included.
pub fn build() {
    for count in [200, 2000] {
        for has_phases in [true, false] {
            let ours = || {
                let mut app = app(1);
                add_systems(&mut app, Step, count, has_phases, true);
                millis(|| drop(start(app)))
            };
            let derived = || {
                let mut app = app(1);
                let [a, b, c, d] = PHASES;
                add_systems(
                    app.derive_order(Update).configure_sets(Update, (a, b, c, d).chain()),
                    Update,
                    count,
                    has_phases,
                    false,
                );
                app
            };
            let plain = || {
                let mut app = app(1);
                let [a, b, c, d] = PHASES;
                add_systems(
                    app.configure_sets(Update, (a, b, c, d).chain()),
                    Update,
                    count,
                    has_phases,
                    false,
                );
                millis(|| drop(start(app)))
            };
            let sets = if has_phases { "four sets" } else { "no set" };
            compare(&format!("build, Step, {count} systems in {sets}"), 2.0, 5, ours, plain);
            let derived = || {
                let app = derived();
                millis(|| drop(start(app)))
            };
            compare(
                &format!("build, derive_order(Update), {count} systems in {sets}"),
                2.0,
                5,
                derived,
                plain,
            );
        }
    }
}

pub fn frame() {
    for bodies in [20, 1000] {
        let mut ordered = messy::app(bodies);
        ordered
            .derive_order_everywhere()
            .world()
            .resource::<bevy_troupe::modules::Findings>()
            .silence();
        let [ours, plain] =
            [ordered, messy::app(bodies)].map(start).map(|mut app| move || millis(|| app.update()));
        compare(
            &format!("frame, DefaultPlugins and avian2d with {bodies} bodies"),
            1.05,
            3000,
            ours,
            plain,
        );
    }
}
