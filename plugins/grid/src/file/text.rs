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
    if moving_ai::is_header(&lines) {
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
    let Some(first) = rows.first() else {
        return Err(MapError::new(
            None,
            "the map is empty. Write one line for each row of cells.".to_owned(),
        ));
    };
    let width = width.unwrap_or_else(|| first.text.chars().count());
    let size = Grid::checked_size(width as i64, rows.len() as i64)?;

    let mut palette = Vec::new();
    let mut meanings = BTreeMap::new();
    for (&character, (terrain, is_mark)) in &legend.characters {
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
