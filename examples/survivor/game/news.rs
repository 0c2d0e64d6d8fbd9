use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{creatures::Kind, loot::Item};

/// Something has happened. The rules write this, and the score and the log read it.
///
/// It names kinds, not entities: by the time that it is shown, those may be gone.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct News {
    pub at: Position,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    Missed { attacker: Kind, target: Kind },
    Hit { attacker: Kind, target: Kind, damage: u32 },
    Killed { attacker: Kind, target: Kind },
    DoorBashed(Kind),
    DoorBroken(Kind),
    Found(Item),
    WentDown,
    WentUp,
}
