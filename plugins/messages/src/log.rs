use std::{
    collections::{BTreeSet, VecDeque},
    fmt,
};

use bevy::prelude::*;

/// One line of the log. It prints with its count, as in `You wait. ×3`.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The words.
    pub text: String,
    /// Their colour.
    pub color: Color,
    /// What it is about, for filtering. It may be empty.
    pub topic: &'static str,
    /// How many times in a row they were logged.
    pub count: u32,
    /// The [time](MessageLog::set_time) at which they were first logged.
    pub time: u64,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            ..=1 => f.write_str(&self.text),
            count => write!(f, "{} ×{count}", self.text),
        }
    }
}

/// The latest lines. It keeps 1,000, unless you insert one made [`with_capacity`](Self::with_capacity).
#[derive(Resource, Clone, Debug)]
pub struct MessageLog {
    lines: VecDeque<Line>,
    capacity: usize,
    /// The topics that the player does not want to see. Their lines are kept all the same.
    pub hidden: BTreeSet<&'static str>,
    time: u64,
}

impl Default for MessageLog {
    fn default() -> Self {
        Self::with_capacity(1000)
    }
}

impl MessageLog {
    /// An empty log that keeps this many lines.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { lines: VecDeque::new(), capacity, hidden: default(), time: 0 }
    }

    /// Adds a line, or counts it if it is the same as the last.
    pub fn add(&mut self, color: impl Into<Color>, text: impl Into<String>) {
        self.add_about("", color, text);
    }

    /// The same for a line on a topic, such as `combat`, that the player can hide.
    pub fn add_about(
        &mut self,
        topic: &'static str,
        color: impl Into<Color>,
        text: impl Into<String>,
    ) {
        let (color, text) = (color.into(), text.into());
        match self.lines.back_mut() {
            Some(last) if last.text == text && last.color == color && last.topic == topic => {
                last.count = last.count.saturating_add(1)
            }
            _ => self.lines.push_back(Line { text, color, topic, count: 1, time: self.time }),
        }
        if self.lines.len() > self.capacity {
            self.lines.pop_front();
        }
    }

    /// Removes the last line if this holds for it, so that a newer one can take its place.
    pub fn take_back_if(&mut self, is_outdated: impl FnOnce(&Line) -> bool) {
        self.lines.pop_back_if(|last| is_outdated(last));
    }

    /// Sets the game's time for the lines that follow, in any unit. If it has gone back, as after an
    /// undo, the later lines are forgotten.
    pub fn set_time(&mut self, time: u64) {
        while self.lines.pop_back_if(|last| last.time > time).is_some() {}
        self.time = time;
    }

    /// The lines, oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> + ExactSizeIterator {
        self.lines.iter()
    }

    /// Those that are on no hidden topic, and have these letters in any case.
    pub fn filtered(&self, letters: &str) -> impl DoubleEndedIterator<Item = &Line> {
        let letters = letters.to_lowercase();
        let is_found =
            move |line: &Line| letters.is_empty() || line.text.to_lowercase().contains(&letters);
        self.lines.iter().filter(move |line| !self.hidden.contains(line.topic) && is_found(line))
    }

    /// Forgets all lines.
    pub fn clear(&mut self) {
        self.lines.clear();
    }
}
