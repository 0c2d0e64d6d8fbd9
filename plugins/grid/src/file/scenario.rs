//! The `.scen` files of the Moving AI benchmarks.

use std::path::Path;

use bevy_math::IVec2;

use super::{MapError, as_text, read_file, within_limit};
use crate::Grid;

/// A pathfinding problem with its published answer, for [`Movement::DiagonalAroundCorners`](crate::Movement).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    /// The start.
    pub from: IVec2,
    /// The goal.
    pub to: IVec2,
    /// The length of a shortest path.
    pub length: f64,
}

impl Problem {
    /// Reads a Moving AI `.scen` file, which has to be for a map of this grid's size.
    pub fn read_all(path: impl AsRef<Path>, grid: &Grid) -> Result<Vec<Self>, MapError> {
        let read = || {
            let text = as_text(&within_limit(read_file(path.as_ref()))?)?
                .replace("\r\n", "\n")
                .to_lowercase();
            let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
            let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("version"));
            let problem = |(number, line)| {
                Self::parse(line, grid).map_err(|problem| MapError::new(Some((number, 1)), problem))
            };
            let problems: Vec<_> = lines.map(problem).collect::<Result<_, _>>()?;
            if problems.is_empty() {
                Err(MapError::of("it has no problems. Check that it is a `.scen` file."))
            } else {
                Ok(problems)
            }
        };
        read().map_err(|error| error.in_file(path.as_ref()))
    }

    fn parse(line: &str, grid: &Grid) -> Result<Self, String> {
        // From the end, since the map's name may hold spaces.
        let mut fields = line.split_whitespace().rev();
        let length = fields.next().and_then(|length| length.parse().ok());
        let [to, from, size] = [(); 3].map(|()| {
            let [y, x] = [(); 2].map(|()| fields.next()?.parse().ok());
            x.zip(y).map(IVec2::from)
        });
        let (Some(length), Some(to), Some(from), Some(size), 2..) =
            (length, to, from, size, fields.count())
        else {
            return Err("cannot read this line. Write bucket, map, width, height, start x and y, goal x and y, and length, with a decimal point.".to_owned());
        };
        if size != grid.size() {
            Err(format!(
                "this problem is for a map of {} by {}. Pass the map that belongs to it.",
                size.x, size.y
            ))
        } else if let Some(cell) = [from, to].into_iter().find(|&cell| grid.index(cell).is_none()) {
            Err(format!("the cell {cell} is outside the map. Correct it."))
        } else {
            Ok(Self { from, to, length })
        }
    }
}
