#![expect(unsafe_code, reason = "`System` can only be implemented with an unsafe method")]

use std::{
    any::TypeId,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use bevy::{
    ecs::{
        change_detection::{CheckChangeTicks, Tick},
        schedule::{InternedScheduleLabel, ScheduleGraph, SystemKey, SystemWithAccess},
        system::{RunSystemError, SystemAccess, SystemStateFlags},
        world::{DeferredWorld, unsafe_world_cell::UnsafeWorldCell},
    },
    platform::time::Instant,
    prelude::*,
};

use crate::{
    Faults, ModuleHandle, drop_commands,
    handle::{Stopwatch, allowed},
    short_name, startup,
};

/// Puts a [`Guard`] in the place of a system.
pub(crate) fn guard(
    graph: &mut ScheduleGraph,
    key: SystemKey,
    schedule: InternedScheduleLabel,
    module: Option<&ModuleHandle>,
    faults: &Faults,
) {
    // The executors know a sync point by its type, and never run it.
    let Some(slot) = graph
        .systems
        .get_mut(key)
        .filter(|slot| slot.system_type() != TypeId::of::<ApplyDeferred>())
    else {
        return;
    };
    let owner =
        module.map(|module| (module.clone(), module.add_stopwatch(short_name(&slot.name()))));
    let inner = std::mem::replace(slot, SystemWithAccess::new(Box::new(ApplyDeferred)));
    *slot = SystemWithAccess::new(Box::new(Guard {
        owner,
        has_deferred: true,
        is_startup: startup::schedules().contains(&schedule),
        is_done: false,
        faults: faults.clone(),
        inner,
    }));
}

/// Turns a system's panic or error into a [`Fault`](crate::Fault), and times it when asked to.
struct Guard {
    owner: Option<(ModuleHandle, Arc<Stopwatch>)>,
    has_deferred: bool,
    is_startup: bool,
    /// A start-up system that has succeeded is left out when the others are tried again.
    is_done: bool,
    faults: Faults,
    inner: SystemWithAccess,
}

impl Guard {
    #[cold]
    fn fail(&mut self, error: &dyn std::fmt::Display) {
        if let Some((module, _)) = self.owner.as_ref().filter(|_| self.is_startup) {
            self.is_done = false;
            module.allow(allowed::STARTUP, false);
            module.allow(allowed::STARTUP_AGAIN, true);
        }
        drop_commands(|scratch| self.inner.queue_deferred(scratch));
        self.faults.add(self.owner.as_ref().map(|(module, _)| module), &self.inner.name(), error);
    }
}

impl System for Guard {
    type In = ();
    type Out = ();

    unsafe fn run_unsafe(&mut self, (): (), world: UnsafeWorldCell) -> Result<(), RunSystemError> {
        if std::mem::replace(&mut self.is_done, self.is_startup) {
            return Ok(());
        }
        let began = self
            .owner
            .as_ref()
            .is_some_and(|(module, _)| module.may(allowed::TIMING))
            .then(Instant::now);
        // SAFETY: our access and flags are the inner system's.
        match Faults::catch(|| unsafe { self.inner.run_unsafe((), world) }) {
            Ok(Ok(()) | Err(RunSystemError::Skipped(_))) => {}
            Ok(Err(RunSystemError::Failed(error))) => self.fail(&error),
            Err(panic) => self.fail(&panic),
        }
        if let (Some(began), Some((_, watch))) = (began, &self.owner) {
            watch.running.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        }
        Ok(())
    }

    fn apply_deferred(&mut self, world: &mut World) {
        if self.has_deferred
            && let Err(panic) = Faults::catch(|| self.inner.apply_deferred(world))
        {
            self.fail(&panic);
        }
    }

    fn initialize(&mut self, world: &mut World) -> SystemAccess {
        let access = self.inner.initialize(world);
        self.has_deferred = self.inner.has_deferred();
        access
    }

    crate::forward_to_inner!();
}

/// The methods of `System` that a wrapper leaves to its field `inner`.
#[doc(hidden)]
#[macro_export]
macro_rules! forward_to_inner {
    () => {
        fn name(&self) -> DebugName {
            self.inner.name()
        }

        fn system_type(&self) -> TypeId {
            self.inner.system_type()
        }

        fn flags(&self) -> SystemStateFlags {
            self.inner.flags()
        }

        fn queue_deferred(&mut self, world: DeferredWorld) {
            self.inner.queue_deferred(world);
        }

        fn check_change_tick(&mut self, check: CheckChangeTicks) {
            self.inner.check_change_tick(check);
        }

        fn get_last_run(&self) -> Tick {
            self.inner.get_last_run()
        }

        fn set_last_run(&mut self, last_run: Tick) {
            self.inner.set_last_run(last_run);
        }
    };
}
