//! Quicker ways to a resource, for code that runs in every step or for every action.

#![expect(unsafe_code, reason = "Bevy's storage gives untyped pointers")]

use std::{marker::PhantomData, ops::Deref};

use bevy::{
    ecs::{
        change_detection::Tick,
        component::{ComponentId, Mutable, StorageType},
        storage::ComponentSparseSet,
        system::{
            ReadOnlySystemParam, SystemAccess, SystemMeta, SystemParam, SystemParamValidationError,
        },
        world::{DeferredWorld, WorldId, unsafe_world_cell::UnsafeWorldCell},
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
        Self::new(world.register_component::<R>(), world)
    }
}

impl<R: Resource> Shortcut<R> {
    /// The id has to be that of `R`.
    #[inline]
    fn new(id: ComponentId, world: &World) -> Self {
        const { assert!(matches!(R::STORAGE_TYPE, StorageType::SparseSet)) };
        Self { id, world: world.id(), kind: PhantomData }
    }

    /// The storage of the type `R`, and who holds the resource in it.
    #[inline(always)]
    fn place(self, world: UnsafeWorldCell<'_>) -> Option<(&ComponentSparseSet, Entity)> {
        (world.id() == self.world).then_some(())?;
        // SAFETY: this finds where the value is kept, and reads none.
        let (storages, holders) = unsafe { (world.storages(), world.resource_entities()) };
        Some((storages.sparse_sets.get(self.id)?, holders.get(self.id)?))
    }

    /// # Safety
    /// `world` must allow reading `R`.
    #[inline(always)]
    unsafe fn get_in(self, world: UnsafeWorldCell<'_>) -> Option<&R> {
        let (values, holder) = self.place(world)?;
        // SAFETY: this storage holds values of `R`, and the caller vouches for the access.
        values.get(holder).map(|value| unsafe { value.deref() })
    }

    /// As [`World::get_resource`].
    #[inline]
    pub fn get(self, world: &World) -> Option<&R> {
        // SAFETY: `&World` allows all reads.
        unsafe { self.get_in(world.as_unsafe_world_cell_readonly()) }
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
        // SAFETY: the result borrows the whole world, so nothing else can reach the resource.
        unsafe { self.write_in(world.as_unsafe_world_cell()) }
            .expect("the resource should be in the shortcut's world")
    }

    /// As [`DeferredWorld::get_resource_mut`], for a hook, which has nowhere to keep a shortcut.
    #[inline]
    pub fn write_once<'w>(world: &'w mut DeferredWorld) -> Option<Mut<'w, R>> {
        let shortcut = Self::new(world.component_id::<R>()?, world);
        // SAFETY: a deferred world allows writing resources, and the result borrows all of it.
        unsafe { shortcut.write_in(world.as_unsafe_world_cell()) }
    }

    /// # Safety
    /// `world` must allow writing `R`, and nothing else may refer to that.
    #[inline(always)]
    unsafe fn write_in(self, world: UnsafeWorldCell<'_>) -> Option<Mut<'_, R>> {
        let (values, holder) = self.place(world)?;
        let (value, ticks) = values.get_with_ticks(holder)?;
        // SAFETY: this storage holds values of `R`, which is mutable, and the caller vouches that
        // nothing else reaches the value or its ticks.
        Some(unsafe {
            Mut::new(
                value.assert_unique().deref_mut(),
                &mut *ticks.added.get(),
                &mut *ticks.changed.get(),
                ticks.summary_tick,
                world.last_change_tick(),
                world.change_tick(),
                ticks.changed_by.map(|caller| &mut *caller.get()),
            )
        })
    }
}

/// A [`Res`] that does not tell of changes, and so is quicker to fetch. That counts in
/// a rule that runs for each of thousands of actors.
pub struct Peek<'w, R: Resource>(&'w R);

impl<R: Resource> Deref for Peek<'_, R> {
    type Target = R;

    #[inline]
    fn deref(&self) -> &R {
        self.0
    }
}

// SAFETY: it declares the access of `Res`, and reads no more than that.
unsafe impl<R: Resource> SystemParam for Peek<'_, R> {
    type State = Shortcut<R>;
    type Item<'w, 's> = Peek<'w, R>;

    fn init_state(world: &mut World) -> Shortcut<R> {
        Shortcut::from_world(world)
    }

    fn init_access(
        shortcut: &Shortcut<R>,
        system: &mut SystemMeta,
        declared: &mut SystemAccess,
        world: &mut World,
    ) {
        Res::<R>::init_access(&shortcut.id, system, declared, world);
    }

    #[inline]
    unsafe fn get_param<'w>(
        shortcut: &mut Shortcut<R>,
        _: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Result<Peek<'w, R>, SystemParamValidationError> {
        // SAFETY: `init_access` declared this read.
        let value = unsafe { shortcut.get_in(world) };
        value
            .map(Peek)
            .ok_or_else(|| SystemParamValidationError::invalid::<Self>("Resource does not exist"))
    }
}

// SAFETY: it only reads.
unsafe impl<R: Resource> ReadOnlySystemParam for Peek<'_, R> {}
