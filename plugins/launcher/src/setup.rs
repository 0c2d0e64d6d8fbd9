use std::{fs::File, io::Read, path::Path};

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use crate::LaunchError;

const LARGEST_FILE: u64 = 1 << 20;

pub(crate) fn read<S: DeserializeOwned>(path: &Path) -> Result<S, LaunchError> {
    let fail = |problem: String| LaunchError::failure(format!("{}{problem}", path.display()));
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| fail(format!(": cannot read the setup: {error}. Check the path.")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(fail(
            ": a setup can be 1 MiB at most. Check that this is the right file.".to_owned(),
        ));
    }
    let text = String::from_utf8(bytes)
        .map_err(|_| fail(": cannot read the setup. Save it as UTF-8 text.".to_owned()))?;
    let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    ron.from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let (start, problem) = (error.span.start, error.code);
        fail(format!(
            ":{}:{}: {problem}. A setup is written as `(name: value, name: value)`.",
            start.line, start.col
        ))
    })
}
