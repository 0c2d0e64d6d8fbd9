//! The kinds of creature, which are data, and the state that each one has.

use std::{collections::BTreeMap, sync::LazyLock};

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{HERO, loot::Gear};

pub const SURVIVOR: &str = "survivor";

const CREATURES: &str = include_str!("../../../assets/survivor/creatures.ron");

pub static BESTIARY: LazyLock<BTreeMap<String, Creature>> = LazyLock::new(|| {
    ron::from_str(CREATURES).expect("assets/survivor/creatures.ron should be valid")
});

pub fn plugin(app: &mut App) {
    app.add_content("creatures", CREATURES.as_bytes());
    app.register_state::<Kind>("kind").register_state::<Health>("health");
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Creature {
    pub side: Side,
    pub glyph: char,
    pub color: [u8; 3],
    pub mark: char,
    pub health: u32,
    pub damage: (u32, u32),
    pub speed: u32,
    pub sight: u32,
    pub share: u32,
    pub bounty: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Side {
    Living,
    Dead,
}

impl Side {
    /// Names both the side's faction and its mind.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Living => "living",
            Self::Dead => "dead",
        }
    }
}

/// A creature's name in the [`BESTIARY`].
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind(pub String);

impl Kind {
    pub fn creature(&self) -> &'static Creature {
        &BESTIARY[&self.0]
    }

    pub fn is_hero(&self) -> bool {
        self.0 == SURVIVOR
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health(pub u32);

pub fn spawn_creature(commands: &mut Commands, kind: Kind, position: Position) {
    let creature = kind.creature();
    let (side, turn) = (creature.side.name(), Turn::new(creature.speed));
    let is_hero = kind.is_hero();
    let body =
        (kind, position, Solid, Health(creature.health), Sight(creature.sight), Faction::new(side));
    if is_hero {
        commands.spawn((body, turn, HERO, Explored::default(), Gear::default()));
    } else {
        // A tick behind the hero, so that they decide after seeing the hero's move.
        commands.spawn((body, turn.after(1), Mind::new(side)));
    }
}

/// Picks a kind by its share, out of those on the given sides.
pub fn random_kind(dice: &mut Stream, sides: &[Side]) -> Option<Kind> {
    let kinds: Vec<_> =
        BESTIARY.iter().filter(|(_, creature)| sides.contains(&creature.side)).collect();
    let (name, _) = kinds.choose_weighted(dice, |(_, creature)| creature.share).ok()?;
    Some(Kind((*name).clone()))
}
