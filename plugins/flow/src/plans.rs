//! Decides how much of each schedule's order is derived, and has the schedules built that way.

use bevy::{
    ecs::{
        component::ComponentId,
        schedule::{InternedScheduleLabel, ScheduleLabel, passes::AutoInsertApplyDeferredPass},
    },
    platform::collections::HashMap,
    prelude::*,
};
use troupe_modules::Findings;

use crate::{Delegate, FlowGraph, Start, Step, Writers, pass::OrderPass, phases::Frame, watch};

/// How much of a schedule's order is derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// All of it, down to the ties.
    Total,
    /// Writers of channels go before their readers, who would otherwise miss the messages.
    Channels,
    /// Writers of any message go before their readers, where the explicit order allows.
    Derive,
    /// As `Channels`, and the readers that `Derive` would move are listed.
    Report,
}

/// What the game has asked for, until the schedules are surveyed.
#[derive(Resource, Default)]
pub(crate) struct Plans {
    pub(crate) modes: HashMap<InternedScheduleLabel, Mode>,
    pub(crate) everywhere: Option<Mode>,
    pub(crate) delegates: Vec<Delegate>,
    pub(crate) shared: Vec<ComponentId>,
}

/// Puts the pass into every schedule that needs it, and builds those that run in each frame.
pub(crate) fn survey_schedules(world: &mut World) {
    world.init_resource::<Frame>();
    for id in std::mem::take(&mut world.resource_mut::<Plans>().shared) {
        if let Some(state) = world.resource_mut::<FlowGraph>().states.get_mut(&id) {
            state.writers = Writers::Ordered;
        }
    }
    let graph = world.resource::<FlowGraph>();
    let has_state = !graph.states.is_empty();
    let has_channels = graph.messages.values().any(|message| message.channel.is_some());
    let plans = world.resource::<Plans>();
    // A late reader's writer can be in any schedule.
    let surveys_all = has_state || has_channels || !plans.modes.is_empty();
    let fallback = plans.everywhere.or(surveys_all.then_some(Mode::Channels));
    let mode_of = |label: InternedScheduleLabel| {
        let is_game = label == Step.intern() || label == Start.intern();
        is_game.then_some(Mode::Total).or(plans.modes.get(&label).copied()).or(fallback)
    };
    let schedules = world.resource::<Schedules>().iter();
    let unbuilt = schedules.filter(|(_, schedule)| schedule.is_changed());
    let passes: Vec<_> = unbuilt
        .filter_map(|(_, schedule)| Some((schedule.label(), mode_of(schedule.label())?)))
        .collect();

    for (label, mode) in passes {
        world.schedule_scope(label, |world, schedule| {
            if cfg!(debug_assertions) && has_state && mode != Mode::Total {
                watch::wrap_opaque_systems(world, schedule);
            }
            // Passes run in the order of adding, and sync points have to follow our edges. Bevy's
            // pass forgets each `ignore_deferred` in this, so it stays where we add none.
            if has_channels || matches!(mode, Mode::Total | Mode::Derive) {
                schedule.remove_build_pass::<AutoInsertApplyDeferredPass>();
            }
            schedule.add_build_pass(OrderPass { label, mode });
            if mode != Mode::Total {
                schedule.set_build_settings(schedule.get_build_settings());
            }
            if world.resource::<Frame>().place(label).is_some()
                && let Err(error) = schedule.initialize(world)
            {
                let reason = error.to_string(schedule.graph(), world);
                world.resource::<Findings>().error(
                    format!("Bevy cannot build the schedule `{label:?}`: {}", reason.trim()),
                    "Remove one of the `before`, `after`, `chain` or `in_set` calls named above.",
                );
            }
        });
    }
}
