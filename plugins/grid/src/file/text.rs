//! Maps with one character for each cell.

use std::collections::BTreeMap;

use bevy_math::IVec2;

use super::{Legend, MapError, MapFile, moving_ai};
use crate::{Grid, grid::Unchecked};

pub(super) fn parse(text: &str, legend: &Legend) -> Result<MapFile, MapError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let keeps_spaces = legend.characters.contains_key(&' ');
    let mut lines: Vec<Line> = (1..)
        .zip(text.split(['\n', '\r']))
        .map(|(number, text)| Line::new(number, text, keeps_spaces))
        .skip_while(|line| line.text.is_empty())
        .collect();
    while lines.pop_if(|line| line.text.is_empty()).is_some() {}
    if text.trim_start().starts_with("<?xml") {
        Err(MapError::of("this is XML. If it is a Tiled map, make its name end in `.tmx`."))
    } else if moving_ai::is_header(&lines) {
        moving_ai::parse(&lines)
    } else {
        parse_rows(&lines, legend, None)
    }
}

pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) indent: usize,
    pub(super) text: &'a str,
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

    pub(super) fn error(&self, column: usize, problem: String) -> MapError {
        MapError::new(Some((self.number, self.indent + column + 1)), problem)
    }
}

pub(super) fn parse_rows(
    rows: &[Line],
    legend: &Legend,
    width: Option<usize>,
) -> Result<MapFile, MapError> {
    let Some(last) = rows.last() else {
        return Err(MapError::of("the map is empty. Write one line for each row of cells."));
    };
    // Editors drop the spaces at the end of a line.
    let is_padded = width.is_none() && legend.characters.contains_key(&' ');
    let measured = if is_padded { rows } else { &rows[..1] };
    let width = width.or(measured.iter().map(|row| row.text.chars().count()).max()).unwrap_or(0);
    let size = Grid::checked_size(width as i64, rows.len() as i64)?;

    let mut palette = Vec::new();
    let mut meanings = BTreeMap::new();
    for (&character, (terrain, is_mark)) in &legend.characters {
        let id = palette.iter().position(|known| known == terrain).unwrap_or(palette.len());
        if id == palette.len() {
            palette.push(terrain.clone());
        }
        meanings.insert(character, (id as u8, *is_mark));
    }
    let (mut cells, mut marks) = (Vec::new(), Vec::new());
    for (y, row) in rows.iter().enumerate() {
        let length = row.text.chars().count();
        if length == 0 && !is_padded {
            return Err(row.error(0, "this line is blank. Remove it.".to_owned()));
        } else if length != width && !is_padded {
            let problem = format!(
                "this row has {length} cells, but the map is {width} wide. Make all rows equally long."
            );
            return Err(row.error(length.min(width), problem));
        } else if row.indent != last.indent && (y, row.indent) != (0, 0) {
            // In a string literal, the first row has no indent.
            let problem = "this row is indented differently from the last. Line the rows up.";
            return Err(row.error(0, problem.to_owned()));
        }
        for (x, character) in row.text.chars().chain(std::iter::repeat(' ')).take(width).enumerate()
        {
            let &(id, is_mark) = meanings.get(&character).ok_or_else(|| {
                let known: Vec<_> =
                    legend.characters.keys().map(|known| format!("{known:?}")).collect();
                row.error(
                    x,
                    format!("{character:?} stands for nothing. Use one of {}.", known.join(" ")),
                )
            })?;
            cells.push(id);
            marks.extend(is_mark.then_some((character, IVec2::new(x as i32, y as i32))));
        }
    }
    let grid = Grid::try_from(Unchecked { size, palette, cells })?;
    Ok(MapFile { marks, ..grid.into() })
}
