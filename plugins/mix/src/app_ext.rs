use bevy::prelude::*;
use troupe_modules::ModuleAppExt;
use troupe_referee::GameState;

use crate::{MixCore, Removed, finaliser, kind};

/// Tells the mix what its objects are.
pub trait MixAppExt {
    /// Makes a component a kind of object, and game state under this name.
    fn add_kind<K: GameState>(&mut self, name: &'static str) -> &mut Self;

    /// Has a system run exactly once for each removed object of a kind, while that still exists.
    /// What it asks of the [`Transact`](crate::Transact) lands in the same commit.
    ///
    /// It belongs to the module that adds it. Several for one kind run in the order of their
    /// modules' names.
    fn add_finaliser<K: Component + Clone, M>(
        &mut self,
        finaliser: impl IntoSystem<Removed<K>, (), M>,
    ) -> &mut Self;
}

impl MixAppExt for App {
    fn add_kind<K: GameState>(&mut self, name: &'static str) -> &mut Self {
        kind::register::<K>(self.add_shared(MixCore), name);
        self
    }

    fn add_finaliser<K: Component + Clone, M>(
        &mut self,
        finaliser: impl IntoSystem<Removed<K>, (), M>,
    ) -> &mut Self {
        let module = self.current_module();
        let world = self.add_shared(MixCore).world_mut();
        finaliser::register(world, module, IntoSystem::into_system(finaliser));
        self
    }
}
