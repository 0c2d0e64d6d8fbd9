use std::any::TypeId;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use crate::{
    Findings, Gating, Module, ModuleContents, ModuleHandle, Modules, ModulesPlugin,
    capture::{Boundary, Capture},
    gate::Gatings,
};

/// Adds modules to an [`App`].
pub trait ModuleAppExt {
    /// Adds a plugin, a plugin group or a `fn(&mut App)` as a module that can be switched.
    fn add_module<M>(
        &mut self,
        module: impl Into<Module>,
        plugins: impl ModuleContents<M>,
    ) -> &mut Self;

    /// Adds a plugin that several modules rely on, unless the app has it already. It belongs to
    /// no module, even when it is added from inside one.
    fn add_shared<P: Plugin>(&mut self, plugin: P) -> &mut Self;

    /// Says when modules' systems run in a schedule of your own.
    fn set_gating(&mut self, schedule: impl ScheduleLabel, gating: Gating) -> &mut Self;

    /// The module that is being built. A plugin uses this to tie what it registers to that module.
    fn current_module(&self) -> Option<ModuleHandle>;
}

impl ModuleAppExt for App {
    fn add_module<M>(
        &mut self,
        module: impl Into<Module>,
        plugins: impl ModuleContents<M>,
    ) -> &mut Self {
        let module = ModuleHandle::new(module.into());
        let world = with_modules(self).world_mut();
        if world.resource::<Modules>().get(module.name()).is_some() {
            world.resource::<Findings>().error(
                format!("two modules are named `{}`", module.name()),
                "Give each module a name of its own, and add it once.",
            );
            return self;
        }
        world.resource_mut::<Modules>().all.push(module.clone());
        plugins.add_to(self.add_plugins(Boundary::Enter(Some(module))));
        self.add_plugins(Boundary::Leave)
    }

    fn add_shared<P: Plugin>(&mut self, plugin: P) -> &mut Self {
        // Bevy lists a plugin only once it is built, too late for one that calls back into here.
        let mut capture = with_modules(self).world_mut().resource_mut::<Capture>();
        if capture.shared.insert(TypeId::of::<P>()) && !self.is_plugin_added::<P>() {
            self.add_plugins((Boundary::Enter(None), plugin, Boundary::Leave));
        }
        self
    }

    fn set_gating(&mut self, schedule: impl ScheduleLabel, gating: Gating) -> &mut Self {
        let mut gatings = self.world_mut().get_resource_or_init::<Gatings>();
        gatings.insert(schedule.intern(), gating);
        self
    }

    fn current_module(&self) -> Option<ModuleHandle> {
        self.world().get_resource::<Capture>()?.current()
    }
}

fn with_modules(app: &mut App) -> &mut App {
    if !app.world().contains_resource::<Modules>() {
        app.add_plugins(ModulesPlugin);
    }
    app
}
