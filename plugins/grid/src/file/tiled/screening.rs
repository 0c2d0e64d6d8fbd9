//! Makes a file safe for the `tiled` crate, which sets no limits, panics on a layer that is short
//! of tiles, and cannot read the old encoding with an element for each tile.

use std::{fmt::Write as _, str::FromStr};

use quick_xml::{
    Reader, Writer,
    events::{BytesStart, BytesText, Event},
};

use super::{damaged, tile_data::TileData};
use crate::{Grid, Layer, MapError, file::check_tiles};

const DEEPEST: usize = 64;
/// How far from the origin a chunk of an infinite map can be.
const FARTHEST: u32 = 1 << 24;

#[derive(Default)]
struct Screening {
    is_map: bool,
    has_root: bool,
    is_infinite: bool,
    /// An embedded image has data too.
    is_in_layer: bool,
    depth: usize,
    first_ids: Vec<u32>,
    /// The cells of the present layer or chunk, and of all so far.
    cells: usize,
    total: usize,
    data: Option<TileData>,
}

/// The same XML with all tiles as CSV, and the first id of each tileset.
pub(super) fn screen(text: &str, is_map: bool) -> Result<(Vec<u8>, Vec<u32>), MapError> {
    let (mut reader, mut out) =
        (Reader::from_str(text), Output { writer: Writer::new(Vec::new()), open: None });
    reader.config_mut().expand_empty_elements = true;
    let mut screening = Screening { is_map, ..Screening::default() };
    loop {
        let start = reader.buffer_position() as usize;
        let passed = match reader.read_event() {
            Ok(Event::Eof) if !screening.has_root => Err(damaged("it is empty")),
            Ok(Event::Eof) if screening.depth == 0 => {
                return Ok((out.writer.into_inner(), screening.first_ids));
            }
            Ok(Event::Eof) => Err(damaged("it ends too early")),
            Ok(event) => screening.pass(event, &mut out),
            Err(error) => Err(damaged(error)),
        };
        passed.map_err(|error| {
            let before = text.get(..start).unwrap_or_default().replace("\r\n", "\n");
            let lines = before.split(['\n', '\r']);
            let (count, last) = lines.fold((0, 0), |(count, _), line| (count + 1, line.len()));
            MapError { place: Some((count, last.max(1))), ..error }
        })?;
    }
}

/// Writes an element with nothing in it as one tag. The crate takes the end tag of some, such as
/// a reference to a tileset, for the end of the map.
struct Output {
    writer: Writer<Vec<u8>>,
    open: Option<BytesStart<'static>>,
}

impl Output {
    fn write(&mut self, event: Event) -> Result<(), MapError> {
        let events = match event {
            Event::Comment(_) => return Ok(()),
            Event::Text(text) if text.trim_ascii().is_empty() => return Ok(()),
            Event::Start(tag) => [self.open.replace(tag.into_owned()).map(Event::Start), None],
            Event::End(tag) => [Some(self.open.take().map_or(Event::End(tag), Event::Empty)), None],
            other => [self.open.take().map(Event::Start), Some(other)],
        };
        events
            .into_iter()
            .flatten()
            .try_for_each(|event| self.writer.write_event(event))
            .map_err(damaged)
    }
}

impl Screening {
    fn pass(&mut self, event: Event, out: &mut Output) -> Result<(), MapError> {
        let event = match (event, &mut self.data) {
            (Event::Start(tag), Some(data)) if tag.name().0 == "tile" => {
                data.add(attribute(&tag, "gid")?.unwrap_or(0));
                return Ok(());
            }
            (Event::End(tag), Some(_)) if tag.name().0 == "tile" => return Ok(()),
            (Event::Text(text), Some(data)) => {
                data.add_text(&text);
                return Ok(());
            }
            (Event::CData(text), Some(data)) => {
                data.add_text(&text);
                return Ok(());
            }
            (Event::GeneralRef(_), Some(_)) => return Err(damaged("its tiles have an `&`")),
            (Event::Start(tag), _) => Event::Start(self.open(tag)?),
            (Event::End(tag), data) => {
                self.depth = self.depth.saturating_sub(1);
                let holder = if self.is_infinite { "chunk" } else { "data" };
                if let Some(data) = data.as_mut().filter(|_| tag.name().0 == holder) {
                    let tiles = data.take(self.cells)?;
                    out.write(Event::Text(BytesText::from_escaped(self.to_csv(&tiles)?)))?;
                }
                self.data.take_if(|_| tag.name().0 == "data");
                self.is_in_layer &= tag.name().0 != "layer";
                Event::End(tag)
            }
            (other, _) => other,
        };
        out.write(event)
    }

    fn open<'a>(&mut self, tag: BytesStart<'a>) -> Result<BytesStart<'a>, MapError> {
        (self.has_root, self.depth) = (true, self.depth + 1);
        self.is_in_layer |= tag.name().0 == "layer";
        let size = || {
            let [width, height] = ["width", "height"].map(|side| attribute(&tag, side));
            Ok::<_, MapError>(
                Grid::checked_size(width?.unwrap_or(0), height?.unwrap_or(0))?.element_product()
                    as usize,
            )
        };
        match (tag.name().0, self.depth) {
            (_, depth) if depth > DEEPEST => {
                return Err(MapError::of(format!(
                    "it is nested over {DEEPEST} deep. Use fewer groups."
                )));
            }
            ("map", 1) => {
                self.is_infinite = attribute(&tag, "infinite")? == Some(1);
                if let Some(other) =
                    attribute::<String>(&tag, "orientation")?.filter(|name| name != "orthogonal")
                {
                    return Err(MapError::of(format!(
                        "{other} maps are not supported. Make it orthogonal in Tiled's map properties."
                    )));
                }
            }
            // The crate insists on a size that the format leaves out at will.
            ("image", _)
                if attribute::<i32>(&tag, "width")?
                    .and(attribute::<i32>(&tag, "height")?)
                    .is_none() =>
            {
                return Ok(BytesStart::new("image").with_attributes([
                    ("source", "-"),
                    ("width", "1"),
                    ("height", "1"),
                ]));
            }
            ("tileset", 1) => {
                for name in ["tilewidth", "tileheight", "tilecount"] {
                    attribute::<String>(&tag, name)?
                        .ok_or_else(|| damaged(format!("the tileset has no `{name}`")))?;
                }
            }
            ("tileset", 2) => self.first_ids.extend(attribute::<u32>(&tag, "firstgid")?),
            ("object", _) if !self.is_map && attribute::<String>(&tag, "template")?.is_some() => {
                return Err(MapError::of(
                    "a template or a tileset cannot use a template. Detach that object from it.",
                ));
            }
            (name @ ("layer" | "chunk"), _) if (name == "chunk") == self.is_infinite => {
                for axis in ["x", "y"] {
                    if attribute::<i32>(&tag, axis)?
                        .is_some_and(|place| place.unsigned_abs() > FARTHEST)
                    {
                        return Err(MapError::of(format!(
                            "this is over {FARTHEST} cells from the origin. Move it nearer."
                        )));
                    }
                }
                self.cells = size()?;
                // The crate keeps whole chunks of its own size.
                self.total += self.cells.max(256);
                check_tiles(self.total)?;
            }
            ("data", _) if self.is_in_layer => {
                self.data = Some(TileData::new(
                    attribute(&tag, "encoding")?,
                    attribute(&tag, "compression")?,
                ));
                return Ok(BytesStart::new("data").with_attributes([("encoding", "csv")]));
            }
            _ => {}
        }
        Ok(tag)
    }

    fn to_csv(&self, tiles: &[u32]) -> Result<String, MapError> {
        const FLIPS: u32 = 0b111 << 29;
        let lowest = self.first_ids.iter().copied().min().unwrap_or(u32::MAX);
        if let Some(id) =
            tiles.iter().map(|tile| tile & Layer::ID).find(|id| (1..lowest).contains(id))
        {
            return Err(MapError::of(format!(
                "the tile {id} is in no tileset. Add its tileset to the map."
            )));
        }
        let mut csv = String::new();
        tiles
            .iter()
            .try_for_each(|tile| write!(csv, "{},", tile & (FLIPS | Layer::ID)))
            .map_err(damaged)?;
        csv.pop();
        Ok(csv)
    }
}

fn attribute<T: FromStr>(tag: &BytesStart, name: &str) -> Result<Option<T>, MapError> {
    let Some(found) = tag.try_get_attribute(name).map_err(damaged)? else { return Ok(None) };
    let text = found.normalized_value(quick_xml::XmlVersion::Implicit1_0).map_err(damaged)?;
    text.parse().map(Some).map_err(|_| damaged(format!("`{name}` cannot be {text:?}")))
}
