use serde::de::{self, DeserializeSeed, Visitor, value::BorrowedStrDeserializer};

use super::{
    CodecError, Result,
    shape::{Leaf, Shape},
    take_array, take_bytes, take_count, take_number, take_text,
};

/// Reads one value as it was written, and leaves it to serde to fit that to today's type.
pub(super) struct Decoder<'a, 'de> {
    pub(super) input: &'a mut &'de [u8],
    pub(super) shape: &'a Shape<'de>,
}

impl<'de> de::Deserializer<'de> for Decoder<'_, 'de> {
    type Error = CodecError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let input = self.input;
        match self.shape {
            Shape::Unseen => Err(CodecError::new("a variant that had no fields now needs some")),
            Shape::Leaf(leaf) => visit_leaf(*leaf, input, visitor),
            Shape::Option(shape) => match take_array(input)? {
                [0] => visitor.visit_none(),
                _ => visitor.visit_some(Decoder { input, shape }),
            },
            Shape::List(shape) => {
                let items = std::iter::repeat_n(&**shape, take_count(input)?);
                visit_items(input, items, visitor)
            }
            Shape::Tuple(parts) => {
                visit_items(input, parts.iter().map(|(_, shape)| shape), visitor)
            }
            Shape::Map(entry) => {
                visitor.visit_map(Entries { left: take_count(input)?, input, entry })
            }
            Shape::Struct(parts) => visitor.visit_map(Fields { input, parts }),
            Shape::Enum(variants) => {
                let index = usize::try_from(take_number(input)?).unwrap_or(usize::MAX);
                let (name, shape) = variants.get(index).ok_or_else(CodecError::damaged)?;
                visitor.visit_enum(Variant(name, Decoder { input, shape }))
            }
        }
    }

    /// A value can become optional.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.shape {
            Shape::Option(_) => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    /// A struct with no fields can gain some that have defaults.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.shape {
            Shape::Leaf(Leaf::Unit) => {
                take_array::<1>(self.input)?;
                visitor.visit_map(Fields { input: self.input, parts: &[] })
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        match self.shape {
            Shape::Leaf(Leaf::Unit) => {
                take_array::<1>(self.input)?;
                visit_items(self.input, std::iter::empty(), visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    /// Serde would pass over a field that the type no longer has, and its data would be lost.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(CodecError::new("the type has no such field"))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq map enum identifier
    }
}

#[inline]
fn visit_leaf<'de, V: Visitor<'de>>(
    leaf: Leaf,
    input: &mut &'de [u8],
    visitor: V,
) -> Result<V::Value> {
    match leaf {
        Leaf::Unit => take_array::<1>(input).and_then(|_| visitor.visit_unit()),
        Leaf::Bool => visitor.visit_bool(take_array(input)? != [0]),
        Leaf::Unsigned => visitor.visit_u64(take_number(input)?),
        Leaf::Signed => {
            take_number(input).and_then(|n| visitor.visit_i64((n >> 1) as i64 ^ -((n & 1) as i64)))
        }
        Leaf::U128 => visitor.visit_u128(u128::from_le_bytes(take_array(input)?)),
        Leaf::I128 => visitor.visit_i128(i128::from_le_bytes(take_array(input)?)),
        Leaf::F32 => visitor.visit_f32(f32::from_le_bytes(take_array(input)?)),
        Leaf::F64 => visitor.visit_f64(f64::from_le_bytes(take_array(input)?)),
        Leaf::Char => {
            let character = u32::try_from(take_number(input)?).ok().and_then(char::from_u32);
            visitor.visit_char(character.ok_or_else(CodecError::damaged)?)
        }
        Leaf::Text => visitor.visit_borrowed_str(take_text(input)?),
        Leaf::Bytes => visitor.visit_borrowed_bytes(take_bytes(input)?),
    }
}

fn visit_items<'a, 'de: 'a, V: Visitor<'de>>(
    input: &mut &'de [u8],
    shapes: impl ExactSizeIterator<Item = &'a Shape<'de>>,
    visitor: V,
) -> Result<V::Value> {
    let mut items = Items { input, shapes };
    let value = visitor.visit_seq(&mut items)?;
    if items.shapes.len() == 0 {
        Ok(value)
    } else {
        Err(CodecError::new("the type has fewer elements than were stored"))
    }
}

struct Items<'a, 'de, I> {
    input: &'a mut &'de [u8],
    shapes: I,
}

impl<'a, 'de: 'a, I: ExactSizeIterator<Item = &'a Shape<'de>>> de::SeqAccess<'de>
    for Items<'_, 'de, I>
{
    type Error = CodecError;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.shapes
            .next()
            .map(|shape| seed.deserialize(Decoder { input: self.input, shape }))
            .transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.shapes.len())
    }
}

struct Entries<'a, 'de> {
    input: &'a mut &'de [u8],
    entry: &'a [Shape<'de>; 2],
    left: usize,
}

impl<'de> de::MapAccess<'de> for Entries<'_, 'de> {
    type Error = CodecError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(Decoder { input: self.input, shape: &self.entry[0] }).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(Decoder { input: self.input, shape: &self.entry[1] })
    }
}

struct Fields<'a, 'de> {
    input: &'a mut &'de [u8],
    parts: &'a [(&'de str, Shape<'de>)],
}

impl<'de> de::MapAccess<'de> for Fields<'_, 'de> {
    type Error = CodecError;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.parts
            .first()
            .map(|(name, _)| seed.deserialize(BorrowedStrDeserializer::new(name)))
            .transpose()
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let (name, shape) = self.parts.split_off_first().ok_or_else(CodecError::damaged)?;
        let value = seed.deserialize(Decoder { input: self.input, shape });
        value.map_err(|error| CodecError::new(format_args!("in `{name}`, {error}")))
    }
}

struct Variant<'a, 'de>(&'de str, Decoder<'a, 'de>);

impl<'a, 'de> de::EnumAccess<'de> for Variant<'a, 'de> {
    type Error = CodecError;
    type Variant = Decoder<'a, 'de>;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self::Variant)> {
        seed.deserialize(BorrowedStrDeserializer::new(self.0)).map(|variant| (variant, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Decoder<'_, 'de> {
    type Error = CodecError;

    fn unit_variant(self) -> Result<()> {
        match self.shape {
            Shape::Unseen => Ok(()),
            _ => Err(CodecError::new("a variant that had fields now has none")),
        }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self, count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}
