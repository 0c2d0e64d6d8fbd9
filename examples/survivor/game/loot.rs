use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::{Health, Kind},
    melee::Wound,
    news::{News, What},
};

pub const FIRST_AID: u32 = 12;
const CROWBAR_DAMAGE: u32 = 3;
const JACKET_ARMOUR: u32 = 1;

pub fn plugin(app: &mut App) {
    app.register_state::<Item>("item")
        .register_state::<Gear>("gear")
        .add_rule("take", can_take, take)
        .add_modifier(apply_gear);
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    Supplies,
    FirstAid,
    Crowbar,
    Jacket,
}

impl Item {
    /// Each item with its character, on screen and on a text map, and how common it is.
    pub const ALL: [(Self, char, u32); 4] = [
        (Self::Supplies, '$', 12),
        (Self::FirstAid, '!', 6),
        (Self::Crowbar, '/', 1),
        (Self::Jacket, '[', 1),
    ];

    pub fn random(dice: &mut Stream) -> Self {
        Self::ALL
            .choose_weighted(dice, |&(.., share)| share)
            .map_or(Self::Supplies, |&(item, ..)| item)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Supplies => "supplies",
            Self::FirstAid => "first aid",
            Self::Crowbar => "crowbar",
            Self::Jacket => "leather jacket",
        }
    }
}

/// What somebody who picks things up is carrying.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Gear {
    pub crowbar: bool,
    pub jacket: bool,
}

impl Gear {
    /// Whether picking the item up would do any good.
    pub fn wants(self, item: Item, is_hurt: bool) -> Result<(), LootRefusal> {
        match item {
            Item::FirstAid if !is_hurt => Err(LootRefusal::Unhurt),
            Item::Crowbar if self.crowbar => Err(LootRefusal::HasOne(item)),
            Item::Jacket if self.jacket => Err(LootRefusal::HasOne(item)),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Take(pub Id);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LootRefusal {
    #[error("That is not here.")]
    NotHere,
    #[error("You leave the first aid for when you need it.")]
    Unhurt,
    #[error("You have a {} already.", .0.name())]
    HasOne(Item),
}

fn can_take(
    act: Act<Take>,
    ids: Res<Ids>,
    items: Query<(&Item, &Position)>,
    takers: Query<(&Gear, &Health, &Kind, &Position)>,
) -> Result<(), Refusal> {
    let (gear, health, kind, here) = takers.get(act.actor()?)?;
    let found = ids.entity(act.0).and_then(|item| items.get(item).ok());
    let (&item, _) = found.filter(|&(_, there)| there == here).ok_or(LootRefusal::NotHere)?;
    Ok(gear.wants(item, health.0 < kind.creature().health)?)
}

fn take(
    act: Act<Take>,
    ids: Res<Ids>,
    items: Query<(&Item, &Position)>,
    mut takers: Query<(&mut Gear, &mut Health, &Kind)>,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let entity = ids.get(act.0)?;
    let (&item, &at) = items.get(entity)?;
    let (mut gear, mut health, kind) = takers.get_mut(act.actor()?)?;
    match item {
        Item::Supplies => {}
        Item::FirstAid => health.0 = kind.creature().health.min(health.0 + FIRST_AID),
        Item::Crowbar => gear.crowbar = true,
        Item::Jacket => gear.jacket = true,
    }
    commands.entity(entity).despawn();
    news.write(News { at, what: What::Found(item) });
    Ok(())
}

/// Changes the melee module's wounds, and that module knows nothing of it.
fn apply_gear(mut wound: ActMut<Wound>, ids: Res<Ids>, gear: Query<&Gear>) {
    let gear_of = |entity: Option<Entity>| {
        entity.and_then(|entity| gear.get(entity).ok().copied()).unwrap_or_default()
    };
    if gear_of(wound.actor()).crowbar {
        wound.damage += CROWBAR_DAMAGE;
    }
    if gear_of(ids.entity(wound.target)).jacket {
        wound.damage = wound.damage.saturating_sub(JACKET_ARMOUR).max(1);
    }
}
