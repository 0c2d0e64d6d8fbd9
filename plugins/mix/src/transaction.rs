//! Changes to the mix, as a value.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_referee::{GameState, Id, StateRegistry, StoredState};

use crate::kind::KindOf;

/// What can be added to the mix: a kind, or a tuple of a kind and up to seven more components of
/// registered state, such as `(Rock, Body::new(place, 40.0), Lifetime(3.0))`.
pub trait Object<Marker>: Bundle {
    /// The first component.
    type Kind: GameState;

    #[doc(hidden)]
    fn others() -> Vec<KindOf>;

    /// Gives the name of a type that is no registered state as its error.
    #[doc(hidden)]
    fn store(&self, registry: &StateRegistry) -> Result<Vec<StoredState>, &'static str>;
}

fn store<T: GameState>(part: &T, registry: &StateRegistry) -> Result<StoredState, &'static str> {
    registry.store(part).ok_or(std::any::type_name::<T>())
}

impl<K: GameState> Object<()> for K {
    type Kind = K;

    fn others() -> Vec<KindOf> {
        Vec::new()
    }

    fn store(&self, registry: &StateRegistry) -> Result<Vec<StoredState>, &'static str> {
        Ok(vec![store(self, registry)?])
    }
}

macro_rules! tuples {
    () => {};
    ($($part:ident $value:ident),+) => {
        impl<K: GameState, $($part: GameState),+> Object<(K,)> for (K, $($part),+) {
            type Kind = K;

            fn others() -> Vec<KindOf> {
                vec![$(KindOf::of::<$part>()),+]
            }

            fn store(&self, registry: &StateRegistry) -> Result<Vec<StoredState>, &'static str> {
                let (kind, $($value),+) = self;
                Ok(vec![store(kind, registry)?, $(store($value, registry)?),+])
            }
        }
        tuples!(@rest $($part $value),+);
    };
    (@rest $first:ident $_:ident $(, $part:ident $value:ident)*) => { tuples!($($part $value),*); };
}

tuples!(A a, B b, C c, D d, E e, F f, G g);

/// An [`Object`] of any type.
pub(crate) trait Addition: Send + Sync {
    fn kind(&self) -> KindOf;
    fn others(&self) -> Vec<KindOf>;
    fn store(&self, registry: &StateRegistry) -> Result<Vec<StoredState>, &'static str>;
    fn spawn(self: Box<Self>, world: &mut World);
}

struct Typed<O, M>(O, std::marker::PhantomData<fn(M)>);

impl<O: Object<M>, M> Addition for Typed<O, M> {
    fn kind(&self) -> KindOf {
        KindOf::of::<O::Kind>()
    }

    fn others(&self) -> Vec<KindOf> {
        O::others()
    }

    fn store(&self, registry: &StateRegistry) -> Result<Vec<StoredState>, &'static str> {
        self.0.store(registry)
    }

    fn spawn(self: Box<Self>, world: &mut World) {
        world.spawn(self.0);
    }
}

/// Objects to add and to remove. It does nothing until a [`Transact`](crate::Transact) takes it, and then
/// lands whole at the end of a cycle.
#[derive(Default)]
pub struct Transaction {
    pub(crate) additions: Vec<Box<dyn Addition>>,
    pub(crate) removals: Vec<Id>,
    pub(crate) clears: bool,
}

impl Transaction {
    /// Adds an object. Those that one system adds in a step get their ids in an order that follows
    /// from their contents, so the order of a query cannot change the game.
    pub fn add<M: 'static>(&mut self, object: impl Object<M>) -> &mut Self {
        self.additions.push(Box::new(Typed(object, default())));
        self
    }

    /// Removes and finalises an object. Removing it twice, or after it has gone, does no harm.
    pub fn remove(&mut self, object: Id) -> &mut Self {
        self.removals.push(object);
        self
    }

    /// Drops every object without finalising it, and the transactions that earlier steps have
    /// delayed. What is added in the same step stays.
    pub fn clear(&mut self) -> &mut Self {
        self.clears = true;
        self
    }

    /// Takes in all the changes of another.
    pub fn merge(&mut self, mut other: Self) -> &mut Self {
        self.additions.append(&mut other.additions);
        self.removals.append(&mut other.removals);
        self.clears |= other.clears;
        self
    }

    /// Whether it would change nothing.
    pub fn is_empty(&self) -> bool {
        self.additions.is_empty() && self.removals.is_empty() && !self.clears
    }
}

/// A transaction as it waits on the agenda.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DelayedTransaction {
    /// The step that delayed it.
    pub(crate) since: u64,
    pub(crate) additions: Vec<Vec<StoredState>>,
    pub(crate) removals: Vec<Id>,
    pub(crate) clears: bool,
}
