//! The way in which a system changes the mix.

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use bevy::{
    ecs::{
        system::{StaticSystemParam, SystemBuffer, SystemMeta, SystemParam},
        world::DeferredWorld,
    },
    prelude::*,
};
use troupe_modules::{Findings, short_name};
use troupe_referee::{Ids, Later, Progress, StateRegistry, Ticket};

use crate::{
    Effects, Transaction,
    effects::Permit,
    kind::{KindOf, Kinds},
    landing::{Arrival, Pending},
    transaction::DelayedTransaction,
};

/// A system's [`Transaction`] for this cycle. Its type says what the system adds and removes, as in
/// `Transact<(Removes<Rock>, Adds<Score>)>`. The graph shows that, and doing anything else is an error.
///
/// It works in `Start`, in rules, in finalisers, and in any system of a step ahead of
/// [`MixSystems::Land`](crate::MixSystems::Land).
#[derive(SystemParam)]
pub struct Transact<'w, 's, E: Effects> {
    draft: Deferred<'s, Draft<E>>,
    registry: Res<'w, StateRegistry>,
    progress: Res<'w, Progress>,
    _marks: StaticSystemParam<'w, 's, <E as Effects>::Marks>,
}

impl<E: Effects> Transact<'_, '_, E> {
    /// Has a transaction land so many ticks later, and in the next step at the soonest. It is game
    /// state meanwhile, and `Later::cancel` takes it back.
    pub fn delay(&mut self, later: &mut Later, ticks: u64, transaction: Transaction) -> Ticket {
        let additions = transaction.additions.iter();
        let mut delayed = DelayedTransaction {
            since: self.progress.steps,
            additions: additions.filter_map(|object| object.store(&self.registry).ok()).collect(),
            removals: transaction.removals.clone(),
            clears: transaction.clears,
        };
        delayed.additions.sort();
        delayed.removals.sort();
        self.draft.delayed.merge(transaction);
        later.write_after(ticks, delayed)
    }
}

impl<E: Effects> Deref for Transact<'_, '_, E> {
    type Target = Transaction;

    fn deref(&self) -> &Transaction {
        &self.draft.now
    }
}

impl<E: Effects> DerefMut for Transact<'_, '_, E> {
    fn deref_mut(&mut self) -> &mut Transaction {
        &mut self.draft.now
    }
}

struct Draft<E> {
    now: Transaction,
    /// On the agenda already, and kept only to be checked.
    delayed: Transaction,
    permits: Vec<Permit>,
    effects: PhantomData<E>,
}

impl<E: Effects> FromWorld for Draft<E> {
    fn from_world(world: &mut World) -> Self {
        let mut permits = Vec::new();
        E::declare(world, &mut permits);
        Self { now: default(), delayed: default(), permits, effects: PhantomData }
    }
}

impl<E: Effects> SystemBuffer for Draft<E> {
    /// Bevy calls this for an observer, and to throw a failed system's changes into an empty world.
    fn queue(&mut self, system: &SystemMeta, world: DeferredWorld) {
        let changes = [std::mem::take(&mut self.now), std::mem::take(&mut self.delayed)];
        if world.contains_resource::<Findings>() && !changes.iter().all(Transaction::is_empty) {
            Clerk { world: &world, system, permits: &[] }.complain(
                "changes the mix from an observer, which runs in a load too",
                "Do it in a system of the step, or in a finaliser.",
            );
        }
    }

    fn apply(&mut self, system: &SystemMeta, world: &mut World) {
        let (now, delayed) = (std::mem::take(&mut self.now), std::mem::take(&mut self.delayed));
        if now.is_empty() && delayed.is_empty() {
            return;
        }
        let clerk = Clerk { world, system, permits: &self.permits };
        if !world.contains_resource::<Pending>() {
            return clerk.complain(
                "uses the mix, which the app does not have",
                "Call `app.add_kind` for each kind of object.",
            );
        }
        clerk.admit(delayed);
        let admitted = clerk.admit(now);
        world.resource_mut::<Pending>().append(admitted);
    }
}

/// Holds a system to its signature.
struct Clerk<'a> {
    world: &'a World,
    system: &'a SystemMeta,
    permits: &'a [Permit],
}

impl Clerk<'_> {
    fn admit(&self, Transaction { additions, mut removals, clears }: Transaction) -> Pending {
        let (ids, kinds) = (self.world.resource::<Ids>(), self.world.resource::<Kinds>());
        removals.retain(|&id| {
            let Some(entity) = ids.entity(id) else { return false };
            let kind = kinds.of_object(self.world.entity(entity));
            match kind {
                Some(_) if self.permits.contains(&Permit::RemoveAny) => {}
                Some(kind) => self.require(Permit::Remove(kind)),
                None => self.complain(
                    "removes an entity that is no object of the mix",
                    "Add one of its components with `app.add_kind`, or despawn it with `Commands`.",
                ),
            }
            kind.is_some()
        });
        if clears {
            self.require(Permit::Clear);
        }
        let mut sorted = Vec::with_capacity(additions.len());
        for object in additions {
            let others = object.others();
            let is_misplaced = |&(place, part): &(usize, &KindOf)| {
                kinds.contains(*part) || others[..place].contains(part)
            };
            if let Some((_, part)) = others.iter().enumerate().find(is_misplaced) {
                self.complain(
                    &format!(
                        "adds an object that has `{}` after `{}`",
                        part.name(),
                        object.kind().name()
                    ),
                    "An object has one kind, which comes first, and each other component once.",
                );
                continue;
            }
            self.require(Permit::Add(object.kind()));
            match object.store(self.world.resource()) {
                Ok(contents) => sorted.push((contents, object)),
                Err(part) => self.complain(
                    &format!("adds an object with `{}`, which cannot be saved", short_name(part)),
                    "Register that with `app.register_state`, and give it serde's plain derives.",
                ),
            }
        }
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        let arrivals = sorted.into_iter().map(|(_, object)| Arrival::Fresh(object)).collect();
        Pending { arrivals, removals, clears }
    }

    fn require(&self, permit: Permit) {
        if !self.permits.contains(&permit) {
            self.complain(
                &format!("{}, which its signature does not say", permit.effect()),
                &format!("Put `{}` into the type of its `Transact`.", permit.spelling()),
            );
        }
    }

    #[cold]
    fn complain(&self, deed: &str, cure: &str) {
        let problem = format!("`{}` {deed}", short_name(self.system.name()));
        self.world.resource::<Findings>().error(problem, cure);
    }
}
