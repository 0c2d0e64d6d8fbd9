//! The game's options, and the start of a game.

use std::ops::RangeInclusive;

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_troupe::{
    grid::{cells_in, in_range},
    prelude::*,
    referee::rand::seq::SliceRandom,
};
use serde::{Deserialize, Serialize};

use super::{
    creatures::{BESTIARY, Kind, SURVIVOR, Side, random_kind, spawn_creature},
    loot::Item,
    terrain::*,
    town,
};

/// Unless it is told otherwise, the game puts one actor on this many open cells.
const CELLS_PER_ACTOR: usize = 70;
/// Nobody starts this near to the hero, if there is room elsewhere.
const HEAD_START: u32 = 6;
/// How far from home the hero knows a generated town at the start.
const NEIGHBOURHOOD: u32 = 21;

pub fn plugin(app: &mut App) {
    app.add_plugins(LevelsPlugin).add_systems(Start, (start_game, know_the_neighbourhood).chain());
}

#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// The generated town's cells a side.
    pub size: u32,
    /// How many civilians and zombies to scatter, besides those that a map places.
    pub actors: Option<u32>,
    /// Takes the place of the generated town.
    pub map: Option<MapFile>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { size: 75, actors: None, map: None }
    }
}

impl Setup {
    pub const SIZES: RangeInclusive<i64> = 27..=4096;

    pub fn validate(&self) -> Result<(), String> {
        let room = match &self.map {
            Some(map) if map.marked('@').count() > 1 => {
                return Err("the map has more than one `@`. Keep one.".into());
            }
            Some(map)
                if map.marks.iter().map(|(_, cell)| cell).collect::<HashSet<_>>().len()
                    < map.marks.len() =>
            {
                return Err("the map places two things on one cell. Move one.".into());
            }
            Some(map) => open_cells(&map.grid).count().checked_sub(map.marks.len().max(1)),
            None if Self::SIZES.contains(&self.size.into()) => {
                Some((self.size as usize).pow(2) / 2)
            }
            None => {
                return Err(format!(
                    "`size` must be from {} to {}.",
                    Self::SIZES.start(),
                    Self::SIZES.end()
                ));
            }
        };
        match (room, self.actors) {
            (None, _) => {
                Err("the map has no cell to stand on. Add some floor, written as `.`.".into())
            }
            (Some(room), Some(actors)) if actors as usize > room => Err(format!(
                "there is no room for {actors} actors. Ask for {room} at most, or use a larger map."
            )),
            _ => Ok(()),
        }
    }
}

/// What the characters of a text map mean.
pub fn legend() -> Legend {
    let terrain = [
        ('.', FLOOR),
        (',', GRASS),
        ('#', WALL),
        ('=', WINDOW),
        ('+', CLOSED_DOOR),
        ('T', TREE),
        ('~', WATER),
        ('>', STAIRS_DOWN),
    ];
    let marks =
        BESTIARY.values().map(|creature| creature.mark).chain(Item::ALL.map(|(_, mark, _)| mark));
    let legend = terrain
        .into_iter()
        .fold(Legend::empty(), |legend, (character, terrain)| legend.with(character, terrain));
    let legend = marks.fold(legend, |legend, mark| legend.with_mark(mark, FLOOR));
    let creatures = BESTIARY.iter().map(|(name, creature)| (name.as_str(), creature.mark));
    let items = Item::ALL.map(|(item, mark, _)| (item.name(), mark));
    let names = creatures.chain(items).chain(["hero", "player", "start"].map(|name| (name, '@')));
    names.fold(legend, |legend, (name, mark)| legend.with_name(name, mark))
}

fn start_game(
    setup: Res<Setup>,
    dice: Res<Dice>,
    mut levels: ResMut<Levels>,
    mut commands: Commands,
) -> Result {
    let mut placed = Vec::new();
    let (grid, home, loot) = match &setup.map {
        Some(map) => {
            for (name, creature) in BESTIARY.iter().filter(|&(name, _)| name != SURVIVOR) {
                placed.extend(map.marked(creature.mark).map(|cell| (Kind(name.clone()), cell)));
            }
            let home = map
                .marked('@')
                .next()
                .or_else(|| open_middle(map))
                .ok_or("the map has no cell to stand on")?;
            let loot = Item::ALL
                .iter()
                .flat_map(|&(item, mark, _)| map.marked(mark).map(move |cell| (item, cell)));
            (map.grid.clone(), home, loot.collect())
        }
        None => {
            let town = town::generate(setup.size as i32, &mut dice.stream("town"))?;
            (town.grid, town.home, town.loot)
        }
    };
    placed.insert(0, (Kind(SURVIVOR.to_owned()), home));

    let taken: HashSet<_> = placed.iter().map(|&(_, cell)| cell).collect();
    let free = open_cells(&grid).filter(|cell| !taken.contains(cell));
    let (mut far, near): (Vec<_>, Vec<_>) =
        free.partition(|cell| cell.chebyshev_distance(home) > HEAD_START);
    let has_own_cast = setup.map.as_ref().is_some_and(|map| !map.marks.is_empty());
    let usual = if has_own_cast { 0 } else { far.len() / CELLS_PER_ACTOR };
    let count = setup.actors.map_or(usual, |actors| actors as usize);
    let mut dice = dice.stream("people");
    let (chosen, _) = far.partial_shuffle(&mut dice, count);
    for &cell in chosen.iter().chain(&near).take(count) {
        placed.extend(random_kind(&mut dice, &[Side::Living, Side::Dead]).map(|kind| (kind, cell)));
    }

    let level = levels.add("Town", grid);
    for (kind, cell) in placed {
        spawn_creature(&mut commands, kind, level.at(cell));
    }
    for (item, cell) in loot {
        commands.spawn((item, level.at(cell)));
    }
    Ok(())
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

fn open_cells(grid: &Grid) -> impl Iterator<Item = IVec2> {
    grid.cells().filter(|&cell| grid.is_walkable(cell) && grid.is_transparent(cell))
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
