use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    models::Models,
    news::{News, What},
};

/// The mind that a follower has.
pub const FOLLOWER: &str = "follower";
const MOST: usize = 3;

pub fn plugin(app: &mut App) {
    app.add_rule("recruit", can_recruit, recruit);
}

/// Asks a neighbour along, or sends a follower away.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recruit(pub Direction);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecruitRefusal {
    #[error("Step up to a civilian or a guard first.")]
    Nobody,
    #[error("Three followers are all that you can lead.")]
    TooMany,
}

pub fn following(id: Id, leaders: &Query<&Leader>) -> usize {
    leaders.iter().filter(|leader| leader.0 == id).count()
}

fn can_recruit(
    act: Act<Recruit>,
    places: Places,
    people: Query<(&Id, &Faction, Has<Mind>)>,
    leaders: Query<&Leader>,
) -> Result<(), Refusal> {
    let other =
        places.solid_at(places.of(act.actor()?)?.step(act.0)).ok_or(RecruitRefusal::Nobody)?.entity;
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
    let at = places.of(act.actor()?)?.step(act.0);
    let other = places.solid_at(at).ok_or(RecruitRefusal::Nobody)?.entity;
    let [(&id, &leader, _), (_, &who, follows)] = people.get_many([act.actor()?, other])?;
    match follows {
        true => commands.entity(other).remove::<Leader>().insert(Mind(who.of(&models).mind)),
        false => commands.entity(other).insert((Leader(id), Mind::new(FOLLOWER))),
    };
    news.write(News::at(at, What::Asked { who, leader, joins: !follows }));
    Ok(())
}
