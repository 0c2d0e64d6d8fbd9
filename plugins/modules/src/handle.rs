use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicU8, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::{Module, ModuleState, lock};

/// What a module may do in this frame. Each gate tests one of these bits.
pub(crate) mod allowed {
    pub(crate) const INPUT: u8 = 1;
    pub(crate) const PROCESSING: u8 = 2;
    pub(crate) const DRAWING: u8 = 4;
    pub(crate) const STARTUP: u8 = 8;
    pub(crate) const ALWAYS: u8 = 16;
    pub(crate) const TIMING: u8 = 32;
    /// One of its start-up systems has failed, and the rest wait for another try.
    pub(crate) const STARTUP_AGAIN: u8 = 64;
}

/// A live view of one module that is cheap to clone and needs no `World` to read.
#[derive(Clone, Debug)]
pub struct ModuleHandle(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    allowed: AtomicU8,
    state: AtomicU8,
    module: Module,
    footprint: Mutex<Footprint>,
    stopwatches: Mutex<Vec<Arc<Stopwatch>>>,
}

/// What a module has added to the app. Component hooks are never switched, and cannot be counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// The systems that are switched with it.
    pub systems: usize,
    /// The systems that it has exempted.
    pub exempt_systems: usize,
    /// The observers that keep running while it is off.
    pub free_observers: usize,
    /// The systems in the render world and other sub-apps, which keep running too.
    pub sub_app_systems: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Stopwatch {
    pub(crate) system: String,
    /// Nanoseconds in this frame.
    pub(crate) running: AtomicU64,
    last_frame: AtomicU64,
}

impl ModuleHandle {
    pub(crate) fn new(module: Module) -> Self {
        let (allowed, state) = (allowed::ALWAYS.into(), (ModuleState::Off as u8).into());
        Self(Arc::new(Shared {
            allowed,
            state,
            module,
            footprint: Mutex::default(),
            stopwatches: Mutex::default(),
        }))
    }

    /// The name that it is switched by.
    pub fn name(&self) -> &str {
        &self.0.module.name
    }

    /// What it does, or an empty text.
    pub fn about(&self) -> &str {
        &self.0.module.about
    }

    /// The module that it stands in for.
    pub fn alternative_to(&self) -> Option<&str> {
        self.0.module.alternative_to.as_deref()
    }

    /// The name that a module and all of its alternatives have in common.
    pub fn family(&self) -> &str {
        self.alternative_to().unwrap_or(self.name())
    }

    /// The modules that it needs.
    pub fn needs(&self) -> impl Iterator<Item = &str> {
        self.0.module.needs.iter().map(|name| &**name)
    }

    /// Its state in this frame. Every module is off until the app starts.
    #[inline]
    pub fn state(&self) -> ModuleState {
        use ModuleState::*;
        [Off, Paused, On, Failed][usize::from(self.0.state.load(Relaxed) & 3)]
    }

    /// Whether it is on.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.state() == ModuleState::On
    }

    /// Whether it draws: it is on or paused.
    #[inline]
    pub fn is_showing(&self) -> bool {
        self.state().is_showing()
    }

    /// Whether it is on, with no modal module above it and the game not paused.
    pub fn has_input(&self) -> bool {
        self.may(allowed::INPUT)
    }

    /// What it has added to the app.
    pub fn footprint(&self) -> Footprint {
        *lock(&self.0.footprint)
    }

    /// What each of its systems took in the last frame, while [`Modules::measure`](crate::Modules::measure)
    /// is being called. One that runs a schedule includes that schedule's systems.
    pub fn times(&self) -> Vec<(String, Duration)> {
        let time = |watch: &Arc<Stopwatch>| {
            (watch.system.clone(), Duration::from_nanos(watch.last_frame.load(Relaxed)))
        };
        lock(&self.0.stopwatches).iter().map(time).collect()
    }

    pub(crate) fn module(&self) -> &Module {
        &self.0.module
    }

    #[inline]
    pub(crate) fn may(&self, bit: u8) -> bool {
        self.0.allowed.load(Relaxed) & bit != 0
    }

    pub(crate) fn allow(&self, bits: u8, is_allowed: bool) {
        match is_allowed {
            true => self.0.allowed.fetch_or(bits, Relaxed),
            false => self.0.allowed.fetch_and(!bits, Relaxed),
        };
    }

    pub(crate) fn set_state(&self, state: ModuleState) {
        self.0.state.store(state as u8, Relaxed);
        self.allow(allowed::DRAWING, state.is_showing());
    }

    pub(crate) fn count(&self, add: impl FnOnce(&mut Footprint)) {
        add(&mut lock(&self.0.footprint));
    }

    pub(crate) fn add_stopwatch(&self, system: String) -> Arc<Stopwatch> {
        let watch = Arc::new(Stopwatch { system, ..Stopwatch::default() });
        lock(&self.0.stopwatches).push(watch.clone());
        watch
    }

    pub(crate) fn lap(&self) {
        for watch in lock(&self.0.stopwatches).iter() {
            watch.last_frame.store(watch.running.swap(0, Relaxed), Relaxed);
        }
    }
}
