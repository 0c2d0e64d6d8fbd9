//! The one file format of saves, recordings and autosaves. `docs/formats.md` describes it.

mod read;
mod write;

use serde::{Deserialize, Serialize};
use troupe_modules::ModuleState;
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use read::read;
pub(crate) use write::Pen;

/// The version of the file format that this build writes.
pub const FORMAT_VERSION: u32 = 1;
/// The most bytes that a save or a recording can have.
pub const LARGEST_FILE: u64 = 1 << 30;

/// Its first byte is no text, and its last shows a transfer that has changed line ends.
const MAGIC: [u8; 8] = *b"\x89TROUPE\n";

const HEADER: u8 = b'H';
const KEYFRAME: u8 = b'K';
const SECTION: u8 = b'S';
const SWITCHES: u8 = b'M';
const STEP: u8 = b'T';
const CHECKSUMS: u8 = b'C';
const END: u8 = b'E';

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    /// A recording may stop anywhere, since a crash can end it. A save has to be whole.
    pub(crate) is_recording: bool,
    pub(crate) game: String,
    pub(crate) version: u32,
    pub(crate) seed: u64,
    pub(crate) rules: u64,
    pub(crate) content: u64,
}

/// Is followed by one section for each of its names.
#[derive(Serialize, Deserialize)]
struct KeyframeHead {
    step: u64,
    /// Whether it starts a tape, or else shows the state after the step before it.
    is_cut: bool,
    is_over: bool,
    switches: Vec<(String, ModuleState)>,
    names: Vec<String>,
}

/// A chunk's kind and length have a check of their own, so that a damaged length is not taken for
/// a file that was cut off.
fn chunk_head(kind: u8, length: u32) -> [u8; 7] {
    let [a, b, c, d] = length.to_le_bytes();
    let [e, f, ..] = xxh3_64(&[kind, a, b, c, d]).to_le_bytes();
    [kind, a, b, c, d, e, f]
}

fn chunk_tail(payload: &[u8]) -> [u8; 4] {
    (xxh3_64(payload) as u32).to_le_bytes()
}
