//! The tiles of one layer or chunk, in any of Tiled's encodings.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::damaged;
use crate::MapError;

pub(super) struct TileData {
    encoding: Option<String>,
    compression: Option<String>,
    text: String,
    tiles: Vec<u32>,
}

impl TileData {
    pub(super) fn new(encoding: Option<String>, compression: Option<String>) -> Self {
        Self { encoding, compression, text: String::new(), tiles: Vec::new() }
    }

    pub(super) fn add(&mut self, tile: u32) {
        self.tiles.push(tile);
    }

    pub(super) fn add_text(&mut self, text: &str) {
        self.text += text;
    }

    /// All that was added since the last call, which has to be `count` tiles.
    pub(super) fn take(&mut self, count: usize) -> Result<Vec<u32>, MapError> {
        let (text, tiles) = (std::mem::take(&mut self.text), std::mem::take(&mut self.tiles));
        let tiles = match self.encoding.as_deref() {
            None => tiles,
            Some("csv") => text
                .trim()
                .split_terminator(',')
                .take(count + 1)
                .map(|tile| tile.trim().parse())
                .collect::<Result<_, _>>()
                .map_err(damaged)?,
            Some("base64") => {
                let text: String = text.split_whitespace().collect();
                self.unpack(&BASE64_STANDARD.decode(text).map_err(damaged)?, count)?
            }
            Some(other) => return Err(unsupported(other)),
        };
        let amount = if tiles.len() < count { "fewer" } else { "more" };
        if tiles.len() == count {
            Ok(tiles)
        } else {
            Err(damaged(format!("this layer has {amount} tiles than its {count} cells")))
        }
    }

    fn unpack(&self, packed: &[u8], count: usize) -> Result<Vec<u32>, MapError> {
        let reader: Box<dyn Read> = match self.compression.as_deref() {
            None | Some("") => Box::new(packed),
            Some("zlib") => Box::new(ZlibDecoder::new(packed)),
            Some("gzip") => Box::new(GzDecoder::new(packed)),
            Some("zstd") => Box::new(StreamingDecoder::new(packed).map_err(damaged)?),
            Some(other) => return Err(unsupported(other)),
        };
        let mut bytes = Vec::new();
        reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}

fn unsupported(format: &str) -> MapError {
    MapError::of(format!(
        "the layer format {format:?} is not supported. Choose CSV in Tiled's map properties."
    ))
}
