//! Monsters who chase what they see and otherwise wander, and prey who only wander. Nobody dies.

use std::collections::HashSet;

use bevy::{app::TaskPoolThreadAssignmentPolicy, prelude::*};
use bevy_troupe::{
    prelude::*,
    referee::rand::{SeedableRng, seq::SliceRandom},
};
use bracket_pathfinding::prelude::{
    Algorithm2D, BaseMap, DistanceAlg, Point, SmallVec, a_star_search, field_of_view,
};
use serde::{Deserialize, Serialize};

use crate::{Map, race};

const SIGHT: u32 = 8;
/// One in so many is prey.
const PREY: usize = 10;
const CELLS_EACH: usize = 40;

pub fn run(maps: &[Map]) {
    let threads = std::env::var("THREADS").map_or(2, |text| text.parse().unwrap());
    let mut pool = TaskPoolPlugin::default();
    pool.task_pool_options.compute = TaskPoolThreadAssignmentPolicy {
        min_threads: threads,
        max_threads: threads,
        ..pool.task_pool_options.compute
    };
    App::new().add_plugins(pool);
    // On larger maps the tutorial's A* can take minutes for a round.
    let small = maps.iter().filter(|map| map.grid.size().max_element() <= 256);
    let times: Vec<_> = small
        .max_by_key(|map| map.grid.size().element_product())
        .into_iter()
        .map(|map| {
            let mut cells: Vec<_> =
                map.grid.cells().filter(|&cell| map.grid.is_walkable(cell)).collect();
            let count = cells.len() / CELLS_EACH;
            let mut cells = cells.partial_shuffle(&mut Stream::seed_from_u64(1), count).0.to_vec();
            cells.sort_by_key(|cell| (cell.y, cell.x));
            let (mut ours, mut theirs) = (troupe(&map.grid, &cells), tutorial(&map.grid, &cells));
            let round = |app: &mut App| {
                app.update();
                app.world().resource::<Blows>().0
            };
            let times = race(
                41,
                1,
                [
                    &mut || {
                        ours.world_mut()
                            .resource_mut::<Pace>()
                            .stop_at
                            .iter_mut()
                            .for_each(|last| *last += 1);
                        round(&mut ours)
                    },
                    &mut || round(&mut theirs),
                ],
            );
            let blows = [&ours, &theirs].map(|app| app.world().resource::<Blows>().0);
            println!("{}: {count} actors, blows {blows:?}, {times:.0?} µs", map.name);
            times
        })
        .collect();
    crate::report(&format!("a round of chasing, {threads} threads"), Some(5.0), &times);
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct Blows(u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Walk(Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Strike;

fn troupe(grid: &Grid, cells: &[IVec2]) -> App {
    let can_walk = |act: Act<Walk>, places: Places| -> Result<(), Refusal> {
        Ok(places.check_free(places.of(act.actor()?)?.step(act.0))?)
    };
    let walk = |act: Act<Walk>, places: Query<&Position>, mut commands: Commands| -> Result {
        commands.entity(act.actor()?).insert(places.get(act.actor()?)?.step(act.0));
        Ok(())
    };
    let (grid, cells) = (grid.clone(), cells.to_vec());
    let start = move |mut levels: ResMut<Levels>, mut commands: Commands| {
        let level = levels.add("map", grid.clone());
        for (index, &cell) in cells.iter().enumerate() {
            let side = if index % PREY == 0 { "prey" } else { "monster" };
            commands.spawn((
                level.at(cell),
                Solid,
                Sight(SIGHT),
                Faction::new(side),
                Mind::new(side),
            ));
        }
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, ActorsPlugin))
        .insert_resource(NextGame::seeded(1))
        .init_resource::<Blows>()
        .register_state::<Blows>("blows")
        .add_rule("walk", can_walk, walk)
        .add_rule("strike", allow, |_: Act<Strike>, mut blows: ResMut<Blows>| blows.0 += 1)
        .add_mind("prey", Behaviours::walking_with(Walk).then(Wander { rest_percent: 0 }))
        .add_mind(
            "monster",
            Behaviours::walking_with(Walk)
                .then(Chase::new(["prey"], |_| Strike))
                .then(Wander { rest_percent: 0 }),
        )
        .add_systems(Start, start);
    app.world_mut().resource_mut::<Pace>().stop_at = Some(0);
    app.finish();
    app.cleanup();
    app.update();
    app
}

#[derive(Resource)]
struct Tiles {
    size: IVec2,
    walls: Vec<bool>,
    opaque: Vec<bool>,
    blocked: Vec<bool>,
    prey: HashSet<Point>,
}

impl Algorithm2D for Tiles {
    fn dimensions(&self) -> Point {
        Point::new(self.size.x, self.size.y)
    }
}

impl BaseMap for Tiles {
    fn is_opaque(&self, index: usize) -> bool {
        self.opaque[index]
    }

    fn get_available_exits(&self, index: usize) -> SmallVec<[(usize, f32); 10]> {
        let around = Direction::ALL.map(|way| {
            (self.index_to_point2d(index) + Point::new(way.offset().x, way.offset().y), way)
        });
        let exits = around.into_iter().filter(|&(to, _)| self.in_bounds(to));
        exits
            .map(|(to, way)| {
                (self.point2d_to_index(to), if way.is_diagonal() { 1.45 } else { 1.0 })
            })
            .filter(|&(to, _)| !self.blocked[to])
            .collect()
    }

    fn get_pathing_distance(&self, from: usize, to: usize) -> f32 {
        DistanceAlg::Pythagoras.distance2d(self.index_to_point2d(from), self.index_to_point2d(to))
    }
}

#[derive(Component)]
struct At(Point);

#[derive(Component, Default)]
struct Viewshed(Vec<Point>);

fn tutorial(grid: &Grid, cells: &[IVec2]) -> App {
    let walls: Vec<_> = grid.cells().map(|cell| !grid.is_walkable(cell)).collect();
    let opaque = grid.cells().map(|cell| !grid.is_transparent(cell)).collect();
    let mut app = App::new();
    app.init_resource::<Blows>()
        .insert_resource(Tiles {
            size: grid.size(),
            blocked: walls.clone(),
            walls,
            opaque,
            prey: default(),
        })
        .add_systems(Update, (index_map, see, act).chain());
    for (index, cell) in cells.iter().enumerate() {
        let mut actor = app.world_mut().spawn(At(Point::new(cell.x, cell.y)));
        if index % PREY != 0 {
            actor.insert(Viewshed::default());
        }
    }
    app
}

fn index_map(tiles: ResMut<Tiles>, actors: Query<(&At, Has<Viewshed>)>) {
    let tiles = tiles.into_inner();
    tiles.blocked.clone_from(&tiles.walls);
    tiles.prey.clear();
    for (&At(at), is_monster) in &actors {
        let index = tiles.point2d_to_index(at);
        tiles.blocked[index] = true;
        tiles.prey.extend((!is_monster).then_some(at));
    }
}

/// Only those who have moved look again.
fn see(tiles: Res<Tiles>, monsters: Query<(&At, &mut Viewshed), Changed<At>>) {
    for (at, mut viewshed) in monsters {
        viewshed.0 = field_of_view(at.0, SIGHT as i32, &*tiles);
    }
}

fn act(
    mut tiles: ResMut<Tiles>,
    actors: Query<(&mut At, Option<&Viewshed>)>,
    mut blows: ResMut<Blows>,
    mut dice: Local<Option<Stream>>,
) {
    let dice = dice.get_or_insert_with(|| Stream::seed_from_u64(2));
    for (mut at, viewshed) in actors {
        let (here, distance) = (tiles.point2d_to_index(at.0), |other: &Point| {
            DistanceAlg::PythagorasSquared.distance2d(at.0, *other) as u32
        });
        let seen = viewshed
            .into_iter()
            .flat_map(|viewshed| &viewshed.0)
            .filter(|cell| tiles.prey.contains(cell));
        let next = match seen.copied().min_by_key(distance) {
            Some(prey) if distance(&prey) <= 2 => {
                blows.0 += 1;
                None
            }
            // It aims at the prey's side, since a search for a cell that is hemmed in would flood the map.
            Some(prey) => {
                let sides = tiles.get_available_exits(tiles.point2d_to_index(prey));
                let goal = sides
                    .iter()
                    .map(|&(side, _)| side)
                    .min_by_key(|&side| distance(&tiles.index_to_point2d(side)));
                goal.and_then(|goal| a_star_search(here, goal, &*tiles).steps.get(1).copied())
            }
            None => tiles.get_available_exits(here).choose(dice).map(|&(to, _)| to),
        };
        if let Some(next) = next {
            (tiles.blocked[here], tiles.blocked[next], at.0) =
                (false, true, tiles.index_to_point2d(next));
        }
    }
}
