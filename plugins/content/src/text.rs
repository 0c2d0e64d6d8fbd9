//! RON files as people save them.

use std::{fs::File, io::Read, path::Path};

use serde::de::DeserializeOwned;
use troupe_modules::ron_text;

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
    ron_text::decode(&bytes).map(str::to_owned).map_err(|problem| fail(&problem))
}

/// Parses RON with any line ends, in which `Some` can be left out. `path` is for the error.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, ContentError> {
    ron_text::parse(text).map_err(|slip| ContentError(format!("{}:{slip}", path.display())))
}
