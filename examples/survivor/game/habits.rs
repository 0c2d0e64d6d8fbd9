//! This game's own behaviours, as plain functions. They choose among the hero's own actions.

mod fighting;
mod gathering;
mod living;

use bevy_troupe::prelude::*;

use super::models::{Ground, Models};
pub use fighting::{flee, hide, recruit, shoot, smash, sprint, throw};
pub use gathering::{delve, loot, search, tidy};
pub use living::{fortify, needs, rest, shelter};

fn models<'w>(situation: &Situation<'_, 'w, '_>) -> &'w Models {
    situation.world.resource()
}

fn model_of<'w>(situation: &Situation<'_, 'w, '_>, terrain: &Terrain) -> Option<&'w Ground> {
    models(situation).ground(terrain)
}

fn ground<'w>(situation: &Situation<'_, 'w, '_>, at: Position) -> Option<&'w Ground> {
    model_of(situation, situation.grid.get(at.cell)?)
}
