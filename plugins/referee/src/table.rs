//! One state type's values, as a snapshot holds them: the holders' ids, and then the values.

use serde::{Serialize, Serializer, de::DeserializeOwned};

use crate::{
    Id,
    codec::{self, CodecError, put_number, take_count, take_number},
};

/// The values of a component, with their ids in order, or the value of a resource, with none.
pub(crate) struct Table<T> {
    pub(crate) ids: Vec<Id>,
    pub(crate) values: Vec<T>,
}

impl<T: DeserializeOwned> Table<T> {
    pub(crate) fn decode(mut bytes: &[u8]) -> Result<Self, CodecError> {
        if bytes.is_empty() {
            return Ok(Self { ids: Vec::new(), values: Vec::new() });
        }
        Ok(Self { ids: take_ids(&mut bytes)?, values: codec::decode(bytes)? })
    }
}

/// Gives no bytes if there is no value.
pub(crate) fn encode<'a, T: Serialize + 'a>(
    ids: impl ExactSizeIterator<Item = Id>,
    values: impl ExactSizeIterator<Item = &'a T> + Clone,
) -> Result<Vec<u8>, CodecError> {
    struct List<I>(I);
    impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.clone())
        }
    }
    if values.len() == 0 {
        return Ok(Vec::new());
    }
    let mut out = Vec::with_capacity(64 + values.len() * (2 + size_of::<T>().min(32)));
    put_ids(&mut out, ids);
    codec::encode_into(&mut out, &List(values))?;
    Ok(out)
}

/// Each id is stored as its distance from the one before, which is mostly a byte.
pub(crate) fn put_ids(out: &mut Vec<u8>, ids: impl ExactSizeIterator<Item = Id>) {
    put_number(out, ids.len() as u64);
    ids.fold(0, |last, Id(id)| {
        put_number(out, id - last);
        id
    });
}

pub(crate) fn take_ids(input: &mut &[u8]) -> Result<Vec<Id>, CodecError> {
    let (count, mut last) = (take_count(input)?, 0_u64);
    let next = |_| {
        let id = last.checked_add(take_number(input)?).filter(|&id| id > last);
        last = id.ok_or_else(CodecError::damaged)?;
        Ok(Id(last))
    };
    (0..count).map(next).collect()
}
