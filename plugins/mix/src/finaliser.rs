//! A removed object's last word.

use std::ops::Deref;

use bevy::{
    ecs::system::{RunSystemError, SystemAccess},
    prelude::*,
};
use troupe_flow::{Delegate, FlowGraph};
use troupe_modules::{Faults, ModuleHandle, drop_commands, short_name};
use troupe_referee::Id;

use crate::{
    kind::{KindOf, Kinds},
    landing::land_transactions,
};

/// The first parameter of a [finaliser](crate::MixAppExt::add_finaliser). It dereferences to the
/// object's kind.
pub struct Removed<K> {
    /// The object's id.
    pub id: Id,
    /// Its entity, which queries still find.
    pub entity: Entity,
    kind: K,
}

impl<K> Deref for Removed<K> {
    type Target = K;

    fn deref(&self) -> &K {
        &self.kind
    }
}

impl<K: 'static> SystemInput for Removed<K> {
    type Param<'i> = Self;
    type Inner<'i> = Self;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

trait Finaliser: Send + Sync {
    fn name(&self) -> DebugName;
    fn initialize(&mut self, world: &mut World) -> SystemAccess;
    /// Does nothing for an object of another kind.
    fn run(&mut self, world: &mut World, id: Id, entity: Entity) -> Result<(), String>;
}

struct FinaliserSystem<S>(S);

impl<K: Component + Clone, S: System<In = Removed<K>, Out = ()>> Finaliser for FinaliserSystem<S> {
    fn name(&self) -> DebugName {
        self.0.name()
    }

    fn initialize(&mut self, world: &mut World) -> SystemAccess {
        self.0.initialize(world)
    }

    fn run(&mut self, world: &mut World, id: Id, entity: Entity) -> Result<(), String> {
        let Some(kind) = world.get::<K>(entity).cloned() else { return Ok(()) };
        let error = match Faults::catch(|| self.0.run(Removed { id, entity, kind }, world)) {
            Ok(Ok(()) | Err(RunSystemError::Skipped(_))) => return Ok(()),
            Ok(Err(RunSystemError::Failed(error))) => error.to_string(),
            Err(panic) => panic,
        };
        drop_commands(|scratch| self.0.queue_deferred(scratch));
        Err(error)
    }
}

#[derive(Resource, Default)]
pub(crate) struct Finalisers(Vec<(KindOf, Option<ModuleHandle>, Box<dyn Finaliser>)>);

impl Finalisers {
    pub(crate) fn run(&mut self, world: &mut World, id: Id, entity: Entity) {
        for (_, module, finaliser) in &mut self.0 {
            if module.as_ref().is_none_or(ModuleHandle::is_running)
                && let Err(error) = finaliser.run(world, id, entity)
            {
                world.resource::<Faults>().add(module.as_ref(), &finaliser.name(), &error);
            }
        }
    }
}

pub(crate) fn register<K: Component + Clone>(
    world: &mut World,
    module: Option<ModuleHandle>,
    system: impl System<In = Removed<K>, Out = ()>,
) {
    let kind = KindOf::of::<K>();
    world.resource_mut::<Kinds>().mentioned.push(kind);
    world.resource_mut::<Finalisers>().0.push((kind, module, Box::new(FinaliserSystem(system))));
}

/// Initialises the finalisers, and tells the flow checks what they touch.
pub(crate) fn take_office(world: &mut World) {
    let host = IntoSystem::into_system(land_transactions).system_type();
    world.resource_scope(|world, mut finalisers: Mut<Finalisers>| {
        finalisers.0.sort_by_cached_key(|(_, module, _)| {
            module.as_ref().map(|module| module.name().to_owned())
        });
        for (kind, module, finaliser) in &mut finalisers.0 {
            let name = format!("finalise {}: {}", kind.name(), short_name(&finaliser.name()));
            let access = finaliser.initialize(world);
            FlowGraph::add_delegate(world, Delegate { name, module: module.clone(), host, access });
        }
    });
}
