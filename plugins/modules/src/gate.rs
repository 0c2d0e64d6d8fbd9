#![expect(unsafe_code, reason = "`System` can only be implemented with an unsafe method")]

use bevy::{
    app::{FixedFirst, FixedLast, FixedMain, FixedPostUpdate, FixedPreUpdate},
    ecs::{
        change_detection::{CheckChangeTicks, Tick},
        query::FilteredAccessSet,
        schedule::{BoxedCondition, InternedScheduleLabel, ScheduleLabel},
        system::{RunSystemError, SystemStateFlags},
        world::{DeferredWorld, unsafe_world_cell::UnsafeWorldCell},
    },
    platform::collections::HashMap,
    prelude::*,
};

use crate::{ModuleHandle, Preflight};

/// When a module's systems run in a given schedule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gating {
    /// Only while it is on. This is for input and processing: `First`, `PreUpdate` and the fixed
    /// schedules.
    Processing,
    /// While it is on or paused. This is for every schedule that is not listed elsewhere.
    #[default]
    Drawing,
    /// Whatever its state. This is for the start-up schedules, which will not come again.
    Always,
}

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Gatings(HashMap<InternedScheduleLabel, Gating>);

impl Default for Gatings {
    fn default() -> Self {
        let processing = [
            First.intern(),
            PreUpdate.intern(),
            RunFixedMainLoop.intern(),
            FixedMain.intern(),
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        let always =
            [PreStartup.intern(), Startup.intern(), PostStartup.intern(), Preflight.intern()];
        let processing = processing.map(|label| (label, Gating::Processing));
        let always = always.map(|label| (label, Gating::Always));
        Self(processing.into_iter().chain(always).collect())
    }
}

/// A run condition that is false while its module is stopped.
///
/// Bevy evaluates all of a system's conditions, so a gate wraps the system's own instead of
/// standing beside them: otherwise `run_once` would be used up while the module is off.
pub(crate) struct Gate {
    module: ModuleHandle,
    schedule: InternedScheduleLabel,
    gating: Gating,
    inner: Option<BoxedCondition>,
}

impl Gate {
    pub(crate) fn boxed(
        module: &ModuleHandle,
        schedule: InternedScheduleLabel,
        inner: Option<BoxedCondition>,
    ) -> BoxedCondition {
        Box::new(Self { module: module.clone(), schedule, gating: Gating::default(), inner })
    }
}

impl System for Gate {
    type In = ();
    type Out = bool;

    fn name(&self) -> DebugName {
        let own_name = || DebugName::owned(format!("module {}", self.module.name()));
        self.inner.as_ref().map_or_else(own_name, |inner| inner.name())
    }

    fn flags(&self) -> SystemStateFlags {
        self.inner.as_ref().map_or(SystemStateFlags::empty(), |inner| inner.flags())
    }

    unsafe fn run_unsafe(
        &mut self,
        (): (),
        world: UnsafeWorldCell,
    ) -> Result<bool, RunSystemError> {
        let open = match self.gating {
            Gating::Processing => self.module.is_running(),
            Gating::Drawing => self.module.is_showing(),
            Gating::Always => true,
        };
        match &mut self.inner {
            // SAFETY: `initialize` declared the inner condition's access as ours.
            Some(inner) if open => unsafe { inner.run_unsafe((), world) },
            _ => Ok(open),
        }
    }

    // Bevy never applies a condition's deferred work.
    fn apply_deferred(&mut self, _: &mut World) {}

    fn queue_deferred(&mut self, _: DeferredWorld) {}

    fn initialize(&mut self, world: &mut World) -> FilteredAccessSet {
        // Looked up this late so that the order of plugins does not matter.
        let gatings = world.get_resource_or_init::<Gatings>();
        self.gating = gatings.get(&self.schedule).copied().unwrap_or_default();
        let inner = self.inner.as_mut();
        inner.map(|inner| inner.initialize(world)).unwrap_or_default()
    }

    fn check_change_tick(&mut self, check: CheckChangeTicks) {
        if let Some(inner) = &mut self.inner {
            inner.check_change_tick(check);
        }
    }

    fn get_last_run(&self) -> Tick {
        self.inner.as_ref().map(|inner| inner.get_last_run()).unwrap_or_default()
    }

    fn set_last_run(&mut self, last_run: Tick) {
        if let Some(inner) = &mut self.inner {
            inner.set_last_run(last_run);
        }
    }
}

// SAFETY: a gate touches the world only through its inner condition, which is read-only.
unsafe impl ReadOnlySystem for Gate {}
