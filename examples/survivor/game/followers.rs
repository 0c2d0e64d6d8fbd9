use bevy::prelude::*;
use bevy_troupe::{
    grid::{in_range, line_of_sight},
    levels::Occupant,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    models::Models,
    news::{News, What},
};

/// The mind that a follower has.
pub const FOLLOWER: &str = "follower";
/// How far a call carries. People walk as fast as the hero, who could never catch up with one.
const EARSHOT: u32 = 5;
const MOST: usize = 3;

pub fn plugin(app: &mut App) {
    app.add_rule("recruit", can_recruit, recruit);
}

/// Calls to whoever is in a cell: asks them along, or sends a follower away.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recruit(pub IVec2);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecruitRefusal {
    #[error("No civilian or guard is near enough to call to.")]
    Nobody,
    #[error("Three followers are all that you can lead.")]
    TooMany,
}

pub fn following(id: Id, leaders: &Query<&Leader>) -> usize {
    leaders.iter().filter(|leader| leader.0 == id).count()
}

/// Somebody whom a leader could call to.
pub struct Listener {
    pub cell: IVec2,
    pub kind: Kind,
    pub follows: bool,
}

/// Those of a leader's faction in its sight and earshot who follow nobody else, nearest first.
pub fn listeners(world: &World, leader: Entity) -> Option<Vec<Listener>> {
    let (&id, &here, ours, in_view) =
        world.entity(leader).get_components::<(&Id, &Position, &Faction, &InView)>().ok()?;
    let listener = |Occupant { entity, cell, .. }| {
        let (&kind, theirs, led) =
            world.entity(entity).get_components::<(&Kind, &Faction, Option<&Leader>)>().ok()?;
        let is_ours = entity != leader && theirs == ours && led.is_none_or(|led| led.0 == id);
        let is_seen = in_view.contains(here.level.at(cell));
        (is_ours && is_seen).then_some(Listener { cell, kind, follows: led.is_some() })
    };
    let near = world.resource::<Occupancy>().near(here, EARSHOT);
    let mut all: Vec<_> = near.filter_map(listener).collect();
    all.sort_by_key(|listener| listener.cell.distance_squared(here.cell));
    Some(all)
}

fn can_recruit(
    act: Act<Recruit>,
    places: Places,
    people: Query<(&Id, &Faction, Has<Mind>)>,
    leaders: Query<&Leader>,
) -> Result<(), Refusal> {
    let here = places.of(act.actor()?)?;
    let grid = &places.levels.get(here.level).ok_or(Blocked::Edge)?.grid;
    let hears = |other: &Occupant| {
        other.cell != here.cell
            && in_range(other.cell - here.cell, EARSHOT)
            && line_of_sight(grid, here.cell, other.cell)
    };
    let other = places.solid_at(here.level.at(act.0)).filter(hears);
    let other = other.ok_or(RecruitRefusal::Nobody)?.entity;
    let [(&id, ours, _), (_, theirs, has_mind)] = people.get_many([act.actor()?, other])?;
    match leaders.get(other) {
        Ok(&Leader(leader)) if leader == id => Ok(()),
        led if led.is_ok() || ours != theirs || !has_mind => Err(RecruitRefusal::Nobody.into()),
        _ if following(id, &leaders) >= MOST => Err(RecruitRefusal::TooMany.into()),
        _ => Ok(()),
    }
}

fn recruit(
    act: Act<Recruit>,
    (places, models): (Places, Res<Models>),
    people: Query<(&Id, &Kind, Has<Leader>)>,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let at = places.of(act.actor()?)?.level.at(act.0);
    let other = places.solid_at(at).ok_or(RecruitRefusal::Nobody)?.entity;
    let [(&id, &leader, _), (_, &who, follows)] = people.get_many([act.actor()?, other])?;
    match follows {
        true => commands.entity(other).remove::<Leader>().insert(Mind(who.of(&models).mind)),
        false => commands.entity(other).insert((Leader(id), Mind::new(FOLLOWER))),
    };
    news.write(News::at(at, What::Asked { who, leader, joins: !follows }));
    Ok(())
}
