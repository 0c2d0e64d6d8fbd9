use std::{fmt, marker::PhantomData};

use bevy::platform::collections::HashMap;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, Visitor},
};
use troupe_referee::Symbol;

/// Models by name, in the order of their file. A name that stands there twice is an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Catalog<T> {
    entries: Vec<(Symbol, T)>,
    places: HashMap<&'static str, usize>,
    /// Most names are given as symbols, which the address of their text tells apart.
    by_address: HashMap<usize, usize>,
}

impl<T> Catalog<T> {
    /// The model of that name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&T> {
        let entry = |&place: &usize| &self.entries[place];
        let same = self.by_address.get(&name.as_ptr().addr()).map(entry);
        let same = same.filter(|(known, _)| known.len() == name.len());
        same.or_else(|| self.places.get(name).map(entry)).map(|(_, model)| model)
    }

    /// Each name with its model.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &T)> + Clone {
        self.entries.iter().map(|(name, model)| (*name, model))
    }
}

/// For a name that has been checked. It panics for any other.
impl<T> std::ops::Index<&str> for Catalog<T> {
    type Output = T;

    #[inline]
    fn index(&self, name: &str) -> &T {
        self.get(name).unwrap_or_else(|| panic!("there is no model {name:?}"))
    }
}

impl<T: Serialize> Serialize for Catalog<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Catalog<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

struct Entries<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Catalog<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list like {\"name\": (..), \"name\": (..)}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Catalog<T>, A::Error> {
        let mut catalog = Catalog {
            entries: Vec::new(),
            places: HashMap::default(),
            by_address: HashMap::default(),
        };
        while let Some(name) = map.next_key::<Symbol>()? {
            if catalog.places.insert(name.as_str(), catalog.entries.len()).is_some() {
                return Err(A::Error::custom(format!("{name:?} is defined twice")));
            }
            catalog.by_address.insert(name.as_ptr().addr(), catalog.entries.len());
            catalog.entries.push((name, map.next_value()?));
        }
        Ok(catalog)
    }
}
