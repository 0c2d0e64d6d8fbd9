//! Switch Bevy plugins on and off while the game runs.
//!
//! [`ModuleAppExt::add_module`] gives any plugin a name and a [`ModuleState`], and
//! [`Modules::switch`] changes that state at the start of the next frame.
//!
//! While a module is off, none of its systems or their run conditions run, and the entities
//! marked [`OwnedBy`] it are gone. Its resources, components, hooks and observers stay as they
//! are, and so does anything that it added to the render world.

mod app_ext;
mod capture;
mod contents;
mod findings;
mod gate;
mod module;
mod registry;
mod switch;

use bevy::{app::MainScheduleOrder, ecs::schedule::SingleThreadedExecutor, prelude::*};

pub use app_ext::ModuleAppExt;
pub use contents::ModuleContents;
pub use findings::{Finding, Findings, Preflight, PreflightSystems, Severity};
pub use gate::Gating;
pub use module::{Module, ModuleHandle, ModuleState};
pub use registry::{Modules, UnknownModule};
pub use switch::{KeepAwake, ModuleSwitched, OwnedBy, Switch, switch_now};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Gating, KeepAwake, Module, ModuleAppExt, ModuleState, ModuleSwitched, Modules,
        ModulesPlugin, OwnedBy,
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
            .init_resource::<capture::Capture>()
            .add_message::<ModuleSwitched>()
            .add_message::<KeepAwake>()
            .add_plugins(findings::plugin)
            .add_systems(Switch, switch::apply_switches)
            .add_systems(Last, switch::stay_awake_for_switches)
            .add_systems(Preflight, registry::check_alternatives.in_set(PreflightSystems::Check))
            .edit_schedule(Switch, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_before(First, Switch);
        order.insert_startup_after(PostStartup, Preflight);
    }

    fn is_unique(&self) -> bool {
        false
    }
}
