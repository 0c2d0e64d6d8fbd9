//! What the actors plugin and the autopilot do with this game's actions.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    cellars::Climb,
    creatures::Side,
    loot::Item,
    melee::Attack,
    terrain::{STAIRS_DOWN, STAIRS_UP},
    walking::Walk,
};

const LIVING: [&str; 1] = [Side::Living.name()];
const DEAD: [&str; 1] = [Side::Dead.name()];

pub fn plugin(app: &mut App) {
    let hunter =
        Behaviours::walking_with(Walk).then(Chase::new(LIVING, Attack)).then(Wander::default());
    let civilian = Behaviours::walking_with(Walk)
        .then(Flee::new(DEAD).within(6))
        .then(Chase::new(DEAD, Attack).within(1))
        .then(Wander { rest_percent: 40 });
    app.add_mind(Side::Dead.name(), hunter)
        .add_mind(Side::Living.name(), civilian)
        .add_bot(play_hero);
}

/// The bot fights what is next to it, and otherwise goes for what it has not seen or picked up.
fn play_hero(
    think: Think,
    mut senses: Senses,
    items: Query<(&Item, &Position)>,
) -> Option<AnyAction> {
    static FIGHT: LazyLock<Behaviours> =
        LazyLock::new(|| Behaviours::walking_with(Walk).then(Chase::new(DEAD, Attack).within(1)));
    let mut situation = Situation::new(&think, Memory::default(), &FIGHT, &mut senses)?;
    if let Some(blow) = FIGHT.consider(&mut situation) {
        return Some(blow);
    }

    let (explored, places) = (situation.explored?, situation.places);
    let has_supplies = |at| {
        let mut things = places.occupancy.at(at);
        things.any(|thing| items.get(thing.entity).is_ok_and(|(&item, _)| item == Item::Supplies))
    };
    let is_new = |at| explored.remembered(at).is_none() || has_supplies(at);
    let is_stairs = |at| places.levels.is(at, &STAIRS_UP) || places.levels.is(at, &STAIRS_DOWN);
    situation
        .step_to_nearest(60, is_new)
        .or_else(|| is_stairs(situation.position).then(|| situation.allowed(Climb))?)
        .or_else(|| situation.step_to_nearest(60, is_stairs))
        .or_else(|| Wander::default().consider(&mut situation))
}
