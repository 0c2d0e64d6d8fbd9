//! Day and night, and what happens on the hour.

use std::fmt;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    events::{DropSupplies, Invade},
    infection::Fester,
    models::{Does, Models},
    needs::Upkeep,
    news::{News, What},
    pack::Pack,
    sewers::is_underground,
};

pub const TURN: u64 = 100;
pub const HOUR: u64 = 30 * TURN;
pub const DAY: u64 = 24 * HOUR;
const FIRST_HOUR: u64 = 7;

pub fn plugin(app: &mut App) {
    app.add_rule("chime", allow, chime).add_rule("squint", allow, squint).add_systems(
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

/// The dark halves the sight of the living, and a light gives some of it back.
pub fn sight_of(models: &Models, kind: Kind, pack: Option<&Pack>, at: Position, now: u64) -> Sight {
    let (creature, darkness) =
        (kind.of(models), if is_underground(at) { 2 } else { Daytime(now).darkness() });
    let shine = |does| if let Does::Shine(reach) = does { Some(u32::from(reach)) } else { None };
    let (full, light) =
        (u32::from(creature.sight), pack.and_then(|pack| pack.in_use(models, shine)));
    let dim = full * (4 - darkness) / 4 + light.map_or(0, |(_, reach)| reach);
    Sight(if creature.alive { dim.min(full) } else { full })
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chime;

/// Fits the actor's sight to the light. With no actor, it does so for everybody.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Squint;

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

fn squint(
    act: Act<Squint>,
    models: Res<Models>,
    progress: Res<Progress>,
    mut eyes: Query<(&Kind, &Pack, &Position, &mut Sight)>,
) {
    let fit = |(&kind, pack, &at, mut sight): (&Kind, &Pack, &Position, Mut<Sight>)| {
        *sight = sight_of(&models, kind, Some(pack), at, progress.ticks);
    };
    match act.actor() {
        Ok(actor) => eyes.get_mut(actor).into_iter().for_each(fit),
        Err(_) => eyes.iter_mut().for_each(fit),
    }
}
