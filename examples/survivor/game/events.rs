//! What comes from outside the town: supplies at noon, and more of the dead each night.

use std::{collections::BTreeSet, ops::RangeInclusive};

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::Daytime,
    creatures::Spawner,
    models::{Models, is_open, pick},
    news::{News, What},
    town::cell_in,
};

const CELLS_PER_INVADER: i32 = 900;
const CELLS_PER_DROP: i32 = 20_000;
const ITEMS_PER_DROP: usize = 5;
/// Out of the hero's sight, and within a short walk.
const NEARBY: RangeInclusive<u32> = 13..=20;
const TRIES: usize = 40;

pub fn plugin(app: &mut App) {
    app.add_rule("invade", allow, invade).add_rule("drop_supplies", allow, drop_supplies);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invade;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DropSupplies;

/// So many different free places under the sky: `near` of them near to the hero, and then one for
/// each `cells_each` of the town. One that is not found soon is left out.
fn choose_places(
    places: &Places,
    models: &Models,
    hero: IVec2,
    [near, cells_each]: [i32; 2],
    dice: &mut Stream,
) -> Vec<Position> {
    let Some(town) = places.levels.get(default()) else { return Vec::new() };
    let (whole, mut taken) =
        (IRect::from_corners(IVec2::ZERO, town.grid.size() - 1), BTreeSet::new());
    let around = IRect::from_center_half_size(hero, IVec2::splat(*NEARBY.end() as i32));
    let is_outdoors = |terrain: &Terrain| {
        is_open(terrain) && models.ground(terrain).is_none_or(|ground| !ground.indoors)
    };
    let choose = |index| {
        let area = if index < near { around } else { whole };
        let cells = (0..TRIES).map(|_| cell_in(area, dice));
        cells.map(|cell| LevelId::default().at(cell)).find(|&at| {
            at.cell.chebyshev_distance(hero) >= *NEARBY.start()
                && places.terrain(at).is_some_and(is_outdoors)
                && places.solid_at(at).is_none()
                && taken.insert(at.cell.to_array())
        })
    };
    (0..near + town.grid.size().element_product() / cells_each).filter_map(choose).collect()
}

fn invade(
    act: Act<Invade>,
    places: Places,
    hero: Single<&Position, With<Seat>>,
    mut spawner: Spawner,
    mut news: MessageWriter<News>,
) {
    let (mut dice, day) =
        (act.dice("invasion"), Daytime(spawner.progress.ticks).day().min(20) as i32);
    for at in choose_places(
        &places,
        &spawner.models,
        hero.cell,
        [10 + 4 * day, CELLS_PER_INVADER],
        &mut dice,
    ) {
        let Some(kind) = pick(&spawner.models.crowds["invasion"], &mut dice) else { return };
        // Those who arrive nearby know where the hero is.
        let goal =
            NEARBY.contains(&at.cell.chebyshev_distance(hero.cell)).then(|| at.level.at(hero.cell));
        spawner.creature(kind, at, &mut dice).insert(Memory { goal, ..default() });
    }
    news.write(News::everywhere(What::Invasion));
}

fn drop_supplies(
    act: Act<DropSupplies>,
    places: Places,
    hero: Single<&Position, With<Seat>>,
    mut spawner: Spawner,
    mut news: MessageWriter<News>,
) {
    let mut dice = act.dice("drop");
    for at in choose_places(&places, &spawner.models, hero.cell, [1, CELLS_PER_DROP], &mut dice) {
        let around = Direction::ALL
            .into_iter()
            .map(|way| at.step(way))
            .filter(|&at| places.terrain(at).is_some_and(is_open));
        for at in [at].into_iter().chain(around).take(ITEMS_PER_DROP) {
            pick(&spawner.models.loot["drop"], &mut dice)
                .into_iter()
                .for_each(|kind| spawner.lay_down(kind, at));
        }
        news.write(News::at(at, What::SupplyDrop));
    }
}
