//! What a system may do to the mix, as its signature says.

use std::marker::PhantomData;

use bevy::{ecs::system::SystemParam, prelude::*};
use troupe_flow::{Effect, FlowGraph};

use crate::kind::{KindOf, Kinds};

/// In the type of a [`Transact`](crate::Transact): the system adds objects of this kind.
#[derive(Resource)]
pub struct Adds<K: Component>(PhantomData<K>);

/// In the type of a [`Transact`](crate::Transact): the system removes objects of this kind.
#[derive(Resource)]
pub struct Removes<K: Component>(PhantomData<K>);

/// In the type of a [`Transact`](crate::Transact): the system removes objects of whatever kind.
#[derive(Resource)]
pub struct RemovesAny;

/// In the type of a [`Transact`](crate::Transact): the system clears the mix.
#[derive(Resource)]
pub struct Clears;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permit {
    Add(KindOf),
    Remove(KindOf),
    RemoveAny,
    Clear,
}

impl Permit {
    pub(crate) fn effect(self) -> Effect {
        let (verb, target) = match self {
            Self::Add(kind) => ("adds", kind.name()),
            Self::Remove(kind) => ("removes", kind.name()),
            Self::RemoveAny => ("removes", "any object".to_owned()),
            Self::Clear => ("clears", "the mix".to_owned()),
        };
        Effect { verb, target }
    }

    /// How it is written in a signature.
    pub(crate) fn spelling(self) -> String {
        match self {
            Self::Add(kind) => format!("Adds<{}>", kind.name()),
            Self::Remove(kind) => format!("Removes<{}>", kind.name()),
            Self::RemoveAny => "RemovesAny".to_owned(),
            Self::Clear => "Clears".to_owned(),
        }
    }
}

/// [`Adds`], [`Removes`], [`RemovesAny`], [`Clears`], or a tuple of them.
pub trait Effects: Send + Sync + 'static {
    /// Reads resources that never exist, so that the system's access shows its effects.
    #[doc(hidden)]
    type Marks: SystemParam;

    #[doc(hidden)]
    fn declare(world: &mut World, permits: &mut Vec<Permit>);
}

fn declare<Mark: Resource>(world: &mut World, permit: Permit) -> Permit {
    let mark = world.register_component::<Mark>();
    world.get_resource_or_init::<FlowGraph>().effects.insert(mark, permit.effect());
    if let Permit::Add(kind) | Permit::Remove(kind) = permit {
        world.get_resource_or_init::<Kinds>().mentioned.push(kind);
    }
    permit
}

macro_rules! effect {
    ($mark:ident$(<$kind:ident>)?, $permit:expr) => {
        impl$(<$kind: Component>)? Effects for $mark$(<$kind>)? {
            type Marks = Option<Res<'static, Self>>;

            fn declare(world: &mut World, permits: &mut Vec<Permit>) {
                permits.push(declare::<Self>(world, $permit));
            }
        }
    };
}

effect!(Adds<K>, Permit::Add(KindOf::of::<K>()));
effect!(Removes<K>, Permit::Remove(KindOf::of::<K>()));
effect!(RemovesAny, Permit::RemoveAny);
effect!(Clears, Permit::Clear);

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Effects, $($rest: Effects),*> Effects for ($first, $($rest),*) {
            type Marks = ($first::Marks, $($rest::Marks),*);

            fn declare(world: &mut World, permits: &mut Vec<Permit>) {
                $first::declare(world, permits);
                $($rest::declare(world, permits);)*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);
