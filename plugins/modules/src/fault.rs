//! Catches what goes wrong in a module, so that the rest of the game goes on.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use bevy::{ecs::world::DeferredWorld, prelude::*};

use crate::{Findings, KeepAwake, ModuleHandle, lock};

/// A system has panicked, or returned an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its module, which fails at the start of the next frame. A system of a step may have none.
    pub module: Option<String>,
    /// The system's name.
    pub system: String,
    /// The panic's or the error's words.
    pub error: String,
    /// What became of the game, if the fault has stopped it.
    pub stopped_game: Option<String>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.module {
            Some(module) => {
                write!(f, "module `{module}` has failed in `{}`: {}", self.system, self.error)
            }
            None => write!(f, "`{}` has failed: {}", self.system, self.error),
        }
    }
}

/// The faults that nobody has dealt with. Each is also reported to [`Findings`].
#[derive(Resource, Clone, Default)]
pub struct Faults(Arc<(AtomicUsize, Mutex<Vec<Entry>>)>);

/// Insert this to have an app without a window go on after a fault, as one with a window does.
/// By default nobody would see the fault there, so the app exits with an error.
#[derive(Resource, Default)]
pub struct SurviveFaults;

#[derive(Resource, Default)]
pub(crate) struct Headless;

pub(crate) fn ends_the_app(world: &World) -> bool {
    world.contains_resource::<Headless>() && !world.contains_resource::<SurviveFaults>()
}

struct Entry {
    fault: Fault,
    /// The count before it.
    number: usize,
    is_reported: bool,
    is_switched: bool,
}

impl Faults {
    /// The oldest one.
    pub fn first(&self) -> Option<Fault> {
        self.list().first().map(|entry| entry.fault.clone())
    }

    /// The named module's.
    pub fn of(&self, module: &str) -> Option<Fault> {
        self.list()
            .iter()
            .find(|entry| entry.fault.module.as_deref() == Some(module))
            .map(|entry| entry.fault.clone())
    }

    /// Lets the game go on without the module of the oldest fault. Switching that module does the same.
    pub fn dismiss_first(&self) {
        let mut list = self.list();
        if list.first().is_some_and(|entry| entry.is_switched && entry.is_reported) {
            list.remove(0);
        }
    }

    /// Whether one of them has stopped the game.
    pub fn have_stopped_game(&self) -> bool {
        self.count() > 0 && self.list().iter().any(|entry| entry.fault.stopped_game.is_some())
    }

    /// How many there have ever been.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.0.load(Relaxed)
    }

    /// Keeps only the first fault since [`count`](Self::count) was `mark`, as the others follow
    /// from it, and has it stop the game for the reason given.
    pub fn stop_game(&self, mark: usize, reason: String) {
        let mut list = self.list();
        list.retain(|entry| entry.number <= mark);
        if let Some(entry) = list.last_mut() {
            entry.fault.stopped_game = Some(reason);
        }
    }

    /// Runs `work`, and returns the words of its panic as an error.
    #[inline]
    pub fn catch<R>(work: impl FnOnce() -> R) -> Result<R, String> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked").to_owned()
        })
    }

    /// Notes a fault. `system` is its full name.
    #[cold]
    pub fn add(&self, module: Option<&ModuleHandle>, system: &str, error: &dyn fmt::Display) {
        // Bevy appends a backtrace to its errors.
        let error = error.to_string().lines().next().unwrap_or_default().to_owned();
        let module = module.map(|module| module.name().to_owned());
        let fault = Fault { module, system: crate::short_name(system), error, stopped_game: None };
        let mut list = self.list();
        list.retain(|old| {
            !old.is_switched
                || (&old.fault.module, &old.fault.system) != (&fault.module, &fault.system)
        });
        list.push(Entry {
            fault,
            number: self.0.0.fetch_add(1, Relaxed),
            is_reported: false,
            is_switched: false,
        });
    }

    /// The modules that have to fail now.
    pub(crate) fn take_new_failures(&self) -> Vec<String> {
        if self.count() == 0 {
            return Vec::new();
        }
        let (mut list, mut names) = (self.list(), Vec::new());
        // A system that runs many times in a frame has failed as often, and once is enough to tell.
        list.retain_mut(|entry| {
            let is_new = !std::mem::replace(&mut entry.is_switched, true);
            let is_repeat = is_new && names.contains(&entry.fault.module);
            names.extend((is_new && !is_repeat).then(|| entry.fault.module.clone()));
            !is_repeat || entry.fault.stopped_game.is_some()
        });
        names.into_iter().flatten().collect()
    }

    pub(crate) fn forget(&self, module: &str) {
        self.list()
            .retain(|entry| !entry.is_switched || entry.fault.module.as_deref() != Some(module));
    }

    fn list(&self) -> MutexGuard<'_, Vec<Entry>> {
        lock(&self.0.1)
    }
}

/// Throws away what a system has queued. Pass a closure that calls its [`System::queue_deferred`].
#[cold]
pub fn drop_commands(queue_deferred: impl FnOnce(DeferredWorld)) {
    queue_deferred((&mut World::new()).into());
}

pub(crate) fn report_faults(
    faults: Res<Faults>,
    findings: Res<Findings>,
    mut awake: MessageWriter<KeepAwake>,
) {
    for Entry { fault, is_reported, .. } in
        faults.list().iter_mut().filter(|entry| !entry.is_reported)
    {
        *is_reported = true;
        let note = fault.stopped_game.as_deref().unwrap_or("Until then its module is off.");
        findings.error(fault.to_string(), format!("Fix that system. {note}"));
        awake.write(KeepAwake);
    }
}
