use super::{CodecError, Result, put_bytes, put_number, take_array, take_count, take_text};

/// How deeply values can nest. Reading recurses that far.
const DEEPEST: usize = 128;

/// A value with no parts. The numbers are stored in files, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Leaf {
    Unit = 1,
    Bool,
    Unsigned,
    Signed,
    U128,
    I128,
    F32,
    F64,
    Char,
    Text,
    Bytes,
}

const LEAVES: [Leaf; 11] = {
    use Leaf::*;
    [Unit, Bool, Unsigned, Signed, U128, I128, F32, F64, Char, Text, Bytes]
};
const OPTION: u8 = 16;
const LIST: u8 = 17;
const MAP: u8 = 18;
const TUPLE: u8 = 19;
const STRUCT: u8 = 20;
const ENUM: u8 = 21;

pub(super) type Parts<'a> = Vec<(&'a str, Shape<'a>)>;

/// What all the values at one place of a type look like. It is learnt while they are written.
#[derive(Debug)]
pub(super) enum Shape<'a> {
    /// No value has been here, as in an empty list or a variant with no fields.
    Unseen,
    Leaf(Leaf),
    Option(Box<Self>),
    List(Box<Self>),
    Map(Box<[Self; 2]>),
    /// Its parts have empty names.
    Tuple(Parts<'a>),
    Struct(Parts<'a>),
    /// The variants in the order of their first use.
    Enum(Parts<'a>),
}

fn deeper(depth: usize) -> Result<usize> {
    let too_deep = || CodecError::new(format!("it is nested more than {DEEPEST} deep"));
    (depth < DEEPEST).then_some(depth + 1).ok_or_else(too_deep)
}

impl<'a> Shape<'a> {
    pub(super) fn write(&self, out: &mut Vec<u8>, depth: usize) -> Result<()> {
        let depth = deeper(depth)?;
        out.push(match self {
            Self::Unseen => 0,
            Self::Leaf(leaf) => *leaf as u8,
            Self::Option(_) => OPTION,
            Self::List(_) => LIST,
            Self::Map(_) => MAP,
            Self::Tuple(_) => TUPLE,
            Self::Struct(_) => STRUCT,
            Self::Enum(_) => ENUM,
        });
        match self {
            Self::Unseen | Self::Leaf(_) => Ok(()),
            Self::Option(inner) | Self::List(inner) => inner.write(out, depth),
            Self::Map(entry) => entry.iter().try_for_each(|half| half.write(out, depth)),
            Self::Tuple(parts) | Self::Struct(parts) | Self::Enum(parts) => {
                put_number(out, parts.len() as u64);
                parts.iter().try_for_each(|(name, part)| {
                    put_bytes(out, name.as_bytes());
                    part.write(out, depth)
                })
            }
        }
    }

    pub(super) fn read(input: &mut &'a [u8], depth: usize) -> Result<Self> {
        let depth = deeper(depth)?;
        let parts = |input: &mut &'a [u8]| -> Result<Parts<'a>> {
            let count = Some(take_count(input)?)
                .filter(|&count| count > 0)
                .ok_or_else(CodecError::damaged)?;
            (0..count).map(|_| Ok((take_text(input)?, Self::read(input, depth)?))).collect()
        };
        Ok(match take_array(input)? {
            [0] => Self::Unseen,
            [OPTION] => Self::Option(Box::new(Self::read(input, depth)?)),
            [LIST] => Self::List(Box::new(Self::read(input, depth)?)),
            [MAP] => Self::Map(Box::new([Self::read(input, depth)?, Self::read(input, depth)?])),
            [TUPLE] => Self::Tuple(parts(input)?),
            [STRUCT] => Self::Struct(parts(input)?),
            [ENUM] => Self::Enum(parts(input)?),
            [tag] => Self::Leaf(*LEAVES.get(usize::from(tag) - 1).ok_or_else(CodecError::damaged)?),
        })
    }
}
