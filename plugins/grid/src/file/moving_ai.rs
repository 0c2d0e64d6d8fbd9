//! The `.map` format of the Moving AI pathfinding benchmarks.

use super::{
    Legend, MapError, MapFile,
    text::{Line, parse_rows},
};
use crate::{Grid, Terrain};

fn legend() -> Legend {
    let (floor, wall) = (Terrain::floor("floor"), Terrain::wall("wall"));
    Legend::empty()
        .with('.', floor.clone())
        .with('G', floor)
        .with('@', wall.clone())
        .with('O', wall)
        .with('T', Terrain::wall("tree"))
        .with('S', Terrain::floor("swamp"))
        .with('W', Terrain::wall("water").transparent(true))
}

fn field<'a>(line: &Line<'a>) -> (String, &'a str) {
    let (key, value) =
        line.text.trim().split_once(char::is_whitespace).unwrap_or((line.text.trim(), ""));
    (key.to_lowercase(), value.trim())
}

pub(super) fn is_header(lines: &[Line]) -> bool {
    lines.first().is_some_and(|line| field(line).0 == "type")
}

pub(super) fn parse(lines: &[Line]) -> Result<MapFile, MapError> {
    // The header gives the size, so a blank line cannot be a row.
    let lines = lines.iter().filter(|line| !line.text.trim().is_empty());
    let lines: Vec<_> = lines.map(|line| Line { text: line.text.trim_end(), ..*line }).collect();
    let (mut width, mut height) = (None, None);
    for (index, line) in lines.iter().enumerate() {
        let (key, value) = field(line);
        let side = || {
            let side =
                value.parse().ok().filter(|side| (1..=Grid::LARGEST as usize).contains(side));
            side.ok_or_else(|| {
                line.error(0, format!("the {key} must be a number from 1 to {}.", Grid::LARGEST))
            })
        };
        match (key.as_str(), width.zip(height)) {
            ("type", _) if value.eq_ignore_ascii_case("octile") => {}
            ("type", _) => {
                return Err(line.error(0, "only maps of `type octile` can be read.".to_owned()));
            }
            ("width", _) => width = Some(side()?),
            ("height", _) => height = Some(side()?),
            ("map", Some((width, height))) => {
                let rows = &lines[index + 1..];
                if rows.len() != height {
                    let problem = format!(
                        "the header says height {height}, but {} rows follow. Make the two agree.",
                        rows.len()
                    );
                    return Err(rows.get(height).or(rows.last()).unwrap_or(line).error(0, problem));
                }
                return parse_rows(rows, &legend(), Some(width));
            }
            _ => return Err(line.error(0, HEADER.to_owned())),
        }
    }
    Err(MapError::of(HEADER))
}

const HEADER: &str =
    "a Moving AI map begins with the four lines `type octile`, `height N`, `width N` and `map`.";
