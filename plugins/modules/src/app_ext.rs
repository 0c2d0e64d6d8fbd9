use std::any::TypeId;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_state::state::States;

use crate::{
    Chains, Findings, Gating, Module, ModuleContents, ModuleHandle, ModuleState, Modules,
    ModulesPlugin,
    capture::{Boundary, Capture},
    gate::Gatings,
    registry::{Entry, Request},
    tie::Ties,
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

    /// Switches a module on when the app enters a Bevy state, ahead of `OnEnter`, and off when it
    /// leaves that state, after `OnExit`. In between you can still switch it yourself.
    fn tie_module<S: States>(&mut self, name: &'static str, state: S) -> &mut Self;

    /// Gives the app its chains, in place of any that it had.
    fn set_chains(&mut self, chains: Chains) -> &mut Self;

    /// Has the app start with one of its chains.
    fn start_chain(&mut self, name: &str) -> &mut Self;

    /// Catches the failures of all of a schedule's systems, and not only of those in modules.
    fn contain_faults(&mut self, schedule: impl ScheduleLabel) -> &mut Self;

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
        world.resource_mut::<Modules>().entries.push(Entry {
            handle: module.clone(),
            wanted: ModuleState::Off,
            announced: ModuleState::Off,
            tuning: module.module().tuning.clone(),
            time_on: default(),
            has_started: false,
        });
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

    fn tie_module<S: States>(&mut self, name: &'static str, state: S) -> &mut Self {
        with_modules(self).world_mut().resource_mut::<Ties>().add(name, state);
        self
    }

    fn set_chains(&mut self, chains: Chains) -> &mut Self {
        with_modules(self).insert_resource(chains)
    }

    fn start_chain(&mut self, name: &str) -> &mut Self {
        let world = with_modules(self).world_mut();
        match world.resource::<Chains>().get(name).cloned() {
            // The app's modules may not all be there yet.
            Ok(chain) => world.resource_mut::<Modules>().requests.push(Request::Chain(chain)),
            Err(unknown) => world
                .resource::<Findings>()
                .error(unknown.to_string(), "Call `set_chains` first, with a chain of that name."),
        }
        self
    }

    fn contain_faults(&mut self, schedule: impl ScheduleLabel) -> &mut Self {
        with_modules(self).world_mut().resource_mut::<Capture>().contained.push(schedule.intern());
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

/// Makes a plugin of `$front` that can be added any number of times, from anywhere. The first time
/// adds the plugin `$core`, as [`ModuleAppExt::add_shared`] does.
#[macro_export]
macro_rules! shared_plugin {
    ($front:ty, $core:expr) => {
        impl ::bevy::app::Plugin for $front {
            fn build(&self, app: &mut ::bevy::app::App) {
                $crate::ModuleAppExt::add_shared(app, $core);
            }

            fn is_unique(&self) -> bool {
                false
            }
        }
    };
}
