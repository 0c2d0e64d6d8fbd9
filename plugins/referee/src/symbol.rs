use std::{cmp::Ordering, fmt, ops::Deref};

use bevy::ecs::intern::{Interned, Interner};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

static SYMBOLS: Interner<str> = Interner::new();

/// A name that is as cheap to copy and compare as a number, and is saved as its text. Use it for
/// the kinds of things, and not for what players type: each different one is kept for good.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(Interned<str>);

impl Symbol {
    /// Its text.
    pub fn as_str(self) -> &'static str {
        self.0.0
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self(SYMBOLS.intern(text))
    }
}

impl Deref for Symbol {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| text.as_str().into())
    }
}
