//! Day and night, and what happens on the hour.

use std::fmt;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    events::{DropSupplies, Invade},
    eyes::Squint,
    infection::Fester,
    needs::Upkeep,
    news::{News, What},
};

pub const TURN: u64 = 100;
pub const HOUR: u64 = 30 * TURN;
pub const DAY: u64 = 24 * HOUR;
const FIRST_HOUR: u64 = 7;

pub fn plugin(app: &mut App) {
    app.add_rule("chime", allow, chime).add_systems(
        Start,
        (|mut later: Later| _ = later.act_after(HOUR, None, Chime)).in_set(StepSystems::React),
    );
}

/// The time of day at a tick.
#[derive(Clone, Copy)]
pub struct Daytime(pub u64);

impl Daytime {
    pub fn day(self) -> u64 {
        (self.0 + FIRST_HOUR * HOUR) / DAY + 1
    }

    pub fn hour(self) -> u64 {
        (self.0 / HOUR + FIRST_HOUR) % 24
    }

    pub fn is_night(self) -> bool {
        !(6..18).contains(&self.hour())
    }

    /// From 0 by day, over 1 in the twilight, to 2.
    pub fn darkness(self) -> u32 {
        match self.hour() {
            6..18 => 0,
            5 | 18 | 19 => 1,
            _ => 2,
        }
    }
}

impl fmt::Display for Daytime {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "day {}, {:02}:{:02}", self.day(), self.hour(), self.0 % HOUR * 60 / HOUR)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chime;

/// Whatever of this belongs to a module that is off is refused, and the clock goes on.
fn chime(
    act: Act<Chime>,
    progress: Res<Progress>,
    mut later: Later,
    mut news: MessageWriter<News>,
) {
    let (now, before) = (Daytime(progress.ticks), Daytime(progress.ticks.saturating_sub(HOUR)));
    later.act_after(HOUR - progress.ticks % HOUR, None, Chime);
    if now.darkness() != before.darkness() {
        act.then_by(None, Squint);
    }
    act.then_by(None, Upkeep);
    act.then_by(None, Fester);
    match now.hour() {
        6 => _ = news.write(News::everywhere(What::Dawn)),
        12 => act.then_by(None, DropSupplies),
        18 => _ = news.write(News::everywhere(What::Dusk)),
        22 => act.then_by(None, Invade),
        _ => {}
    }
}
