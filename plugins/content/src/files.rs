use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::de::DeserializeOwned;

use crate::{Catalog, ContentError, text};

/// A game's files. Each is built in, and one at the same path in a folder takes its place.
#[derive(Clone, Debug)]
pub struct Files {
    built_in: &'static [(&'static str, &'static str)],
    folder: Option<PathBuf>,
}

/// A file's path, an entry's name in it, and a field of that entry, which may be empty.
pub type Place<'a> = [&'a str; 3];

impl Files {
    /// Takes each path with its text, which is mostly an `include_str!`.
    pub fn new(built_in: &'static [(&'static str, &'static str)], folder: Option<&Path>) -> Self {
        Self { built_in, folder: folder.map(Path::to_owned) }
    }

    /// The folder's files that take the place of built-in ones. A folder with none is a mistake,
    /// and so is a file whose name is nearly that of one.
    pub fn overrides(&self) -> Result<Vec<PathBuf>, ContentError> {
        let (found, missing): (Vec<_>, Vec<_>) = self.candidates().partition(|file| file.exists());
        if let Some((stray, file)) = missing.iter().find_map(|file| Some((misnamed(file)?, file))) {
            let (stray, name) = (stray.display(), file.file_name().unwrap_or_default());
            return Err(ContentError(format!(
                "{stray}: the game would not read this. Name it {name:?}, or move it away."
            )));
        }
        match self.candidates().next().filter(|_| found.is_empty()) {
            Some(file) => Err(ContentError(format!(
                "{}: there is no such file, nor any other of the game's. Check the folder.",
                file.display()
            ))),
            None => Ok(found),
        }
    }

    fn candidates(&self) -> impl Iterator<Item = PathBuf> {
        self.folder
            .iter()
            .flat_map(|folder| self.built_in.iter().map(|(path, _)| folder.join(path)))
    }

    /// Parses one file.
    pub fn parse<T: DeserializeOwned>(&self, path: &str) -> Result<T, ContentError> {
        let (file, text) = self.read(path)?;
        text::parse(&file, &text)
    }

    /// Unless `is_right`, gives an error that says `problem` of a field, with its line.
    pub fn check(&self, place: Place, is_right: bool, problem: &str) -> Result<(), ContentError> {
        if is_right { Ok(()) } else { Err(self.blame(place, "", problem)) }
    }

    /// Checks that a field names something in a catalog. `what` is what that holds, as in `item`.
    pub fn check_name<T>(
        &self,
        place: Place,
        name: &str,
        catalog: &Catalog<T>,
        what: &str,
    ) -> Result<(), ContentError> {
        if catalog.get(name).is_some() {
            return Ok(());
        }
        let distance = |other: &&str| strsim::levenshtein(&name.to_lowercase(), other);
        let names = catalog.iter().map(|(name, _)| name.as_str());
        let nearest =
            names.filter(|other| other.len().abs_diff(name.len()) < 4).min_by_key(distance);
        let cure = match nearest.filter(|other| distance(other) <= (name.len() / 2).min(3)) {
            Some(other) => format!("Use {other:?}, or add it."),
            None => "Use another, or add it.".to_owned(),
        };
        Err(self.blame(
            place,
            &format!("\"{name}\""),
            &format!("there is no {what} {name:?}. {cure}"),
        ))
    }

    /// Checks that a file's catalog has the names which the game's code uses.
    pub fn require<'a, T>(
        &self,
        path: &str,
        catalog: &Catalog<T>,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), ContentError> {
        let missing = names.into_iter().find(|name| catalog.get(name).is_none());
        missing.map_or(Ok(()), |name| {
            Err(self.blame([path, "", ""], "", &format!("the game needs {name:?}. Add it.")))
        })
    }

    fn blame(&self, [path, entry, field]: Place, value: &str, problem: &str) -> ContentError {
        let (file, text) = self.read(path).unwrap_or((path.into(), "".into()));
        // Parsed values keep no place, so it is searched for, each part after the one before.
        let code: String = troupe_modules::ron_text::tidy(&text)
            .lines()
            .flat_map(|line| [line.split("//").next().unwrap_or(line), "\n"])
            .collect();
        let is_key = |end: usize| code[end..].trim_start().starts_with(':');
        let mut at = 0;
        for (part, must_be_key) in [(&*format!("\"{entry}\""), true), (field, true), (value, false)]
        {
            let mut found = code[at..].match_indices(part).map(|(offset, _)| at + offset);
            at = found
                .find(|start| !part.is_empty() && (!must_be_key || is_key(start + part.len())))
                .unwrap_or(at);
        }
        let line = code[..at].matches('\n').count() + 1;
        let within = match (entry, field) {
            ("", _) => String::new(),
            (_, "") => format!("in {entry:?}: "),
            _ => format!("in `{field}` of {entry:?}: "),
        };
        ContentError(format!("{}:{line}: {within}{problem}", file.display()))
    }

    fn read(&self, path: &str) -> Result<(PathBuf, Cow<'static, str>), ContentError> {
        match self.folder.as_ref().map(|folder| folder.join(path)).filter(|file| file.exists()) {
            Some(file) => text::read(&file, "asset").map(|text| (file, text.into())),
            None => {
                let found = self.built_in.iter().find(|&&(known, _)| known == path);
                let missing = || {
                    ContentError(format!("{path}: there is no such file. Give it to `Files::new`."))
                };
                found.map(|&(_, text)| (path.into(), text.into())).ok_or_else(missing)
            }
        }
    }

    /// It changes whenever one of the folder's files does. With no folder it is empty.
    pub(crate) fn stamps(&self) -> Vec<Option<(SystemTime, u64)>> {
        let stamp = |file: PathBuf| {
            let about = file.metadata().ok()?;
            Some((about.modified().ok()?, about.len()))
        };
        self.candidates().map(stamp).collect()
    }
}

/// A file beside a missing one, whose name differs only in letter case or by the `.txt` that Notepad adds.
fn misnamed(missing: &Path) -> Option<PathBuf> {
    let plain =
        |path: &Path| path.to_string_lossy().to_lowercase().trim_end_matches(".txt").to_owned();
    let mut neighbours = missing.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
    neighbours.find(|other| plain(other) == plain(missing))
}
