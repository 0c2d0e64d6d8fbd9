//! A bite infects, the fever kills within a day, and the corpse gets up again.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::{Health, Kind, Spawner},
    melee::{Bodies, Cause, Remains, Wound},
    needs::Needs,
    news::{News, What},
    scenery::check_open,
};

/// The hours from a bite to death.
pub const COURSE: u32 = 24;

pub fn plugin(app: &mut App) {
    app.register_state::<Infection>("infection")
        .add_rule("infect", can_infect, infect)
        .add_rule("fester", allow, fester)
        .add_rule("rise", can_rise, rise);
}

/// For how many hours it has lasted.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Infection(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Infect(pub Id);

/// An hour has passed for the infected and for the fallen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fester;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rise(pub Id);

fn can_infect(
    act: Act<Infect>,
    ids: Res<Ids>,
    healthy: Query<(), (With<Needs>, Without<Infection>)>,
) -> Result<(), Refusal> {
    healthy.get(ids.get(act.0)?).map_err(|_| Refusal::new("They are past that."))
}

fn infect(
    act: Act<Infect>,
    bodies: Bodies,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let (victim, who, at) = bodies.get(act.0)?;
    commands.entity(victim).insert(Infection(0));
    news.write(News::at(at, What::Infected(who)));
    Ok(())
}

fn fester(
    act: Act<Fester>,
    mut sick: Query<(&Id, &Health, &mut Infection)>,
    fallen: Query<(Entity, &Id, &Remains)>,
    mut commands: Commands,
) {
    for (&target, health, mut infection) in sick.iter_mut().sort::<&Id>() {
        infection.0 += 1;
        if infection.0 >= COURSE {
            act.then(Wound { target, damage: health.0, cause: Cause::Fever });
        }
    }
    let mut dice = act.dice("corpses");
    for (entity, &id, remains) in fallen.iter().sort::<&Id>() {
        match (dice.random_ratio(1, 3), remains.will_rise) {
            (true, true) => act.then(Rise(id)),
            (true, false) => commands.entity(entity).despawn(),
            (false, _) => {}
        }
    }
}

fn can_rise(
    act: Act<Rise>,
    ids: Res<Ids>,
    fallen: Query<&Position, With<Remains>>,
    places: Places,
) -> Result<(), Refusal> {
    Ok(check_open(&places, *fallen.get(ids.get(act.0)?)?)?)
}

fn rise(
    act: Act<Rise>,
    fallen: Query<(&Remains, &Position)>,
    mut spawner: Spawner,
    mut news: MessageWriter<News>,
) -> Result {
    let corpse = spawner.ids.get(act.0)?;
    let (remains, &at) = fallen.get(corpse)?;
    spawner.commands.entity(corpse).despawn();
    if let Some(kind) = Kind(remains.of).of(&spawner.models).rises_as {
        spawner.creature(kind, at, &mut act.dice("rise"));
        news.write(News::at(at, What::Rose(remains.of)));
    }
    Ok(())
}
