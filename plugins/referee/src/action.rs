use std::{
    any::{Any, TypeId},
    fmt::{self, Debug},
};

use serde::{Serialize, de::DeserializeOwned};
use smallbox::{SmallBox, smallbox, space::S2};
use troupe_modules::short_name;

use crate::codec::{self, CodecError, Shorthand};

/// Something that an actor wants to do, as plain data. Any type with these derives is one.
///
/// An action names other entities by [`Id`](crate::Id), never by `Entity`.
pub trait Action: Clone + Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<A: Clone + Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Action for A {}

trait Erased: Any + Debug + Send + Sync {
    fn cloned(&self) -> AnyAction;
    fn type_name(&self) -> &'static str;
    fn encode(&self) -> Result<Vec<u8>, CodecError>;
    fn jot(&self, shorthand: &mut Shorthand, out: &mut Vec<u8>) -> Result<(), CodecError>;
}

impl<A: Action> Erased for A {
    fn cloned(&self) -> AnyAction {
        self.clone().into()
    }

    fn type_name(&self) -> &'static str {
        std::any::type_name::<A>()
    }

    fn encode(&self) -> Result<Vec<u8>, CodecError> {
        codec::encode(self)
    }

    fn jot(&self, shorthand: &mut Shorthand, out: &mut Vec<u8>) -> Result<(), CodecError> {
        shorthand.put(out, self)
    }
}

/// An [`Action`] of any type. One of up to two words takes no allocation.
pub struct AnyAction(SmallBox<dyn Erased, S2>);

impl AnyAction {
    /// The action, if it is an `A`.
    pub fn get<A: Action>(&self) -> Option<&A> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    pub(crate) fn get_mut<A: Action>(&mut self) -> Option<&mut A> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }

    /// The id of its type.
    pub fn kind(&self) -> TypeId {
        (&*self.0 as &dyn Any).type_id()
    }

    pub(crate) fn type_name(&self) -> String {
        short_name(self.0.type_name())
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>, CodecError> {
        self.0.encode()
    }

    pub(crate) fn jot(
        &self,
        shorthand: &mut Shorthand,
        out: &mut Vec<u8>,
    ) -> Result<(), CodecError> {
        self.0.jot(shorthand, out)
    }
}

impl<A: Action> From<A> for AnyAction {
    fn from(action: A) -> Self {
        Self(smallbox!(action))
    }
}

impl Clone for AnyAction {
    fn clone(&self) -> Self {
        self.0.cloned()
    }
}

impl Debug for AnyAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
