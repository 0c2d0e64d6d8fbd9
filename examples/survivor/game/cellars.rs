//! Stairs, and the cellars that are dug when the hero first goes down.

use bevy::prelude::*;
use bevy_troupe::{grid::GridError, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    creatures::{Kind, Side, random_kind, spawn_creature},
    loot::Item,
    news::{News, What},
    terrain::{DIRT, STAIRS_DOWN, STAIRS_UP, STONE},
};

const SIGHT_BELOW: u32 = 6;
const CELLAR_SIZE: IVec2 = IVec2::new(33, 19);
const ROOMS: i32 = 4;

pub fn plugin(app: &mut App) {
    app.init_resource::<Stairways>()
        .register_state::<Stairways>("stairways")
        .add_rule("climb", can_climb, climb);
}

/// Takes the stairs that the actor stands on, up or down.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Climb;

/// The two ends of each stairway that has been used.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Stairways(Vec<[Position; 2]>);

impl Stairways {
    fn other_end(&self, end: Position) -> Option<Position> {
        self.0.iter().find_map(|ends| Some(ends[1 - ends.iter().position(|&other| other == end)?]))
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("There are no stairs here.")]
pub struct NoStairs;

fn can_climb(act: Act<Climb>, places: Places, stairways: Res<Stairways>) -> Result<(), Refusal> {
    let here = places.of(act.actor()?)?;
    match stairways.other_end(here) {
        Some(there) => Ok(places.check_free(there)?),
        None => Ok(places.levels.is(here, &STAIRS_DOWN).then_some(()).ok_or(NoStairs)?),
    }
}

fn climb(
    act: Act<Climb>,
    actors: Query<(&Position, &Kind)>,
    mut levels: ResMut<Levels>,
    mut stairways: ResMut<Stairways>,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let actor = act.actor()?;
    let (&here, kind) = actors.get(actor)?;
    let at = match stairways.other_end(here) {
        Some(there) => there,
        None => {
            let foot = dig_cellar(&mut act.dice("cellar"), &mut levels, &mut commands)?;
            stairways.0.push([here, foot]);
            foot
        }
    };
    let (sight, what) = match levels.is(at, &STAIRS_UP) {
        true => (SIGHT_BELOW, What::WentDown),
        false => (kind.creature().sight, What::WentUp),
    };
    levels.freeze_all_but(at.level);
    commands.entity(actor).insert((at, Sight(sight)));
    news.write(News { at, what });
    Ok(())
}

/// Adds a row of joined rooms as a new level, and returns the foot of its stairs.
fn dig_cellar(
    dice: &mut Stream,
    levels: &mut Levels,
    commands: &mut Commands,
) -> Result<Position, GridError> {
    let mut grid = Grid::new(CELLAR_SIZE, STONE)?;
    let mut middles: Vec<IVec2> = Vec::new();
    for room in 0..ROOMS {
        let middle =
            IVec2::new(4 + room * (CELLAR_SIZE.x / ROOMS), dice.random_range(4..CELLAR_SIZE.y - 4));
        let reach = IVec2::new(dice.random_range(2..=3), dice.random_range(2..=3));
        grid.fill(IRect::from_center_half_size(middle, reach), &DIRT)?;
        if let Some(&last) = middles.last() {
            let bend = IVec2::new(middle.x, last.y);
            grid.fill(IRect::from_corners(last, bend), &DIRT)?;
            grid.fill(IRect::from_corners(bend, middle), &DIRT)?;
        }
        middles.push(middle);
    }
    grid.set(middles[0], &STAIRS_UP)?;
    let cellar = levels.add("Cellar", grid);
    for &middle in &middles[1..] {
        for corner in [IVec2::new(-2, -2), IVec2::new(2, 2)] {
            commands.spawn((Item::random(dice), cellar.at(middle + corner)));
        }
        if let Some(guard) = random_kind(dice, &[Side::Dead]) {
            spawn_creature(commands, guard, cellar.at(middle));
        }
    }
    Ok(cellar.at(middles[0]))
}
