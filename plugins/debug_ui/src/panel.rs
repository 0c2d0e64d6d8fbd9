//! What a panel is: a system that gets a `Ui`, and a module that switches it.

use std::sync::{Arc, Mutex};

use bevy::{ecs::system::BoxedSystem, prelude::*};
use troupe_modules::{
    Faults, Module, ModuleAppExt, ModuleContents, ModuleHandle, Modules, drop_commands,
};
use troupe_screen::egui;

use crate::{DebugUi, widgets::RED};

#[derive(Clone)]
pub(crate) struct Panel {
    pub(crate) title: &'static str,
    pub(crate) module: ModuleHandle,
    body: Arc<Mutex<Body>>,
}

/// Not registered with the world, which loses a system that panics, and so could not try it again.
struct Body {
    system: BoxedSystem<InMut<'static, egui::Ui>>,
    is_initialized: bool,
}

#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct AllPanels(Vec<Panel>);

/// Adds panels to the debug UI.
pub trait DebugUiAppExt {
    /// Adds a panel, which is any system whose first parameter is `InMut<egui::Ui>`. It runs only
    /// while it is in front. Its module is the title in lower case after `debug_`.
    fn add_debug_panel<M>(
        &mut self,
        title: &'static str,
        show: impl IntoSystem<InMut<'static, egui::Ui>, (), M> + 'static,
    ) -> &mut Self;
}

impl DebugUiAppExt for App {
    fn add_debug_panel<M>(
        &mut self,
        title: &'static str,
        show: impl IntoSystem<InMut<'static, egui::Ui>, (), M> + 'static,
    ) -> &mut Self {
        add(self, title, "A panel of the debug UI", show, |_: &mut App| {});
        self
    }
}

pub(crate) fn add<M, C>(
    app: &mut App,
    title: &'static str,
    about: &'static str,
    show: impl IntoSystem<InMut<'static, egui::Ui>, (), M> + 'static,
    contents: impl ModuleContents<C>,
) {
    let name = format!("debug_{}", title.to_lowercase().replace(' ', "_"));
    let world = app
        .add_module(Module::new(name.clone()).about(about).ignoring_game_pause(), contents)
        .world_mut();
    if let Some(module) = world.resource::<Modules>().get(&name).cloned() {
        let system = Box::new(IntoSystem::into_system(show));
        let body = Arc::new(Mutex::new(Body { system, is_initialized: false }));
        world.get_resource_or_init::<AllPanels>().0.push(Panel { title, module, body });
    }
}

/// A run condition for whatever gathers a panel's data: the debug UI is open, and has that tab.
pub fn debug_panel_is_open(title: &'static str) -> impl Fn(&World) -> bool + Clone {
    move |world| {
        let is_there = |panels: &AllPanels| {
            panels.iter().any(|panel| panel.title == title && panel.module.is_running())
        };
        world.get_resource::<DebugUi>().is_some_and(|ui| ui.is_open)
            && world.get_resource().is_some_and(is_there)
    }
}

impl Panel {
    pub(crate) fn show(&self, world: &mut World, ui: &mut egui::Ui) {
        let Ok(mut body) = self.body.try_lock() else { return };
        let outcome = Faults::catch(|| {
            if !body.is_initialized {
                body.system.initialize(world);
                body.is_initialized = true;
            }
            body.system.run(ui, world)
        });
        match outcome {
            Ok(Ok(())) => {}
            Ok(Err(error)) => _ = ui.colored_label(RED, error.to_string()),
            Err(panic) => {
                if body.is_initialized {
                    drop_commands(|scratch| body.system.queue_deferred(scratch));
                }
                world.resource::<Faults>().add(Some(&self.module), self.title, &panic);
            }
        }
    }
}
