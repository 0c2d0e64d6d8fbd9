//! Phases, channels and a system order derived from messages, for Bevy.
//!
//! A system's signature says which messages it writes and reads, and that is all this crate needs
//! to put writers before readers. [`FlowAppExt::derive_order`] does so for a schedule of an
//! existing game. In the [`Step`] schedule the order is total, and mistakes are errors.

mod app_ext;
mod channel;
mod checks;
mod export;
mod graph;
mod lineup;
mod order;
mod pass;
mod phases;
mod plans;
mod reach;
mod signature;
mod state;
mod watch;

use bevy::{app::MainScheduleOrder, ecs::schedule::SingleThreadedExecutor, prelude::*};
use troupe_modules::{Gating, ModuleAppExt, Preflight, PreflightSystems, short_name};

pub use app_ext::FlowAppExt;
pub use channel::{ChannelKind, StepRunner, clear_channels, publish_channels};
pub use graph::{
    Edge, Effect, FlowGraph, LateReader, MessageInfo, MessageProbe, Node, Reason, ScheduleFlow,
};
pub use phases::{EndFrame, FrameSystems, Phase, Start, Step, StepSystems};
pub use signature::Delegate;
pub use state::{StateInfo, Writers};
pub use watch::sanction_writes;

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{FlowAppExt, FlowPlugin, FrameSystems, Start, Step, StepSystems};
}

/// In `Preflight`: fills in the [`FlowGraph`]. Go after it to check the graph yourself.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurveySystems;

/// Adds the phases, and checks the app before its first frame. Whatever needs it adds it for you.
#[derive(Default)]
pub struct FlowPlugin;

troupe_modules::shared_plugin!(FlowPlugin, FlowCore);

struct FlowCore;

impl Plugin for FlowCore {
    fn build(&self, app: &mut App) {
        use StepSystems::*;
        app.init_resource::<FlowGraph>()
            .init_resource::<channel::Channels>()
            .init_resource::<plans::Plans>()
            .init_resource::<watch::Watch>()
            .set_gating(Step, Gating::Processing)
            .set_gating(Start, Gating::Always)
            .configure_sets(Step, (Decide, Resolve, React, Commit).chain())
            .configure_sets(Start, (Decide, Resolve, React, Commit).chain())
            .configure_sets(
                RunFixedMainLoop,
                FrameSystems::Process
                    .after(RunFixedMainLoopSystems::FixedMainLoop)
                    .before(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(
                Preflight,
                (plans::survey_schedules.in_set(SurveySystems), checks::check_flow)
                    .chain()
                    .in_set(PreflightSystems::Check),
            )
            .add_systems(
                EndFrame,
                (
                    channel::clear_channels,
                    // A schedule such as `OnEnter` is built, and so surveyed, when it first runs.
                    checks::check_flow.run_if(resource_changed::<FlowGraph>),
                ),
            );
        // Steps are many small systems, for which one thread is a hundred times faster.
        let single_threaded = |schedule: &mut Schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        };
        app.edit_schedule(Step, single_threaded)
            .edit_schedule(Start, single_threaded)
            .edit_schedule(EndFrame, single_threaded);
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_after(Last, EndFrame);
    }

    fn cleanup(&self, app: &mut App) {
        // Bevy takes its schedule order out of the world while a frame runs.
        let frame = phases::Frame::of(app.world());
        app.insert_resource(frame);
    }
}
