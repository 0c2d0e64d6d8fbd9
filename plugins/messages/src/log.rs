use std::{collections::VecDeque, fmt};

use bevy::prelude::*;

/// One line of the log. It prints with its count, as in `You wait. ×3`.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The words.
    pub text: String,
    /// Their colour.
    pub color: Color,
    /// How many times in a row they were logged.
    pub count: u32,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            ..=1 => f.write_str(&self.text),
            count => write!(f, "{} ×{count}", self.text),
        }
    }
}

/// The latest lines. It keeps 200, unless you insert one made [`with_capacity`](Self::with_capacity).
#[derive(Resource, Clone, Debug)]
pub struct MessageLog {
    lines: VecDeque<Line>,
    capacity: usize,
}

impl Default for MessageLog {
    fn default() -> Self {
        Self::with_capacity(200)
    }
}

impl MessageLog {
    /// An empty log that keeps this many lines.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { lines: VecDeque::new(), capacity }
    }

    /// Adds a line, or counts it if it is the same as the last.
    pub fn add(&mut self, color: impl Into<Color>, text: impl Into<String>) {
        let (color, text) = (color.into(), text.into());
        match self.lines.back_mut() {
            Some(last) if last.text == text && last.color == color => {
                last.count = last.count.saturating_add(1)
            }
            _ => self.lines.push_back(Line { text, color, count: 1 }),
        }
        if self.lines.len() > self.capacity {
            self.lines.pop_front();
        }
    }

    /// The lines, oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> + ExactSizeIterator {
        self.lines.iter()
    }

    /// Forgets all lines.
    pub fn clear(&mut self) {
        self.lines.clear();
    }
}
