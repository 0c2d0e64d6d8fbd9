//! RON as people save and type it. Every such file of Troupe's is read here.

use ron::{Error, extensions::Extensions};
use serde::de::DeserializeOwned;

/// A mistake in a text. It prints as `line:column: problem. cure`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {problem}. {cure}", place.0, place.1)]
pub struct Slip {
    /// Its line and column, from 1.
    pub place: (usize, usize),
    /// What is wrong.
    pub problem: String,
    /// What to do about it.
    pub cure: &'static str,
}

/// The text, or else the line in which it is not UTF-8.
pub fn decode(bytes: &[u8]) -> Result<&str, String> {
    str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        format!("it is not UTF-8, from line {line} on. Save it as UTF-8 text.")
    })
}

/// Drops a byte order mark, and makes each line end a line feed, which alone ends a comment.
pub fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether it has only white space and line comments.
pub fn is_blank(text: &str) -> bool {
    tidy(text).lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//"))
}

/// Parses RON with any line ends, in which `Some` can be left out.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Slip> {
    let text = tidy(text);
    let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    ron.from_str(&text).map_err(|error| {
        let (start, end) = (error.span.start, error.span.end);
        let line = text.lines().nth(end.line.saturating_sub(1)).unwrap_or_default();
        let split = line.char_indices().nth(end.col.saturating_sub(1));
        let (before, after) = line.split_at(split.map_or(line.len(), |(offset, _)| offset));
        let (problem, cure) = match is_blank(&text) {
            true => ("the file is empty".to_owned(), "Fill it in, or leave it out."),
            false => explain(&error.code, before, after),
        };
        Slip { place: (start.line, start.col), problem, cure }
    })
}

/// `before` and `after` are the line's parts on each side of where the parser has stopped.
fn explain(error: &Error, before: &str, after: &str) -> (String, &'static str) {
    use Error::*;
    let field = field_before(before).map(|field| format!("in `{field}`: ")).unwrap_or_default();
    let cure = match (error, after.chars().next()) {
        (NoSuchStructField { .. } | DuplicateStructField { .. }, _) => {
            return (error.to_string(), "Rename or remove that field.");
        }
        (MissingStructField { .. }, _) => return (error.to_string(), "Add it."),
        (SuggestRawIdentifier(word), _)
            if word.starts_with(|first: char| first.is_ascii_digit()) =>
        {
            return (
                format!("{field}a number has a comma in it"),
                "Write it like `0.4` or `1000`.",
            );
        }
        (Message(_) | InvalidValueForType { .. } | NoSuchEnumVariant { .. }, _) => "Change that.",
        (IntegerOutOfBounds, _) => "Use a smaller number that is not negative.",
        (ExpectedChar, _) => "Use one character, in single quotes.",
        (ExpectedComma, Some('.')) => "Use a whole number.",
        (ExpectedAttribute, _) | (_, Some('#')) => {
            "A comment begins with `//`, and a hexadecimal number with `0x`."
        }
        (_, Some(odd)) if !odd.is_ascii() && !odd.is_alphanumeric() => {
            let problem =
                format!("{field}the character {odd} (U+{:04X}) is out of place", u32::from(odd));
            return (problem, "Type plain spaces and quotes.");
        }
        _ => "Check the brackets, commas and quotes there. A field is written as `name: value`.",
    };
    (format!("{field}{error}"), cure)
}

/// The last name that has a colon after it.
fn field_before(text: &str) -> Option<&str> {
    let name = text.rsplit_once(':')?.0.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
    name.filter(|name| !name.is_empty())
}
