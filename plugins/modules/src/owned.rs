use std::borrow::Cow;

use bevy::prelude::*;

/// Despawns this entity when the named module goes off or fails.
#[derive(Component, Clone, Debug)]
pub struct OwnedBy(pub Cow<'static, str>);

impl OwnedBy {
    /// Ties an entity to the module of that name.
    pub fn module(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }
}

pub(crate) fn despawn_owned(world: &mut World, module: &str) {
    let mut owned = world.query::<(Entity, &OwnedBy)>();
    let owned = owned.iter(world).filter(|(_, owner)| owner.0 == module);
    for entity in owned.map(|(entity, _)| entity).collect::<Vec<_>>() {
        // A parent may have taken it along already.
        let _ = world.try_despawn(entity);
    }
}
