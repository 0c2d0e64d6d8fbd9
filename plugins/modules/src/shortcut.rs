//! A quicker way to a resource, for code that has the `World` and runs in every step.

#![expect(unsafe_code, reason = "Bevy's storage gives untyped pointers")]

use std::marker::PhantomData;

use bevy::{
    ecs::{
        component::{ComponentId, Mutable, StorageType},
        storage::ComponentSparseSet,
        world::WorldId,
    },
    prelude::*,
};

/// Finds a resource in a third of the time that [`World::resource`] takes, since it knows the
/// type's id and storage. It keeps no pointer, so the resource may come and go.
///
/// Make one with [`FromWorld`], as a `Local` does. It finds nothing in any other world.
pub struct Shortcut<R> {
    id: ComponentId,
    world: WorldId,
    kind: PhantomData<fn() -> R>,
}

impl<R> Clone for Shortcut<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Shortcut<R> {}

impl<R: Resource> FromWorld for Shortcut<R> {
    fn from_world(world: &mut World) -> Self {
        const { assert!(matches!(R::STORAGE_TYPE, StorageType::SparseSet)) };
        Self { id: world.register_component::<R>(), world: world.id(), kind: PhantomData }
    }
}

impl<R: Resource> Shortcut<R> {
    /// The storage of the type `R`, and who holds the resource in it.
    #[inline(always)]
    fn place(self, world: &World) -> Option<(&ComponentSparseSet, Entity)> {
        (world.id() == self.world).then_some(())?;
        Some((world.storages().sparse_sets.get(self.id)?, world.resource_entities().get(self.id)?))
    }

    /// As [`World::get_resource`].
    #[inline]
    pub fn get(self, world: &World) -> Option<&R> {
        let (values, holder) = self.place(world)?;
        // SAFETY: this storage holds values of `R`, and `&World` allows all reads.
        values.get(holder).map(|value| unsafe { value.deref() })
    }

    /// As [`World::resource`].
    #[inline]
    #[track_caller]
    pub fn read(self, world: &World) -> &R {
        self.get(world).expect("the resource should be in the shortcut's world")
    }
}

impl<R: Resource<Mutability = Mutable>> Shortcut<R> {
    /// As [`World::resource_mut`].
    #[inline]
    #[track_caller]
    pub fn write(self, world: &mut World) -> Mut<'_, R> {
        let (last_run, this_run) = (world.last_change_tick(), world.change_tick());
        let found = self.place(world).and_then(|(values, holder)| values.get_with_ticks(holder));
        let (value, ticks) = found.expect("the resource should be in the shortcut's world");
        // SAFETY: this storage holds values of `R`, which is mutable, and the result borrows the
        // whole world, so nothing else can reach the value or its ticks.
        unsafe {
            Mut::new(
                value.assert_unique().deref_mut(),
                &mut *ticks.added.get(),
                &mut *ticks.changed.get(),
                ticks.summary_tick,
                last_run,
                this_run,
                ticks.changed_by.map(|caller| &mut *caller.get()),
            )
        }
    }
}
