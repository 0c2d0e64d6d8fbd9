use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::GridError;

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
    pub(super) fn new(place: Option<(usize, usize)>, problem: String) -> Self {
        Self { file: None, place, problem }
    }

    pub(super) fn of(problem: impl Into<String>) -> Self {
        Self::new(None, problem.into())
    }

    /// Names the file, unless one is named already.
    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { file: self.file.or_else(|| Some(path.to_owned())), ..self }
    }
}

impl From<GridError> for MapError {
    fn from(error: GridError) -> Self {
        Self::of(format!("{error}."))
    }
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match (&self.file, self.place) {
            (Some(file), Some((line, column))) => format!("{}:{line}:{column}: ", file.display()),
            (Some(file), None) => format!("{}: ", file.display()),
            (None, Some((line, column))) => format!("line {line}, column {column}: "),
            (None, None) => String::new(),
        };
        // It may quote the file, which must not be able to send a terminal commands.
        (place + &self.problem).chars().try_for_each(|c| {
            if c.is_control() { write!(f, "{}", c.escape_default()) } else { write!(f, "{c}") }
        })
    }
}

impl std::error::Error for MapError {}
