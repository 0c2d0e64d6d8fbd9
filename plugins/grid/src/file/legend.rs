use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::Terrain;

/// What the characters of a text or REXPaint map stand for, and the names in a Tiled map.
#[derive(Clone, Debug)]
pub struct Legend {
    /// Each with whether it is a mark.
    pub(super) characters: BTreeMap<char, (Terrain, bool)>,
    names: BTreeMap<String, char>,
}

impl Legend {
    /// A legend that knows no character.
    pub fn empty() -> Self {
        Self { characters: BTreeMap::new(), names: BTreeMap::new() }
    }

    /// Adds a character that stands for a terrain.
    pub fn with(mut self, character: char, terrain: Terrain) -> Self {
        self.characters.insert(character, (terrain, false));
        self
    }

    /// Adds a character that stands for something placed on a terrain, such as the hero. Where
    /// it occurs is listed in [`MapFile::marks`](crate::MapFile::marks).
    pub fn with_mark(mut self, character: char, beneath: Terrain) -> Self {
        self.characters.insert(character, (beneath, true));
        self
    }

    /// Lets a Tiled object with this name or class, in any letter case, stand for a mark.
    pub fn with_name(mut self, name: &str, mark: char) -> Self {
        self.names.insert(folded(name), mark);
        self
    }

    /// The mark that a name stands for, or is, with the terrain beneath it.
    pub(super) fn mark(&self, name: &str) -> Option<(char, &Terrain)> {
        let itself = || name.trim().nfc().collect::<String>().parse().ok();
        let mark = self.names.get(&folded(name)).copied().or_else(itself)?;
        self.characters
            .get(&mark)
            .filter(|(_, is_mark)| *is_mark)
            .map(|(beneath, _)| (mark, beneath))
    }

    pub(super) fn terrain(&self, name: &str) -> Option<&Terrain> {
        let name = folded(name);
        let mut terrains = self.characters.values().map(|(terrain, _)| terrain);
        terrains.find(|terrain| folded(&terrain.name) == name)
    }

    /// Its "floor" or its "wall".
    pub(super) fn plain(&self, is_walkable: bool) -> Terrain {
        let usual = if is_walkable { Terrain::floor("floor") } else { Terrain::wall("wall") };
        self.terrain(&usual.name).cloned().unwrap_or(usual)
    }
}

/// Systems differ in whether an accent is part of its letter or follows it.
fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

impl Default for Legend {
    /// `.` is the terrain "floor", and `#` is "wall".
    fn default() -> Self {
        Self::empty().with('.', Terrain::floor("floor")).with('#', Terrain::wall("wall"))
    }
}
