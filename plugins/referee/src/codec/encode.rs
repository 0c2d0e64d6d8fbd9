use serde::{Serialize, ser};

use super::{
    CodecError, Result, put_bytes, put_number,
    shape::{Leaf, Parts, Shape},
};

/// Writes one value, and checks it against the shape of those before it.
pub(super) struct Encoder<'a> {
    pub(super) out: &'a mut Vec<u8>,
    pub(super) shape: &'a mut Shape<'static>,
}

#[cold]
fn irregular() -> CodecError {
    CodecError::new(
        "its values differ in shape, as with serde's `untagged`, `tag`, `flatten` or `skip_serializing_if`",
    )
}

/// Kept out of line so that the path of every later value is small enough to inline.
#[cold]
#[inline(never)]
fn first_seen(shape: &mut Shape<'static>, fresh: impl FnOnce() -> Shape<'static>) {
    *shape = fresh();
}

/// The inside of the shape, which is `$fresh` if this is the first value at its place.
macro_rules! shaped {
    ($encoder:ident, $variant:ident, $fresh:expr) => {{
        if let Shape::Unseen = $encoder.shape {
            first_seen($encoder.shape, || Shape::$variant($fresh));
        }
        match $encoder.shape {
            Shape::$variant(inside) => inside,
            _ => return Err(irregular()),
        }
    }};
}

#[inline]
fn is_same(a: &str, b: &str) -> bool {
    std::ptr::eq(a, b) || a == b
}

impl<'a> Encoder<'a> {
    #[inline]
    fn leaf(self, leaf: Leaf) -> Result<&'a mut Vec<u8>> {
        if *shaped!(self, Leaf, leaf) == leaf { Ok(self.out) } else { Err(irregular()) }
    }

    /// Writes which variant it is, and returns the encoder for its contents.
    #[inline(always)]
    fn variant(self, name: &'static str) -> Result<Self> {
        let variants = shaped!(self, Enum, Vec::new());
        let index =
            variants.iter().position(|(known, _)| is_same(known, name)).unwrap_or_else(|| {
                variants.push((name, Shape::Unseen));
                variants.len() - 1
            });
        put_number(self.out, index as u64);
        Ok(Self { out: self.out, shape: &mut variants[index].1 })
    }

    #[inline(always)]
    fn fields(self, count: usize, are_named: bool) -> Result<Fields<'a>> {
        if count == 0 {
            let out = self.leaf(Leaf::Unit)?;
            out.push(0);
            return Ok(Fields { out, parts: [].iter_mut() });
        }
        let fresh = || -> Parts { (0..count).map(|_| ("", Shape::Unseen)).collect() };
        let parts =
            if are_named { shaped!(self, Struct, fresh()) } else { shaped!(self, Tuple, fresh()) };
        Ok(Fields { out: self.out, parts: parts.iter_mut() })
    }
}

macro_rules! leaves {
    ($($method:ident($value:ident: $type:ty) $leaf:ident |$out:ident| $write:expr;)*) => {$(
        #[inline]
        fn $method(self, $value: $type) -> Result<()> {
            self.leaf(Leaf::$leaf).map(|$out| $write)
        }
    )*};
}

#[inline]
fn put_signed(out: &mut Vec<u8>, number: i64) {
    put_number(out, ((number << 1) ^ (number >> 63)) as u64);
}

impl<'a> ser::Serializer for Encoder<'a> {
    type Ok = ();
    type Error = CodecError;
    type SerializeSeq = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeTuple = Fields<'a>;
    type SerializeTupleStruct = Fields<'a>;
    type SerializeTupleVariant = Fields<'a>;
    type SerializeStruct = Fields<'a>;
    type SerializeStructVariant = Fields<'a>;

    leaves! {
        serialize_bool(value: bool) Bool |out| out.push(value.into());
        serialize_u8(value: u8) Unsigned |out| put_number(out, value.into());
        serialize_u16(value: u16) Unsigned |out| put_number(out, value.into());
        serialize_u32(value: u32) Unsigned |out| put_number(out, value.into());
        serialize_u64(value: u64) Unsigned |out| put_number(out, value);
        serialize_i8(value: i8) Signed |out| put_signed(out, value.into());
        serialize_i16(value: i16) Signed |out| put_signed(out, value.into());
        serialize_i32(value: i32) Signed |out| put_signed(out, value.into());
        serialize_i64(value: i64) Signed |out| put_signed(out, value);
        serialize_u128(value: u128) U128 |out| out.extend_from_slice(&value.to_le_bytes());
        serialize_i128(value: i128) I128 |out| out.extend_from_slice(&value.to_le_bytes());
        serialize_f32(value: f32) F32 |out| out.extend_from_slice(&value.to_le_bytes());
        serialize_f64(value: f64) F64 |out| out.extend_from_slice(&value.to_le_bytes());
        serialize_char(value: char) Char |out| put_number(out, value.into());
        serialize_str(value: &str) Text |out| put_bytes(out, value.as_bytes());
        serialize_bytes(value: &[u8]) Bytes |out| put_bytes(out, value);
        serialize_unit_struct(_name: &'static str) Unit |out| out.push(0);
    }

    #[inline]
    fn serialize_unit(self) -> Result<()> {
        self.serialize_unit_struct("")
    }

    #[inline]
    fn serialize_none(self) -> Result<()> {
        let _ = shaped!(self, Option, Box::new(Shape::Unseen));
        self.out.push(0);
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        let shape = shaped!(self, Option, Box::new(Shape::Unseen));
        self.out.push(1);
        value.serialize(Encoder { out: self.out, shape })
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<()> {
        self.variant(variant).map(drop)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self.variant(variant)?)
    }

    #[inline]
    fn serialize_seq(self, count: Option<usize>) -> Result<Items<'a>> {
        let shape = shaped!(self, List, Box::new(Shape::Unseen));
        Ok(Items::new(self.out, std::slice::from_mut(shape), count))
    }

    #[inline]
    fn serialize_map(self, count: Option<usize>) -> Result<Items<'a>> {
        let shapes = shaped!(self, Map, Box::new([Shape::Unseen, Shape::Unseen]));
        Ok(Items::new(self.out, &mut **shapes, count))
    }

    #[inline]
    fn serialize_tuple(self, count: usize) -> Result<Fields<'a>> {
        self.fields(count, false)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, count: usize) -> Result<Fields<'a>> {
        self.fields(count, false)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        count: usize,
    ) -> Result<Fields<'a>> {
        self.variant(variant)?.fields(count, false)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, count: usize) -> Result<Fields<'a>> {
        self.fields(count, true)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        count: usize,
    ) -> Result<Fields<'a>> {
        self.variant(variant)?.fields(count, true)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Writes a list, or a map.
pub(super) struct Items<'a> {
    out: &'a mut Vec<u8>,
    shapes: &'a mut [Shape<'static>],
    /// Where the count belongs, if it was not known ahead.
    gap: Option<usize>,
    count: u64,
}

impl<'a> Items<'a> {
    #[inline]
    fn new(out: &'a mut Vec<u8>, shapes: &'a mut [Shape<'static>], count: Option<usize>) -> Self {
        let gap = count.is_none().then_some(out.len());
        count.into_iter().for_each(|count| put_number(out, count as u64));
        Self { out, shapes, gap, count: 0 }
    }
}

impl ser::SerializeSeq for Items<'_> {
    type Ok = ();
    type Error = CodecError;

    #[inline]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.count += 1;
        value.serialize(Encoder { out: self.out, shape: &mut self.shapes[0] })
    }

    #[inline]
    fn end(self) -> Result<()> {
        if let Some(gap) = self.gap {
            let mut count = Vec::new();
            put_number(&mut count, self.count);
            self.out.splice(gap..gap, count);
        }
        Ok(())
    }
}

impl ser::SerializeMap for Items<'_> {
    type Ok = ();
    type Error = CodecError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        ser::SerializeSeq::serialize_element(self, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(Encoder { out: self.out, shape: &mut self.shapes[1] })
    }

    fn end(self) -> Result<()> {
        ser::SerializeSeq::end(self)
    }
}

/// Writes a struct, or a tuple.
pub(super) struct Fields<'a> {
    out: &'a mut Vec<u8>,
    parts: std::slice::IterMut<'a, (&'static str, Shape<'static>)>,
}

#[cold]
#[inline(never)]
fn learn_name(known: &mut &'static str, name: &'static str) -> Result<()> {
    *known = (known.is_empty() || *known == name).then_some(name).ok_or_else(irregular)?;
    Ok(())
}

impl Fields<'_> {
    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
        let (known, shape) = self.parts.next().ok_or_else(irregular)?;
        if !name.is_empty() && !std::ptr::eq(*known, name) {
            learn_name(known, name)?;
        }
        value.serialize(Encoder { out: self.out, shape })
    }
}

macro_rules! fields {
    ($($kind:ident $method:ident($($key:ident)?) $name:expr;)*) => {$(
        impl ser::$kind for Fields<'_> {
            type Ok = ();
            type Error = CodecError;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<()> {
                self.field($name, value)
            }

            $(fn skip_field(&mut self, $key: &'static str) -> Result<()> {
                Err(CodecError::new(format!("its field `{}` has serde's `skip_serializing_if`", $key)))
            })?

            #[inline]
            fn end(self) -> Result<()> {
                if self.parts.len() == 0 { Ok(()) } else { Err(irregular()) }
            }
        }
    )*};
}

fields! {
    SerializeTuple serialize_element() "";
    SerializeTupleStruct serialize_field() "";
    SerializeTupleVariant serialize_field() "";
    SerializeStruct serialize_field(key) key;
    SerializeStructVariant serialize_field(key) key;
}
