//! The electrified door, as a chain: opening shocks, the shocked resist, and what is left wounds.
//! Each link is an action, so any module can guard or modify it.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    melee::{Cause, Wound},
    news::{News, What},
};

pub fn plugin(app: &mut App) {
    app.add_rule("shock", allow, shock).add_rule("resist", allow, resist);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shock(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resist(pub u32);

fn shock(
    act: Act<Shock>,
    actors: Query<(&Kind, &Position)>,
    mut news: MessageWriter<News>,
) -> Result {
    let (&who, &at) = actors.get(act.actor()?)?;
    news.write(News::at(at, What::Shocked(who)));
    act.then(Resist(act.0));
    Ok(())
}

fn resist(
    act: Act<Resist>,
    actors: Query<(&Id, &Kind, &Position)>,
    mut news: MessageWriter<News>,
) -> Result {
    let (&target, &who, &at) = actors.get(act.actor()?)?;
    match act.dice("resist").random_range(act.0.div_ceil(2)..=act.0) {
        0 => _ = news.write(News::at(at, What::Insulated(who))),
        damage => act.then_by(None, Wound { target, damage, cause: Cause::Shock }),
    }
    Ok(())
}
