use bevy::prelude::*;
use troupe_screen::Icon;

/// One entry of the [`StatSheet`].
#[derive(Clone, Debug, PartialEq)]
pub enum Stat {
    /// Starts a group. The compact display leaves it out.
    Heading(String),
    /// An amount out of a whole.
    Bar {
        /// What it measures.
        label: String,
        /// How much there is.
        value: i64,
        /// How much there can be.
        max: i64,
        /// The bar's colour.
        color: Color,
    },
    /// A label with a number or a word.
    Value {
        /// What it is.
        label: String,
        /// Its value.
        text: String,
    },
    /// A word for a passing condition, such as `Wet`. Those that follow one another share a line.
    Status(String, Color),
    /// One that the player has to act on, such as `Starving`. It stands out in both displays.
    Warning(String),
    /// A line of small print. The compact display leaves it out.
    Note(String, Color),
    /// A picture with words in its colour, such as an item. The compact display leaves it out.
    Entry(Icon, String),
}

/// What the stats displays show in this frame, from top to bottom.
#[derive(Resource, Clone, Debug, Default, Deref)]
pub struct StatSheet(Vec<Stat>);

impl StatSheet {
    /// Adds a [`Stat::Heading`].
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Stat::Heading(text.into()))
    }

    /// Adds a [`Stat::Bar`].
    pub fn bar(
        &mut self,
        label: impl Into<String>,
        value: impl TryInto<i64>,
        max: impl TryInto<i64>,
        color: impl Into<Color>,
    ) -> &mut Self {
        self.add(Stat::Bar {
            label: label.into(),
            value: value.try_into().unwrap_or(i64::MAX),
            max: max.try_into().unwrap_or(i64::MAX),
            color: color.into(),
        })
    }

    /// Adds a [`Stat::Value`].
    pub fn value(&mut self, label: impl Into<String>, value: impl ToString) -> &mut Self {
        self.add(Stat::Value { label: label.into(), text: value.to_string() })
    }

    /// Adds a [`Stat::Status`].
    pub fn status(&mut self, color: impl Into<Color>, text: impl Into<String>) -> &mut Self {
        self.add(Stat::Status(text.into(), color.into()))
    }

    /// Adds a [`Stat::Warning`].
    pub fn warning(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Stat::Warning(text.into()))
    }

    /// Adds a [`Stat::Note`].
    pub fn note(&mut self, color: impl Into<Color>, text: impl Into<String>) -> &mut Self {
        self.add(Stat::Note(text.into(), color.into()))
    }

    /// Adds a [`Stat::Entry`].
    pub fn entry(&mut self, icon: impl Into<Icon>, text: impl Into<String>) -> &mut Self {
        self.add(Stat::Entry(icon.into(), text.into()))
    }

    fn add(&mut self, stat: Stat) -> &mut Self {
        self.0.push(stat);
        self
    }
}

pub(crate) fn clear_sheet(mut sheet: ResMut<StatSheet>) {
    sheet.0.clear();
}
