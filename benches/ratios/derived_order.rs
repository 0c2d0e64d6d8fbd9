//! What deriving the order costs when a schedule is built, and in each frame after that.

use bevy::{
    ecs::{
        component::ComponentId, schedule::ScheduleLabel, system::QueryParamBuilder,
        world::FilteredEntityMut,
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

#[derive(Message, Debug)]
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

#[derive(Clone, Copy)]
struct Shape {
    systems: usize,
    /// One in this many systems reads one message and writes a later one. The rest use none.
    talkers: usize,
    has_sets: bool,
}

/// From the finished list of plugins to the end of the first frame, our checks included.
fn time_build(mut app: App, schedule: impl ScheduleLabel + Clone, shape: Shape) -> f64 {
    let ids = add_messages(&mut app, schedule.intern() == Step.intern());
    let [a, b, c, d] = PHASES;
    app.configure_sets(schedule.clone(), (a, b, c, d).chain());
    let mut dice = Stream::seed_from_u64(1);
    for number in 0..shape.systems {
        let read = dice.random_range(0..ids.len() - 1);
        let write = dice.random_range(read + 1..ids.len().min(read + 20));
        let (phase, read, write) = (PHASES[read * PHASES.len() / ids.len()], ids[read], ids[write]);
        let access = QueryParamBuilder::new(move |access: &mut QueryBuilder<FilteredEntityMut>| {
            if number % shape.talkers == 0 {
                access.optional(|access| _ = access.ref_id(read).mut_id(write));
            }
        });
        let system =
            (access,).build_state(app.world_mut()).build_system(|_: Query<FilteredEntityMut>| {});
        app.add_systems(
            schedule.clone(),
            if shape.has_sets { system.in_set(phase) } else { system.into_configs() },
        );
    }
    millis(|| drop(start(app)))
}

pub fn build() {
    for (systems, talkers, has_sets) in
        [(200, 1, false), (2000, 1, true), (2000, 4, false), (2000, 1, false)]
    {
        let shape = Shape { systems, talkers, has_sets };
        let name = format!(
            "{systems} systems in {}, {} with messages",
            if has_sets { "four sets" } else { "no set" },
            systems / talkers
        );
        let plain = || time_build(app(1), Update, shape);
        compare(
            &format!("build, Step, {name}"),
            "plain Bevy",
            2.0,
            5,
            || time_build(app(1), Step, shape),
            plain,
        );
        let derived = || {
            let mut app = app(1);
            app.derive_order(Update);
            time_build(app, Update, shape)
        };
        compare(
            &format!("build, derive_order(Update), {name}"),
            "plain Bevy",
            2.0,
            5,
            derived,
            plain,
        );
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
            "plain Bevy",
            1.05,
            3000,
            ours,
            plain,
        );
    }
}
