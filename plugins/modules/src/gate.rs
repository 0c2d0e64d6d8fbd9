#![expect(unsafe_code, reason = "`System` can only be implemented with an unsafe method")]

use bevy::{
    app::{FixedFirst, FixedLast, FixedMain, FixedPostUpdate, FixedPreUpdate},
    ecs::{
        change_detection::{CheckChangeTicks, Tick},
        schedule::{BoxedCondition, InternedScheduleLabel, ScheduleLabel},
        system::{RunSystemError, SystemAccess, SystemStateFlags},
        world::{DeferredWorld, unsafe_world_cell::UnsafeWorldCell},
    },
    platform::collections::HashMap,
    prelude::*,
};

use crate::{Faults, ModuleHandle, OnModule, Preflight, Switch, handle::allowed, startup};

/// When a module's systems run in a given schedule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gating {
    /// While it is on, the game is not paused, and no modal module is above it. This is for
    /// `First` and `PreUpdate`.
    Input,
    /// While it is on and the game is not paused. This is for the fixed schedules.
    Processing,
    /// While it is on or paused. This is for every schedule that is not listed elsewhere.
    #[default]
    Drawing,
    /// Once, when it first comes on. This is for Bevy's three start-up schedules.
    Startup,
    /// Whatever its state. This is for its hooks and its checks.
    Always,
}

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Gatings(HashMap<InternedScheduleLabel, Gating>);

impl Default for Gatings {
    fn default() -> Self {
        let processing = [
            RunFixedMainLoop.intern(),
            FixedMain.intern(),
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        let kinds: [(&[_], _); 4] = [
            (&[First.intern(), PreUpdate.intern()], Gating::Input),
            (&processing, Gating::Processing),
            (&startup::schedules(), Gating::Startup),
            (&[Preflight.intern(), Switch.intern()], Gating::Always),
        ];
        Self(
            kinds
                .iter()
                .flat_map(|&(labels, gating)| labels.iter().map(move |&label| (label, gating)))
                .collect(),
        )
    }
}

pub(crate) fn gating_of(world: &mut World, schedule: InternedScheduleLabel) -> Gating {
    let is_hook = (&*schedule as &dyn std::any::Any).is::<OnModule>();
    let listed = world.get_resource_or_init::<Gatings>().get(&schedule).copied();
    listed.or(is_hook.then_some(Gating::Always)).unwrap_or_default()
}

/// A run condition that is false while its module is stopped.
///
/// Bevy evaluates all of a system's conditions, so a gate wraps the system's own instead of
/// standing beside them: otherwise `run_once` would be used up while the module is off.
pub(crate) struct Gate {
    module: ModuleHandle,
    /// Which of the module's permissions opens it.
    bit: u8,
    /// `None` for an observer's gate.
    schedule: Option<InternedScheduleLabel>,
    inner: Option<BoxedCondition>,
    faults: Option<Faults>,
}

impl Gate {
    pub(crate) fn new(
        module: &ModuleHandle,
        schedule: Option<InternedScheduleLabel>,
        inner: Option<BoxedCondition>,
        faults: Option<Faults>,
    ) -> Self {
        Self { module: module.clone(), bit: allowed::DRAWING, schedule, inner, faults }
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
        let open = self.module.may(self.bit);
        let Some(inner) = self.inner.as_mut().filter(|_| open) else { return Ok(open) };
        // SAFETY: `initialize` declared the inner condition's access as ours.
        let mut run = || unsafe { inner.run_unsafe((), world) };
        let Some(faults) = &self.faults else { return run() };
        let error = match Faults::catch(run) {
            Ok(Err(RunSystemError::Failed(error))) => error.to_string(),
            Ok(verdict) => return verdict,
            Err(panic) => panic,
        };
        faults.add(Some(&self.module), &inner.name(), &error);
        Ok(false)
    }

    // Bevy never applies a condition's deferred work.
    fn apply_deferred(&mut self, _: &mut World) {}

    fn queue_deferred(&mut self, _: DeferredWorld) {}

    fn initialize(&mut self, world: &mut World) -> SystemAccess {
        // Looked up this late so that the order of plugins does not matter.
        self.bit =
            match self.schedule.map(|schedule| gating_of(world, schedule)).unwrap_or_default() {
                Gating::Input => allowed::INPUT,
                Gating::Processing => allowed::PROCESSING,
                Gating::Drawing => allowed::DRAWING,
                Gating::Startup => allowed::STARTUP,
                Gating::Always => allowed::ALWAYS,
            };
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
