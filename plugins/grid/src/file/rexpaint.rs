//! REXPaint's `.xp`: layers of coloured characters from code page 437, column by column, in gzip.

use std::io::{self, BufReader, Read};

use bevy_math::IVec2;
use flate2::read::GzDecoder;

use super::{Layer, Legend, MapError, MapFile, check_tiles};
use crate::Grid;

const LOW: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
const HIGH: &str = "⌂ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
/// The background that lets a lower layer show.
const SEE_THROUGH: [u8; 3] = [255, 0, 255];
/// Shades, lines and blocks, which walls are drawn with.
const MASONRY: std::ops::RangeInclusive<u32> = 176..=223;
/// Ink with no brighter channel than this is how people paint an empty cell.
const DARK: u8 = 31;

fn take<const N: usize>(input: &mut impl Read) -> Result<[u8; N], MapError> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes).map_err(damaged)
}

fn damaged(error: io::Error) -> MapError {
    MapError::of(format!("it is no whole REXPaint file: {error}. Save it again as `.xp`."))
}

pub(super) fn parse(bytes: &[u8], legend: &Legend) -> Result<MapFile, MapError> {
    let input = &mut BufReader::new(GzDecoder::new(bytes));
    let number = |input: &mut _| take(input).map(i32::from_le_bytes);
    // Old files have no version, which is negative.
    let count =
        number(input).and_then(|first| if first < 0 { number(input) } else { Ok(first) })?;
    if !(1..=9).contains(&count) {
        return Err(MapError::of(format!(
            "it has {count} layers, and REXPaint has from 1 to 9. Save it again as `.xp`."
        )));
    }
    let (mut size, mut layers, mut shown) = (IVec2::ZERO, Vec::new(), Vec::new());
    for layer in 1..=count {
        let ours = Grid::checked_size(number(input)?.into(), number(input)?.into())?;
        if layer > 1 && ours != size {
            return Err(MapError::of(format!(
                "layer {layer} differs in size from the first. Save it again as `.xp`."
            )));
        }
        size = ours;
        let cells = size.element_product() as usize;
        check_tiles(cells * count as usize)?;
        shown.resize(cells, (0, false));
        let mut tiles = vec![0; cells];
        for place in (0..size.x).flat_map(|x| (0..size.y).map(move |y| (y * size.x + x) as usize)) {
            let (glyph, ink, paper) =
                (u32::from_le_bytes(take(input)?), take::<3>(input)?, take(input)?);
            tiles[place] = glyph;
            if paper != SEE_THROUGH || (layer == 1 && glyph != 0) {
                shown[place] = (glyph, ink.iter().any(|&channel| channel > DARK));
            }
        }
        let nonempty =
            tiles.iter().filter(|&&glyph| glyph != 0 && glyph != u32::from(b' ')).count();
        layers.push(Layer { name: format!("Layer {layer}"), nonempty, tiles });
    }
    // Reading on has the checksum compared.
    input.read(&mut [0]).map_err(damaged)?;

    let characters: Vec<_> = LOW.chars().chain(' '..='~').chain(HIGH.chars()).collect();
    let (floor, wall) = (legend.plain(true), legend.plain(false));
    let mut map = MapFile { layers, ..Grid::new(size, floor.clone())?.into() };
    for (cell, (glyph, is_inked)) in map.grid.cells().zip(shown) {
        let known = characters
            .get(glyph as usize)
            .and_then(|character| legend.characters.get_key_value(character));
        let unknown = if MASONRY.contains(&glyph) && is_inked { &wall } else { &floor };
        map.grid.set(cell, known.map_or(unknown, |(_, (terrain, _))| terrain))?;
        map.marks.extend(known.filter(|(_, (_, is_mark))| *is_mark).map(|(&mark, _)| (mark, cell)));
    }
    Ok(map)
}
