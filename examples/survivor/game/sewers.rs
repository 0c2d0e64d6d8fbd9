//! The sewers, which lie cell for cell under the town and live on while the hero is away.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_troupe::{
    grid::{GridError, cells_in},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    eyes::Squint,
    models::Models,
    news::{News, What},
    scenery::Scenery,
    scenery::check_open,
};

pub const TERRAIN: [&str; 5] = ["sewer wall", "walkway", "sewage", "ladder", "crate"];
/// Followers come along from this near.
const EARSHOT: u32 = 4;

pub fn plugin(app: &mut App) {
    app.add_rule("climb", can_climb, climb);
}

/// Takes the ladder that the actor stands at, up or down.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Climb;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClimbRefusal {
    #[error("There is no manhole or ladder here.")]
    NoLadder,
    #[error("The other end is blocked.")]
    Blocked,
}

/// The town is the first level.
pub fn is_underground(at: Position) -> bool {
    at.level != LevelId::default()
}

/// The free positions at the ladder's other end, nearest first.
fn landings(places: &Places, here: Position) -> Vec<Position> {
    let other = places.levels.iter().map(|(id, _)| id).find(|&id| id != here.level);
    let around = other.into_iter().flat_map(|level| {
        cells_in(IRect::from_center_half_size(here.cell, IVec2::ONE))
            .map(move |cell| level.at(cell))
    });
    let mut free: Vec<_> = around.filter(|&at| check_open(places, at).is_ok()).collect();
    free.sort_by_key(|at| at.cell.distance_squared(here.cell));
    free
}

fn can_climb(act: Act<Climb>, scenery: Scenery) -> Result<(), Refusal> {
    let here = scenery.places.of(act.actor()?)?;
    scenery.at(here).filter(|ground| ground.ladder).ok_or(ClimbRefusal::NoLadder)?;
    Ok(landings(&scenery.places, here).first().map(drop).ok_or(ClimbRefusal::Blocked)?)
}

fn climb(
    act: Act<Climb>,
    places: Places,
    (actors, leaders): (Query<(&Id, &Kind)>, Query<&Leader>),
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let (actor, here) = (act.actor()?, places.of(act.actor()?)?);
    let (&id, &who) = actors.get(actor)?;
    let followers = places
        .occupancy
        .near(here, EARSHOT)
        .map(|other| other.entity)
        .filter(|&other| leaders.get(other) == Ok(&Leader(id)));
    for (climber, at) in [actor].into_iter().chain(followers).zip(landings(&places, here)) {
        commands.entity(climber).insert(at);
        act.then_by(climber, Squint);
    }
    news.write(News::at(here, What::Climbed { who, goes_down: !is_underground(here) }));
    Ok(())
}

/// Joins each manhole to the one before it and to the one above it. With none there are no sewers.
pub fn dig(town: &Grid, models: &Models, dice: &mut Stream) -> Result<Option<Grid>, GridError> {
    let [wall, walkway, sewage, ladder, supplies] = TERRAIN.map(|name| models.lay(name));
    let is_manhole: Vec<_> = town
        .palette()
        .iter()
        .map(|terrain| models.ground(terrain).is_some_and(|ground| ground.ladder))
        .collect();
    let manholes: Vec<_> = town
        .cells()
        .filter(|&cell| town.id(cell).is_some_and(|id| is_manhole[usize::from(id.0)]))
        .collect();
    let Some(&first) = manholes.first() else { return Ok(None) };
    let (mut tunnels, mut last, mut columns) = (Vec::new(), first, BTreeMap::new());
    for &cell in &manholes {
        for other in [Some(last), columns.insert(cell.x, cell)].into_iter().flatten() {
            let bend = other.with_x(cell.x);
            tunnels.extend([IRect::from_corners(other, bend), IRect::from_corners(bend, cell)]);
        }
        last = cell;
    }
    let mut grid = Grid::new(town.size(), wall)?;
    tunnels.iter().try_for_each(|tunnel| grid.fill(tunnel.inflate(1), &walkway))?;
    for &cell in &manholes {
        let chamber = IRect::from_center_half_size(cell, IVec2::splat(dice.random_range(2..=4)));
        grid.fill(chamber, &walkway)?;
        grid.fill(IRect::from_corners(chamber.max, chamber.max), &supplies)?;
    }
    tunnels.iter().try_for_each(|&tunnel| grid.fill(tunnel, &sewage))?;
    manholes.iter().try_for_each(|&cell| grid.set(cell, &ladder))?;
    Ok(Some(grid))
}
