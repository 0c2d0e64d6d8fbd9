use std::{
    any::{Any, TypeId},
    fmt::{self, Debug},
};

use serde::{Serialize, de::DeserializeOwned};
use troupe_modules::short_name;

use crate::codec::{self, CodecError};

/// Something that an actor wants to do, as plain data. Any type with these derives is one.
///
/// An action names other entities by [`Id`](crate::Id), never by `Entity`.
pub trait Action: Clone + Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<A: Clone + Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Action for A {}

trait Erased: Any + Debug + Send + Sync {
    fn boxed(&self) -> Box<dyn Erased>;
    fn type_name(&self) -> &'static str;
    fn encode(&self) -> Result<Vec<u8>, CodecError>;
}

impl<A: Action> Erased for A {
    fn boxed(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }

    fn type_name(&self) -> &'static str {
        std::any::type_name::<A>()
    }

    fn encode(&self) -> Result<Vec<u8>, CodecError> {
        codec::encode(self)
    }
}

/// An [`Action`] of any type.
pub struct AnyAction(Box<dyn Erased>);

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
}

impl<A: Action> From<A> for AnyAction {
    fn from(action: A) -> Self {
        Self(Box::new(action))
    }
}

impl Clone for AnyAction {
    fn clone(&self) -> Self {
        Self(self.0.boxed())
    }
}

impl Debug for AnyAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
