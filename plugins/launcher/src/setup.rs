//! The text files that flags name.

use std::{fs::File, io::Read, path::Path};

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use crate::LaunchError;

const LARGEST_FILE: u64 = 1 << 20;

pub(crate) fn read_text(path: &Path, what: &str) -> Result<String, LaunchError> {
    let fail = |problem: String| {
        LaunchError::failure(format!("{}: cannot read the {what}: {problem}", path.display()))
    };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| fail(format!("{error}. Check the path.")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(fail("the file is over 1 MiB. Check that it is the right one.".to_owned()));
    }
    String::from_utf8(bytes).map_err(|_| fail("it is not UTF-8. Save it as UTF-8 text.".to_owned()))
}

pub(crate) fn read<S: DeserializeOwned>(path: &Path, what: &str) -> Result<S, LaunchError> {
    parse(path, &read_text(path, what)?)
}

pub(crate) fn parse<S: DeserializeOwned>(path: &Path, text: &str) -> Result<S, LaunchError> {
    // A comment ends only at a line feed.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    ron.from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let (file, start, problem) = (path.display(), error.span.start, error.code);
        let cure = match problem {
            ron::Error::Message(_) | ron::Error::InvalidValueForType { .. } => "Change that value.",
            ron::Error::IntegerOutOfBounds => "Use a smaller number that is not negative.",
            _ => "The file is written as `(name: value, name: value)`.",
        };
        LaunchError::failure(format!("{file}:{}:{}: {problem}. {cure}", start.line, start.col))
    })
}
