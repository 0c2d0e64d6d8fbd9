//! Reads maps from files.

mod error;
mod legend;
mod moving_ai;
mod rexpaint;
mod scenario;
mod text;
mod tiled;

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use bevy_math::IVec2;
use serde::{Deserialize, Serialize};

use crate::Grid;
pub use error::MapError;
pub use legend::Legend;
pub use scenario::Problem;

/// A map as read from a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapFile {
    /// Its terrain.
    pub grid: Grid,
    /// Each [mark](Legend::with_mark) with its cell.
    pub marks: Vec<(char, IVec2)>,
    /// Every object of a Tiled map, whether or not it is a mark.
    #[serde(default)]
    pub spawns: Vec<Spawn>,
    /// The tile layers of a Tiled or REXPaint map, from the bottom up, to draw it by. They are not saved.
    #[serde(skip)]
    pub layers: Vec<Layer>,
}

/// An object of a Tiled map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spawn {
    /// Its name.
    pub name: String,
    /// Its class, or else its tile's or its tileset's.
    pub class: String,
    /// Where its middle is, which may be off the grid.
    pub cell: IVec2,
}

/// One layer of tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Its name.
    pub name: String,
    /// For each of [`Grid::cells`]: REXPaint's glyph, or Tiled's global id with its flips in the
    /// top bits, where 0 is no tile.
    pub tiles: Vec<u32>,
    /// How many cells have a tile, or a glyph that is no blank.
    pub nonempty: usize,
}

impl Layer {
    /// The bits of a tile that are its id.
    pub(crate) const ID: u32 = u32::MAX >> 4;

    /// Each cell's id, without its flips.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.tiles.iter().map(|tile| tile & Self::ID)
    }
}

impl From<Grid> for MapFile {
    fn from(grid: Grid) -> Self {
        Self { grid, marks: Vec::new(), spawns: Vec::new(), layers: Vec::new() }
    }
}

impl MapFile {
    /// The most bytes in a file, which is room for the largest grid in two-byte characters.
    pub const LARGEST_FILE: u64 = 2 * (Grid::LARGEST as u64 + 1).pow(2);
    /// The most cells in all the layers of a Tiled or REXPaint map together.
    pub const MOST_TILES: usize = 1 << 24;

    /// Reads a file: Tiled's if its name ends in `.tmx`, REXPaint's for `.xp`, and any other as
    /// [text](Self::parse).
    pub fn read(path: impl AsRef<Path>, legend: &Legend) -> Result<Self, MapError> {
        Self::read_with(path.as_ref(), legend, read_file)
    }

    /// The same from anywhere. `read` gives the bytes of the map, and of each file that it refers to.
    pub fn read_with(
        path: &Path,
        legend: &Legend,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, MapError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let read = &mut |path: &Path| within_limit(read(path)).map_err(|error| error.in_file(path));
        let map = match &*extension {
            "tmx" => tiled::parse(path, legend, read),
            "xp" => rexpaint::parse(&read(path)?, legend),
            "tmj" | "tsx" | "json" | "ldtk" => Err(MapError::of(format!(
                "a `.{extension}` file is not supported. Export the map as `.tmx`."
            ))),
            _ => as_text(&read(path)?).and_then(|text| Self::parse(text, legend)),
        };
        map.map_err(|error| error.in_file(path))
    }

    /// Reads a text map, one character a cell, or a Moving AI map, which is known by its first
    /// line, `type octile`, and has a legend of its own.
    ///
    /// Any line ends, a byte order mark, and blank lines before and after the map are accepted.
    /// So is white space around the rows, unless the legend gives the space a meaning. Then short
    /// rows are filled up with spaces; otherwise all must be equally long.
    pub fn parse(text: &str, legend: &Legend) -> Result<Self, MapError> {
        text::parse(text, legend)
    }

    /// The cells that have this mark.
    pub fn marked(&self, mark: char) -> impl Iterator<Item = IVec2> {
        self.marks.iter().filter(move |(other, _)| *other == mark).map(|&(_, cell)| cell)
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > MapFile::LARGEST_FILE {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    file.take(MapFile::LARGEST_FILE + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn within_limit(bytes: io::Result<Vec<u8>>) -> Result<Vec<u8>, MapError> {
    match bytes {
        Ok(bytes) if bytes.len() as u64 <= MapFile::LARGEST_FILE => Ok(bytes),
        Err(error) if error.kind() != io::ErrorKind::FileTooLarge => {
            Err(MapError::of(format!("cannot read it: {error}. Check the path.")))
        }
        _ => Err(MapError::of(format!(
            "the file is too large. A map can be {0} by {0} cells.",
            Grid::LARGEST
        ))),
    }
}

fn as_text(bytes: &[u8]) -> Result<&str, MapError> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        MapError::of(format!("it is not UTF-8, from line {line} on. Save it as UTF-8 text."))
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

fn check_tiles(count: usize) -> Result<(), MapError> {
    let problem = || {
        format!(
            "its layers have over {} cells together. Make it smaller, or merge layers.",
            MapFile::MOST_TILES
        )
    };
    if count <= MapFile::MOST_TILES { Ok(()) } else { Err(MapError::of(problem())) }
}
