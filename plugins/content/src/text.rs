//! RON files as people save them.

use std::{fs::File, io::Read, path::Path};

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

const LARGEST_FILE: u64 = 1 << 20;

/// What is wrong with a file, where, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ContentError(pub String);

/// Reads up to 1 MiB of UTF-8. `what` names the file's purpose in an error.
pub fn read(path: &Path, what: &str) -> Result<String, ContentError> {
    let fail = |problem: &str| {
        ContentError(format!("{}: cannot read the {what}: {problem}", path.display()))
    };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| fail(&format!("{error}. Check the path.")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(fail("the file is over 1 MiB. Check that it is the right one."));
    }
    String::from_utf8(bytes).map_err(|_| fail("it is not UTF-8. Save it as UTF-8 text."))
}

/// A comment ends only at a line feed.
pub(crate) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Parses RON with any line ends, in which `Some` can be left out. `path` is for the error.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, ContentError> {
    let text = tidy(text);
    let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    ron.from_str(&text).map_err(|error| {
        use ron::Error::*;
        let (file, start, end, problem) =
            (path.display(), error.span.start, error.span.end, error.code);
        let cure = match problem {
            Message(_) | InvalidValueForType { .. } | NoSuchEnumVariant { .. } => "Change that.",
            IntegerOutOfBounds => "Use a smaller number that is not negative.",
            NoSuchStructField { .. } | DuplicateStructField { .. } => {
                "Rename or remove that field."
            }
            MissingStructField { .. } => "Add it.",
            _ => {
                "Check the brackets, commas and quotes there. A field is written as `name: value`."
            }
        };
        let is_named = matches!(
            problem,
            NoSuchStructField { .. } | DuplicateStructField { .. } | MissingStructField { .. }
        );
        let field = field_before(&text, end.line, end.col).filter(|_| !is_named);
        let field = field.map(|field| format!("in `{field}`: ")).unwrap_or_default();
        ContentError(format!("{file}:{}:{}: {field}{problem}. {cure}", start.line, start.col))
    })
}

/// The last name with a colon that stands before a place in its line.
fn field_before(text: &str, line: usize, column: usize) -> Option<String> {
    let before: String =
        text.lines().nth(line.checked_sub(1)?)?.chars().take(column.saturating_sub(1)).collect();
    let name =
        before.rsplit_once(':')?.0.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    (!name.is_empty()).then(|| name.to_owned())
}
