//! The binary form of game state and actions.
//!
//! It is a description of the value's shape, with the names of its fields and variants, followed
//! by the bare values. So a table of 100,000 rows is as small and quick as in a format without
//! names, and a type can still gain a field or reorder its variants.

mod decode;
mod encode;
mod shape;

use std::fmt::Display;

use serde::{Serialize, de::DeserializeOwned};

use shape::Shape;

/// Why a value could not be written or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
#[expect(clippy::box_collection, reason = "a one-word error keeps every result in a register")]
pub struct CodecError(Box<String>);

type Result<T> = std::result::Result<T, CodecError>;

impl CodecError {
    #[cold]
    pub(crate) fn new(problem: impl Display) -> Self {
        Self(Box::new(problem.to_string()))
    }

    pub(crate) fn damaged() -> Self {
        Self::new("the data is damaged")
    }
}

impl serde::ser::Error for CodecError {
    fn custom<T: Display>(problem: T) -> Self {
        Self::new(problem)
    }
}

impl serde::de::Error for CodecError {
    fn custom<T: Display>(problem: T) -> Self {
        Self::new(problem)
    }
}

/// Appends a value to `out`.
pub(crate) fn encode_into(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) -> Result<()> {
    let (start, mut shape) = (out.len(), Shape::Unseen);
    value.serialize(encode::Encoder { out, shape: &mut shape })?;
    let length = out.len() - start;
    shape.write(out, 0)?;
    out[start..].rotate_left(length);
    Ok(())
}

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(40);
    encode_into(&mut out, value).map(|()| out)
}

/// Writes values of one type without their shape. Nothing can read them back, but two that one
/// shorthand has written have the same bytes only if they are stored alike.
pub(crate) struct Shorthand(Shape<'static>);

impl Default for Shorthand {
    fn default() -> Self {
        Self(Shape::Unseen)
    }
}

impl Shorthand {
    pub(crate) fn put(&mut self, out: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
        value.serialize(encode::Encoder { out, shape: &mut self.0 })
    }
}

/// Tells whether two values have the same bytes, and keeps its memory for the next two.
#[cfg(feature = "inspect")]
pub(crate) fn sameness<T: Serialize>() -> impl FnMut(&T, &T) -> bool {
    let (mut out, mut shorthand) = (Vec::new(), Shorthand::default());
    move |a, b| {
        out.clear();
        let mut put = |value: &T| shorthand.put(&mut out, value).map(|()| out.len());
        matches!((put(a), put(b)), (Ok(middle), Ok(_)) if out[..middle] == out[middle..])
    }
}

/// Reads a value that takes up all of `input`.
pub(crate) fn decode<T: DeserializeOwned>(mut input: &[u8]) -> Result<T> {
    let shape = Shape::read(&mut input, 0)?;
    let value = T::deserialize(decode::Decoder { input: &mut input, shape: &shape })?;
    if input.is_empty() { Ok(value) } else { Err(CodecError::damaged()) }
}

/// Seven bits a byte, the lowest first.
#[inline]
pub(crate) fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub(crate) fn take_number(input: &mut &[u8]) -> Result<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let [byte] = take_array(input)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(CodecError::damaged())
}

/// Every value takes at least a byte, so no true count exceeds the bytes that are left.
#[inline]
pub(crate) fn take_count(input: &mut &[u8]) -> Result<usize> {
    let count = usize::try_from(take_number(input)?).ok();
    count.filter(|&count| count <= input.len()).ok_or_else(CodecError::damaged)
}

#[inline]
fn take_array<const N: usize>(input: &mut &[u8]) -> Result<[u8; N]> {
    let (array, rest) = input.split_first_chunk().ok_or_else(CodecError::damaged)?;
    *input = rest;
    Ok(*array)
}

#[inline]
fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

fn take_bytes<'a>(input: &mut &'a [u8]) -> Result<&'a [u8]> {
    let count = take_count(input)?;
    input.split_off(..count).ok_or_else(CodecError::damaged)
}

fn take_text<'a>(input: &mut &'a [u8]) -> Result<&'a str> {
    str::from_utf8(take_bytes(input)?).map_err(|_| CodecError::damaged())
}
