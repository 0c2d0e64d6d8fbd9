//! The start of a game.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_troupe::{
    grid::{cells_in, in_range},
    prelude::*,
    referee::rand::seq::SliceRandom,
};

use super::{
    creatures::{SURVIVOR, Spawner},
    models::pick,
    setup::{Setup, open_cells},
    sewers, town,
};

/// Unless it is told otherwise, the game puts one actor on this many open cells.
const CELLS_PER_ACTOR: usize = 85;
/// One in so many actors starts in the sewers.
const SEWER_SHARE: usize = 10;
/// Nobody starts this near to the hero, if there is room elsewhere.
const HEAD_START: u32 = 8;
/// How far from home the hero knows a generated town at the start.
const NEIGHBOURHOOD: u32 = 21;

pub fn plugin(app: &mut App) {
    app.add_plugins(LevelsPlugin).add_systems(Start, (start_game, know_the_neighbourhood).chain());
}

fn start_game(
    setup: Res<Setup>,
    dice: Res<Dice>,
    mut levels: ResMut<Levels>,
    mut feuds: ResMut<Feuds>,
    mut spawner: Spawner,
) -> Result {
    let (models, mut dice) = (spawner.models.clone(), dice.stream("town"));
    *feuds = models.feuds();
    let (map, home) = match &setup.map {
        Some(map) => (
            map.clone(),
            map.marked('@')
                .next()
                .or_else(|| open_middle(map))
                .ok_or("the map has no cell to stand on")?,
        ),
        None => town::generate(setup.size as i32, &models, &mut dice)
            .map(|town| (town.grid.into(), town.home))?,
    };
    let taken: HashSet<_> = map.marks.iter().map(|&(_, cell)| cell).chain([home]).collect();
    let free = open_cells(&map.grid).filter(|cell| !taken.contains(cell));
    let (far, near): (Vec<_>, Vec<_>) =
        free.partition(|cell| cell.chebyshev_distance(home) > HEAD_START);
    let usual = if map.marks.is_empty() { far.len() / CELLS_PER_ACTOR } else { 0 };
    let count = setup.actors.map_or(usual, |actors| actors as usize);

    let (tunnels, town) =
        (sewers::dig(&map.grid, &models, &mut dice)?, levels.add("Town", map.grid.clone()));
    spawner.creature(SURVIVOR.into(), town.at(home), &mut dice);
    for (kind, creature) in models.creatures.iter().filter(|&(kind, _)| &*kind != SURVIVOR) {
        creature
            .mark
            .iter()
            .flat_map(|&mark| map.marked(mark))
            .for_each(|cell| _ = spawner.creature(kind, town.at(cell), &mut dice));
    }
    for (kind, thing) in models.items.iter() {
        thing
            .mark
            .iter()
            .flat_map(|&mark| map.marked(mark))
            .for_each(|cell| spawner.lay_down(kind, town.at(cell)));
    }
    if let Some(kind) = pick(&models.loot["home"], &mut dice).filter(|_| setup.map.is_none()) {
        spawner.lay_down(kind, town.at(home + IVec2::X));
    }

    let below =
        scatter(tunnels.iter().flat_map(open_cells).collect(), count / SEWER_SHARE, &mut dice);
    let mut above = scatter(far, count - below.len(), &mut dice);
    above.extend(near.into_iter().take(count - below.len() - above.len()));
    let sewers = tunnels.map_or(town, |grid| levels.add("Sewers", grid));
    for (level, crowd, cells) in [(town, "streets", above), (sewers, "sewers", below)] {
        for cell in cells {
            pick(&models.crowds[crowd], &mut dice)
                .into_iter()
                .for_each(|kind| _ = spawner.creature(kind, level.at(cell), &mut dice));
        }
    }
    Ok(())
}

/// So many of the cells at random, with neighbours together: actors take their turns in the
/// order of spawning, which then finds the map in the processor's cache.
fn scatter(mut cells: Vec<IVec2>, count: usize, dice: &mut Stream) -> Vec<IVec2> {
    let mut chosen = cells.partial_shuffle(dice, count).0.to_vec();
    chosen.sort_by_key(|cell| (cell.y / 32, cell.x, cell.y));
    chosen
}

fn know_the_neighbourhood(
    setup: Res<Setup>,
    levels: Res<Levels>,
    hero: Single<(&Position, &mut Explored)>,
) {
    let (home, mut explored) = hero.into_inner();
    if let (None, Some(town)) = (&setup.map, levels.get(home.level)) {
        let around =
            cells_in(IRect::from_center_half_size(home.cell, IVec2::splat(NEIGHBOURHOOD as i32)));
        explored.learn(
            home.level,
            &town.grid,
            around.filter(|&cell| in_range(cell - home.cell, NEIGHBOURHOOD)),
        );
    }
}

/// The free cell nearest to the middle that is not shut into a small yard.
fn open_middle(map: &MapFile) -> Option<IVec2> {
    const WAY_OUT: u32 = 24;
    let (grid, mut pathfinder) = (&map.grid, Pathfinder::default());
    let marked: HashSet<_> = map.marks.iter().map(|&(_, cell)| cell).collect();
    let mut cells: Vec<_> = open_cells(grid).filter(|cell| !marked.contains(cell)).collect();
    cells.sort_by_key(|cell| cell.distance_squared(grid.size() / 2));
    let leads_out = |&&cell: &&IVec2| {
        let is_far = |other: IVec2| other.chebyshev_distance(cell) >= WAY_OUT;
        pathfinder.find_nearest(grid, Movement::Diagonal, cell, u64::MAX, is_far).is_some()
    };
    cells.iter().step_by(8).take(256).find(leads_out).or(cells.first()).copied()
}
