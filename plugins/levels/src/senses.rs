//! Hearing and smell.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_grid::{Scent, line_of_sight};
use troupe_referee::Progress;

use crate::{LevelId, Levels, Occupancy, Position};

/// What a sound loses where there is no line of sight to it.
const MUFFLING: u32 = 4;
/// For so many ticks, a sound drowns out those that are fainter.
const ECHO: u64 = 100;

/// A noise. Write it in a step, and those with [`Hearing`] who are near enough remember it.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sound {
    /// Where it is made.
    pub at: Position,
    /// How many cells far it carries in the open. Out of sight, that is 4 fewer.
    pub loudness: u32,
    /// Who makes it, and so takes no notice.
    pub by: Option<Entity>,
}

impl Sound {
    /// How loud it is at a position. At 0 it is not heard.
    pub fn loudness_at(&self, levels: &Levels, position: Position) -> u32 {
        let Some(level) = levels.get(self.at.level).filter(|_| position.level == self.at.level)
        else {
            return 0;
        };
        let distance =
            position.cell.as_i64vec2().distance_squared(self.at.cell.as_i64vec2()).isqrt();
        match self.loudness.saturating_sub(distance as u32) {
            left if left == 0 || line_of_sight(&level.grid, position.cell, self.at.cell) => left,
            left => left.saturating_sub(MUFFLING),
        }
    }
}

/// Lets an entity hear each [`Sound`] that reaches it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hearing {
    /// The last sound that it has noticed.
    pub last: Option<Heard>,
}

/// A sound as it was heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heard {
    /// Where it was made.
    pub at: Position,
    /// How loud it still was.
    pub loudness: u32,
    /// When.
    pub tick: u64,
}

pub(crate) fn hear(
    mut sounds: MessageReader<Sound>,
    (levels, occupancy, progress): (Res<Levels>, Res<Occupancy>, Res<Progress>),
    mut ears: Query<&mut Hearing>,
) {
    for sound in sounds.read() {
        occupancy
            .near(sound.at, sound.loudness)
            .filter(|who| Some(who.entity) != sound.by)
            .for_each(|who| {
                let Ok(mut hearing) = ears.get_mut(who.entity) else { return };
                let loudness = sound.loudness_at(&levels, sound.at.level.at(who.cell));
                let echo = hearing.last.filter(|last| last.tick + ECHO > progress.ticks);
                if loudness > echo.map_or(0, |last| last.loudness) {
                    hearing.last = Some(Heard { at: sound.at, loudness, tick: progress.ticks });
                }
            });
    }
}

/// Each level's trails of scent, whose time is [`Progress::ticks`]. A rule or a system of the step leaves them.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scents(BTreeMap<LevelId, Scent>);

impl Scents {
    /// Marks a position for so many ticks from now.
    pub fn leave(&mut self, at: Position, ticks: u32, progress: &Progress) {
        self.0.entry(at.level).or_default().leave(at.cell, ticks, progress.ticks);
    }

    /// The same for many positions. It is quicker, since their waits for memory overlap.
    pub fn leave_all(
        &mut self,
        positions: impl IntoIterator<Item = Position>,
        ticks: u32,
        progress: &Progress,
    ) {
        let positions: Vec<_> = positions.into_iter().collect();
        for batch in positions.chunks(64) {
            for at in batch {
                self.on(at.level).inspect(|scent| scent.prefetch(at.cell));
            }
            batch.iter().for_each(|&at| self.leave(at, ticks, progress));
        }
    }

    /// A level's trails, if any were ever left there.
    pub fn on(&self, level: LevelId) -> Option<&Scent> {
        self.0.get(&level)
    }
}
