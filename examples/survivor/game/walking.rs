//! Walking, and everything that a step into something turns into.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::{Kind, Side},
    doors::{Bash, Open},
    loot::{Gear, Item, Take},
    melee::Attack,
    terrain::CLOSED_DOOR,
};

pub fn plugin(app: &mut App) {
    app.add_rule("walk", can_walk, walk).add_rule("swap", can_swap, swap).add_rule(
        "wait",
        allow,
        |_: Act<Wait>| {},
    );
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walk(pub Direction);

/// Changes places with a neighbour, so that a civilian cannot block a doorway for good.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swap(pub Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wait;

fn can_walk(act: Act<Walk>, places: Places, kinds: Query<&Kind>) -> Result<(), Refusal> {
    let (actor, Walk(direction)) = (act.actor()?, &*act);
    let target = places.of(actor)?.step(*direction);
    match places.check_free(target) {
        Ok(()) if places.levels.is(target, &CLOSED_DOOR) => match kinds.get(actor)?.creature().side
        {
            Side::Living => act.instead(Open(*direction)),
            Side::Dead => act.instead(Bash(*direction)),
        },
        Err(Blocked::Occupied(other)) => {
            let [ours, theirs] = kinds.get_many([actor, other.entity])?;
            if ours.creature().side == theirs.creature().side {
                act.instead(Swap(*direction))
            } else {
                act.instead(Attack(other.id))
            }
        }
        verdict => Ok(verdict?),
    }
}

fn walk(act: Act<Walk>, places: Places, finds: Finds, mut commands: Commands) -> Result {
    let actor = act.actor()?;
    let target = places.of(actor)?.step(act.0);
    commands.entity(actor).insert(target);
    finds.at(actor, target).for_each(|item| act.then(Take(item)));
    Ok(())
}

fn can_swap(act: Act<Swap>, places: Places, seats: Query<(), With<Seat>>) -> Result<(), Refusal> {
    let actor = act.actor()?;
    let other = places.solid_at(places.of(actor)?.step(act.0)).ok_or(NobodyThere)?;
    if seats.contains(actor) { Ok(()) } else { Err(Blocked::Occupied(other).into()) }
}

fn swap(act: Act<Swap>, places: Places, finds: Finds, mut commands: Commands) -> Result {
    let actor = act.actor()?;
    let here = places.of(actor)?;
    let there = here.step(act.0);
    commands.entity(places.solid_at(there).ok_or(NobodyThere)?.entity).insert(here);
    commands.entity(actor).insert(there);
    finds.at(actor, there).for_each(|item| act.then(Take(item)));
    Ok(())
}

#[derive(Debug, thiserror::Error)]
#[error("Nobody is there.")]
struct NobodyThere;

/// The items that an actor picks up by stepping on them.
#[derive(bevy::ecs::system::SystemParam)]
struct Finds<'w, 's> {
    occupancy: Res<'w, Occupancy>,
    collectors: Query<'w, 's, (), With<Gear>>,
    items: Query<'w, 's, (), With<Item>>,
}

impl Finds<'_, '_> {
    fn at(&self, actor: Entity, position: Position) -> impl Iterator<Item = Id> {
        let here = self.collectors.contains(actor).then(|| self.occupancy.at(position));
        here.into_iter()
            .flatten()
            .filter(|thing| self.items.contains(thing.entity))
            .map(|thing| thing.id)
    }
}
