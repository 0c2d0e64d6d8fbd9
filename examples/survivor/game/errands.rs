//! What draws or deters an exploring hero, and what wakes a sleeping one.

use bevy::prelude::*;
use bevy_troupe::{player::Underway, prelude::*};

use super::{
    clock::HOUR,
    melee::Cause,
    models::Models,
    needs::Sleep,
    news::{Noticed, What},
    pack::{Item, Pack},
};

pub fn plugin(app: &mut App) {
    app.insert_resource(Wariness(7))
        .insert_resource(Curiosity(is_worth_a_visit))
        .insert_resource(Caution(is_better_left_shut))
        .add_systems(Update, is_asleep.pipe(stop_when_alarmed));
}

/// To the rules, sleep is a deed of one turn. The hero is asleep while an errand repeats it.
pub fn is_asleep(underway: Option<Res<Underway>>) -> bool {
    underway.is_some_and(|underway| {
        matches!(underway.errand(), Errand::Repeat { action, .. } if action.get::<Sleep>().is_some())
    })
}

fn is_worth_a_visit(world: &World, hero: Entity, at: Position) -> bool {
    let (Some(pack), models) = (world.get::<Pack>(hero), world.resource::<Models>()) else {
        return false;
    };
    let is_on = |module| world.resource::<Modules>().state(module) == Some(ModuleState::On);
    match world.resource::<Levels>().terrain(at) {
        Some(terrain) if !terrain.walkable => {
            let is_stocked = models.ground(terrain).is_some_and(|ground| ground.searched.is_some());
            is_stocked && !pack.is_full(models) && is_on("furniture")
        }
        _ => {
            let things = world.resource::<Occupancy>().at(at);
            let mut items = things.filter_map(|thing| world.get::<Item>(thing.entity));
            items.any(|&item| pack.wants(item, models)) && is_on("loot")
        }
    }
}

/// A door that shocks, or one that would have to be broken down.
fn is_better_left_shut(world: &World, terrain: &Terrain) -> bool {
    world.resource::<Models>().ground(terrain).is_some_and(|ground| {
        terrain.walkable
            && (ground.shock > 0 || (ground.breaks.is_some() && ground.opens.is_none()))
    })
}

fn stop_when_alarmed(
    In(is_asleep): In<bool>,
    mut noticed: MessageReader<Noticed>,
    mut errands: MessageWriter<Errand>,
    (models, progress): (Res<Models>, Res<Progress>),
    mut last_pounding: Local<Option<u64>>,
) {
    let is_near =
        |noticed: &Noticed| noticed.heard_from.is_none_or(|way| way.abs().max_element() <= 6);
    let is_alarming = |noticed: &&Noticed| match noticed.news.what {
        What::Hurt { by, target, .. } => target.is_hero() && (is_asleep || by != Cause::Hunger),
        // Only the first blow of a siege wakes the hero, and the one that gets through.
        What::Bashed { gives_way, .. } if is_near(noticed) => {
            let last = last_pounding.replace(progress.ticks);
            gives_way || last.is_none_or(|last| progress.ticks.abs_diff(last) > HOUR)
        }
        // These give an explorer something to decide.
        What::Handled { by, item, .. } if by.is_hero() => {
            models.items.get(&item).is_some_and(|thing| thing.does.is_equipment())
        }
        What::SupplyDrop => !is_asleep,
        What::Dusk | What::Dawn => true,
        _ => false,
    };
    errands.write_batch(noticed.read().filter(is_alarming).map(|_| Errand::Stop));
}
