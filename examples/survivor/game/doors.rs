//! Doors and windows. Each verb turns a terrain into another, as its model says.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    models::{Does, Models},
    news::What,
    pack::Pack,
    scenery::{Scenery, Works},
    shock::Shock,
};

/// Hands can pry where the dead only pound.
const LEVERAGE: u32 = 4;

pub fn plugin(app: &mut App) {
    app.add_rule("open", can_open, open)
        .add_rule("close", can_close, close)
        .add_rule("bash", can_bash, bash)
        .add_rule("barricade", can_barricade, barricade);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Open(pub Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Close(pub Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bash(pub Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Barricade(pub Direction);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("You have no planks. Cupboards and tool shelves may hold some.")]
pub struct NoPlanks;

pub fn planks(pack: &Pack, models: &Models) -> Result<usize, NoPlanks> {
    pack.find(models, |does| (does == Does::Barricade).then_some(()))
        .map(|(place, ())| place)
        .ok_or(NoPlanks)
}

fn can_open(act: Act<Open>, scenery: Scenery) -> Result<(), Refusal> {
    scenery.has_hands(act.actor()?)?;
    scenery.allows(act.actor()?, act.0, "open", |ground| ground.opens.is_some())
}

fn open(act: Act<Open>, mut works: Works) -> Result {
    let site = works.site(act.actor()?, act.0)?;
    works.tell(&site, What::Swung { by: site.by, verb: "open" });
    if site.ground.shock > 0 {
        act.then(Shock(site.ground.shock.into()));
    }
    works.change(site.at, site.ground.opens)
}

fn can_close(act: Act<Close>, scenery: Scenery) -> Result<(), Refusal> {
    scenery.has_hands(act.actor()?)?;
    scenery.allows(act.actor()?, act.0, "close", |ground| ground.closes.is_some())
}

fn close(act: Act<Close>, mut works: Works) -> Result {
    let site = works.site(act.actor()?, act.0)?;
    works.tell(&site, What::Swung { by: site.by, verb: "shut" });
    works.change(site.at, site.ground.closes)
}

fn can_bash(act: Act<Bash>, scenery: Scenery) -> Result<(), Refusal> {
    scenery.allows(act.actor()?, act.0, "smash", |ground| ground.breaks.is_some())
}

/// It gives way with a chance of the basher's hardest blow over its strength.
fn bash(act: Act<Bash>, mut works: Works) -> Result {
    let site = works.site(act.actor()?, act.0)?;
    let creature = site.by.of(&works.models);
    let force = u32::from(creature.damage.1) * if creature.alive { LEVERAGE } else { 1 };
    let left = site
        .ground
        .breaks
        .filter(|&(strength, _)| act.dice("bash").random_range(0..=u32::from(strength)) < force);
    works.tell(&site, What::Bashed { by: site.by, what: site.name, gives_way: left.is_some() });
    if site.ground.shock > 0 {
        act.then(Shock(site.ground.shock.into()));
    }
    works.change(site.at, left.map(|(_, left)| left))
}

fn can_barricade(
    act: Act<Barricade>,
    scenery: Scenery,
    packs: Query<&Pack>,
) -> Result<(), Refusal> {
    planks(packs.get(act.actor()?)?, &scenery.models)?;
    scenery
        .allows(act.actor()?, act.0, "barricade or reinforce", |ground| ground.barricades.is_some())
}

fn barricade(act: Act<Barricade>, mut works: Works, mut packs: Query<&mut Pack>) -> Result {
    let (site, mut pack) = (works.site(act.actor()?, act.0)?, packs.get_mut(act.actor()?)?);
    let place = planks(&pack, &works.models)?;
    match pack[place].charges {
        ..=1 => _ = pack.remove(place),
        _ => pack[place].charges -= 1,
    }
    works.tell(&site, What::Barricaded { by: site.by, what: site.name });
    works.change(site.at, site.ground.barricades)
}
