//! Taking and dropping items.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    eyes::Squint,
    models::Models,
    news::{News, What},
    pack::{Item, Pack},
};

pub fn plugin(app: &mut App) {
    app.add_rule("take", can_take, take).add_rule("drop", can_discard, discard);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Take {
    pub item: Id,
    /// Leaves it if the pack has enough of its kind.
    pub only_if_wanted: bool,
}

/// Drops the item at that place in the pack.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Discard(pub usize);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LootRefusal {
    #[error("That is not here.")]
    NotHere,
    #[error("Your pack is too full for the {0}.")]
    Full(Symbol),
    #[error("You leave the {0}, since you have as many as you need. g takes it anyway.")]
    Enough(Symbol),
    #[error("{0}")]
    Pointless(&'static str),
}

pub fn held(pack: &Pack, place: usize) -> Result<Item, Refusal> {
    Ok(*pack.get(place).ok_or(LootRefusal::NotHere)?)
}

fn can_take(
    act: Act<Take>,
    (ids, models): (Res<Ids>, Res<Models>),
    items: Query<(&Item, &Position)>,
    takers: Query<(&Pack, &Position)>,
) -> Result<(), Refusal> {
    let (pack, here) = takers.get(act.actor()?)?;
    let found = ids.entity(act.item).and_then(|item| items.get(item).ok());
    match found.filter(|&(_, there)| there == here).ok_or(LootRefusal::NotHere)? {
        (&item, _) if !pack.has_room_for(item, &models) => Err(LootRefusal::Full(item.kind).into()),
        (&item, _) if act.only_if_wanted && !pack.wants(item, &models) => {
            Err(LootRefusal::Enough(item.kind).into())
        }
        _ => Ok(()),
    }
}

fn take(
    act: Act<Take>,
    (ids, models): (Res<Ids>, Res<Models>),
    items: Query<(&Item, &Position)>,
    mut takers: Query<(&mut Pack, &Kind)>,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let entity = ids.get(act.item)?;
    let ((&item, &at), (mut pack, &by)) = (items.get(entity)?, takers.get_mut(act.actor()?)?);
    pack.stow(item, &models);
    commands.entity(entity).despawn();
    news.write(News::at(at, What::Handled { by, verb: "take", item: item.kind }));
    act.then(Squint);
    Ok(())
}

fn can_discard(act: Act<Discard>, packs: Query<&Pack>) -> Result<(), Refusal> {
    held(packs.get(act.actor()?)?, act.0).map(drop)
}

fn discard(
    act: Act<Discard>,
    mut owners: Query<(&mut Pack, &Kind, &Position)>,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let (mut pack, &by, &at) = owners.get_mut(act.actor()?)?;
    let item = Item { is_in_use: false, ..pack.remove(act.0) };
    commands.spawn((item, at));
    news.write(News::at(at, What::Handled { by, verb: "drop", item: item.kind }));
    act.then(Squint);
    Ok(())
}
