use bevy::prelude::*;
use bevy_troupe::{prelude::*, referee::rand::SeedableRng};
use serde::{Deserialize, Serialize};

use super::{
    creatures::Spawner,
    loot::Take,
    models::{Models, pick},
    news::What,
    scenery::{Scenery, Works},
};

pub fn plugin(app: &mut App) {
    app.add_rule("search", can_search, search).add_rule("push", can_push, push);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search(pub Direction);

/// Moves furniture one cell on, over bare floor. Pushed up to a door or into a window, it barricades that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Push(pub Direction);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("There is no room behind it.")]
pub struct Stuck;

fn can_search(act: Act<Search>, scenery: Scenery) -> Result<(), Refusal> {
    scenery.has_hands(act.actor()?)?;
    scenery.allows(act.actor()?, act.0, "search", |ground| ground.searched.is_some())
}

/// The find falls at the searcher's feet, and taking it is a consequence that may be refused.
fn search(act: Act<Search>, dice: Res<Dice>, mut works: Works, mut spawner: Spawner) -> Result {
    let site = works.site(act.actor()?, act.0)?;
    let (table, left) = site.ground.searched.ok_or("there is nothing to search")?;
    let found = pick(&works.models.loot[&table], &mut dice_at(site.at, &dice));
    works.tell(&site, What::Searched { by: site.by, what: site.name, found });
    if let Some(kind) = found {
        let item = spawner.item(kind);
        spawner.commands.spawn((item.serial, item, site.at.step(act.0.turned(4))));
        act.then(Take { item: item.serial, only_if_wanted: true });
    }
    works.change(site.at, left)
}

/// The same in every step, so that an undo cannot change what a cupboard holds.
fn dice_at(at: Position, dice: &Dice) -> Stream {
    let place = (at.cell.y as u64) << 32 | at.cell.x as u64;
    Stream::seed_from_u64(Stream::seed_from_u64(dice.seed()).random::<u64>() ^ place)
}

fn can_push(act: Act<Push>, scenery: Scenery) -> Result<(), Refusal> {
    let (actor, places) = (act.actor()?, &scenery.places);
    scenery.has_hands(actor)?;
    scenery.allows(actor, act.0, "push", |ground| ground.movable)?;
    let behind = places.of(actor)?.step(act.0).step(act.0);
    let is_bare = places.levels.is(behind, &scenery.models.lay("floor"))
        && places.occupancy.at(behind).next().is_none();
    let wedges = barricade_at(behind, &places.levels, &places.occupancy, &scenery.models).is_some();
    Ok((is_bare || wedges).then_some(()).ok_or(Stuck)?)
}

/// The name of an opening with nobody in it, and of what a barricade makes of it.
fn barricade_at(
    at: Position,
    levels: &Levels,
    occupancy: &Occupancy,
    models: &Models,
) -> Option<(Symbol, Symbol)> {
    let terrain = levels.terrain(at).filter(|_| occupancy.solid_at(at).is_none())?;
    Some((Symbol::from(&*terrain.name), models.ground(terrain)?.barricades?))
}

/// Furniture that only stood behind a door could be passed on the diagonal, so it goes into the doorway.
fn push(act: Act<Push>, mut works: Works, occupancy: Res<Occupancy>) -> Result {
    let site = works.site(act.actor()?, act.0)?;
    let (behind, levels) = (site.at.step(act.0), &works.levels);
    let doorways = Movement::Straight.directions().iter().map(|&way| behind.step(way));
    let doorways =
        doorways.filter(|&at| levels.terrain(at).is_some_and(|terrain| terrain.walkable));
    let opening = std::iter::once(behind)
        .chain(doorways)
        .find_map(|at| Some((at, barricade_at(at, levels, &occupancy, &works.models)?)));
    let (by, what) = (site.by, site.name);
    let (deed, at, into) = match opening {
        Some((at, (against, barricade))) => (What::Wedged { by, what, against }, at, barricade),
        None => (What::Pushed { by, what }, behind, what),
    };
    works.tell(&site, deed);
    works.change(at, into)?;
    works.change(site.at, Symbol::from("floor"))
}
