//! Reads maps from text.

mod moving_ai;

use std::{
    collections::BTreeMap,
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use bevy_math::IVec2;

use crate::{Grid, Terrain, grid::Unchecked};

/// Room for the largest grid in two-byte characters.
const LARGEST_FILE: u64 = 2 * (Grid::LARGEST as u64 + 1).pow(2);

/// What the characters of a text map stand for.
#[derive(Clone, Debug)]
pub struct Legend(BTreeMap<char, (Terrain, bool)>);

impl Legend {
    /// A legend that knows no character.
    pub fn empty() -> Self {
        Self(BTreeMap::new())
    }

    /// Adds a character that stands for a terrain.
    pub fn with(mut self, character: char, terrain: Terrain) -> Self {
        self.0.insert(character, (terrain, false));
        self
    }

    /// Adds a character that stands for something placed on a terrain, such as the hero. Where
    /// it occurs is listed in [`MapFile::marks`].
    pub fn with_mark(mut self, character: char, beneath: Terrain) -> Self {
        self.0.insert(character, (beneath, true));
        self
    }
}

impl Default for Legend {
    /// `.` is the terrain "floor", and `#` is "wall".
    fn default() -> Self {
        Self::empty().with('.', Terrain::floor("floor")).with('#', Terrain::wall("wall"))
    }
}

/// A map as read from a file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct MapFile {
    /// Its terrain.
    pub grid: Grid,
    /// Each [mark](Legend::with_mark) with its cell, row by row.
    pub marks: Vec<(char, IVec2)>,
}

impl MapFile {
    /// Reads a file as [`parse`](Self::parse) does. It has to be UTF-8.
    pub fn read(path: impl AsRef<Path>, legend: &Legend) -> Result<Self, MapError> {
        let path = path.as_ref();
        let unreadable = |error: std::io::Error| {
            let cure = match error.kind() {
                std::io::ErrorKind::InvalidData => "Save it as UTF-8 text.",
                _ => "Check the path.",
            };
            MapError::new(None, format!("cannot read the map: {error}. {cure}"))
        };
        let read = || {
            let file = File::open(path).map_err(unreadable)?;
            if file.metadata().map_err(unreadable)?.len() > LARGEST_FILE {
                let side = Grid::LARGEST;
                return Err(MapError::new(
                    None,
                    format!("the file is too large. A map can be {side} by {side} cells."),
                ));
            }
            let mut text = String::new();
            file.take(LARGEST_FILE).read_to_string(&mut text).map_err(unreadable)?;
            Self::parse(&text, legend)
        };
        read().map_err(|error| MapError { file: Some(path.to_owned()), ..error })
    }

    /// Reads a text map, one character a cell, or a Moving AI map, which is known by its first
    /// line, `type octile`, and has a legend of its own.
    ///
    /// Any line ends, a byte order mark, and blank lines before and after the map are accepted.
    /// So is white space around the rows, unless the legend gives the space a meaning.
    pub fn parse(text: &str, legend: &Legend) -> Result<Self, MapError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let keeps_spaces = legend.0.contains_key(&' ');
        let mut lines: Vec<Line> = (1..)
            .zip(text.split(['\n', '\r']))
            .map(|(number, text)| Line::new(number, text, keeps_spaces))
            .skip_while(|line| line.text.is_empty())
            .collect();
        while lines.pop_if(|line| line.text.is_empty()).is_some() {}
        if moving_ai::is_header(&lines) {
            moving_ai::parse(&lines)
        } else {
            parse_rows(&lines, legend, None)
        }
    }

    /// The cells that have this mark.
    pub fn marked(&self, mark: char) -> impl Iterator<Item = IVec2> {
        self.marks.iter().filter(move |(other, _)| *other == mark).map(|&(_, cell)| cell)
    }
}

struct Line<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn new(number: usize, whole: &'a str, keeps_spaces: bool) -> Self {
        let (indent, text) = if keeps_spaces {
            (0, whole)
        } else {
            (whole.chars().take_while(|c| c.is_whitespace()).count(), whole.trim())
        };
        Self { number, indent, text }
    }

    fn error(&self, column: usize, problem: String) -> MapError {
        MapError::new(Some((self.number, self.indent + column + 1)), problem)
    }
}

fn parse_rows(rows: &[Line], legend: &Legend, width: Option<usize>) -> Result<MapFile, MapError> {
    let Some(first) = rows.first() else {
        return Err(MapError::new(
            None,
            "the map is empty. Write one line for each row of cells.".to_owned(),
        ));
    };
    let width = width.unwrap_or_else(|| first.text.chars().count());
    let whole = |error: crate::GridError| MapError::new(None, format!("{error}."));
    let size = Grid::checked_size(width as i64, rows.len() as i64).map_err(whole)?;

    let mut palette = Vec::new();
    let mut meanings = BTreeMap::new();
    for (&character, (terrain, is_mark)) in &legend.0 {
        if !palette.contains(terrain) {
            palette.push(terrain.clone());
        }
        let id = palette.iter().position(|known| known == terrain).unwrap_or_default();
        meanings.insert(character, (id as u8, *is_mark));
    }
    let (mut cells, mut marks) = (Vec::new(), Vec::new());
    for (y, row) in rows.iter().enumerate() {
        let length = row.text.chars().count();
        if length != width {
            let problem = format!(
                "this row has {length} cells, but the map is {width} wide. Make all rows equally long."
            );
            return Err(row.error(length.min(width), problem));
        }
        for (x, character) in row.text.chars().enumerate() {
            let &(id, is_mark) = meanings.get(&character).ok_or_else(|| {
                let known: Vec<_> = legend.0.keys().map(|known| format!("{known:?}")).collect();
                row.error(
                    x,
                    format!("{character:?} stands for nothing. Use one of {}.", known.join(" ")),
                )
            })?;
            cells.push(id);
            marks.extend(is_mark.then_some((character, IVec2::new(x as i32, y as i32))));
        }
    }
    let grid = Grid::try_from(Unchecked { size, palette, cells }).map_err(whole)?;
    Ok(MapFile { grid, marks })
}

/// Why a map could not be read. It prints as `file:line:column: problem and cure`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapError {
    /// The file, if the map came from one.
    pub file: Option<PathBuf>,
    /// The line and column, counted from 1.
    pub place: Option<(usize, usize)>,
    /// What is wrong, and what to do.
    pub problem: String,
}

impl MapError {
    fn new(place: Option<(usize, usize)>, problem: String) -> Self {
        Self { file: None, place, problem }
    }
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.place) {
            (Some(file), Some((line, column))) => {
                write!(f, "{}:{line}:{column}: ", file.display())?
            }
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some((line, column))) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.problem)
    }
}

impl std::error::Error for MapError {}
