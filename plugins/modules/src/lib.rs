//! Switch Bevy plugins on and off while the game runs, and survive their failures.
//!
//! [`ModuleAppExt::add_module`] gives any plugin a name and a [`ModuleState`], and
//! [`Modules::switch`] changes that state at the start of the next frame.
//!
//! While a module is off, none of its systems or their run conditions run, and the entities
//! marked [`OwnedBy`] it are gone. Its resources, components, hooks and observers stay as they
//! are, and so does anything that it added to the render world.

mod app_ext;
mod awake;
mod capture;
mod chain;
mod checks;
mod conditions;
mod contents;
mod fault;
mod findings;
mod gate;
mod guard;
mod handle;
mod hooks;
mod module;
mod needs;
mod owned;
mod preflight;
mod priority;
mod registry;
pub mod ron_text;
mod shortcut;
mod startup;
mod switch;
mod tie;

use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::{
    app::{MainScheduleOrder, ScheduleRunnerPlugin},
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

pub use app_ext::ModuleAppExt;
pub use awake::KeepAwake;
pub use chain::{Chain, ChainError, Chains, Link, UnknownChain};
pub use conditions::{module_has_input, module_is};
pub use contents::ModuleContents;
pub use fault::{Fault, Faults, SurviveFaults, drop_commands};
pub use findings::{Finding, Findings, Severity, short_name};
pub use gate::Gating;
pub use handle::{Footprint, ModuleHandle};
pub use hooks::OnModule;
pub use module::{Module, ModuleState};
pub use owned::OwnedBy;
pub use preflight::{Preflight, PreflightSystems};
pub use registry::{Modules, UnknownModule};
pub use shortcut::{Peek, Shortcut};
pub use switch::{ModuleSwitched, Switch, switch_now};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Chains, Gating, KeepAwake, Module, ModuleAppExt, ModuleState, ModuleSwitched, Modules,
        ModulesPlugin, OnModule, OwnedBy, Peek, module_has_input, module_is,
    };
}

/// Keeps the list of modules and applies switches. The first module adds it for you.
#[derive(Default)]
pub struct ModulesPlugin;

impl Plugin for ModulesPlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<Modules>() {
            return;
        }
        app.init_resource::<Modules>()
            .init_resource::<Chains>()
            .init_resource::<Faults>()
            .init_resource::<tie::Ties>()
            .init_resource::<capture::Capture>()
            .add_message::<ModuleSwitched>()
            .add_message::<KeepAwake>()
            .add_plugins(preflight::plugin)
            .add_systems(startup::BeforeStartup, (tie::install, startup::prepare).chain())
            .add_systems(Switch, switch::apply_switches)
            // Behind conditions, so that an ordinary frame hands no task to another thread.
            .add_systems(
                Last,
                (
                    fault::report_faults
                        .run_if(|faults: Res<Faults>| faults.count() > 0)
                        .before(findings::print_new),
                    awake::stay_awake.run_if(awake::has_work_ahead),
                ),
            )
            .add_systems(
                Preflight,
                (
                    startup::finish.in_set(PreflightSystems::Prepare),
                    (checks::check_modules, chain::check_chains, hooks::check_hooks)
                        .chain()
                        .in_set(PreflightSystems::Check),
                    priority::install.in_set(PreflightSystems::Begin),
                ),
            )
            .edit_schedule(Switch, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_before(First, Switch);
        // Ahead of the first state transition too, which runs the initial state's `OnEnter`.
        order.startup_labels.insert(0, startup::BeforeStartup.intern());
        order.insert_startup_after(PostStartup, Preflight);
        // A test that runs its frames by hand may never finish the plugins.
        self.finish(app);
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<ScheduleRunnerPlugin>() {
            app.init_resource::<fault::Headless>();
        }
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// A system's panic is survived here, so a lock that it has poisoned has to stay usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
