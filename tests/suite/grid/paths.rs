use std::{
    cell::Cell,
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use bevy_troupe::grid::{Goal, Noise};

use super::*;

const MOVEMENTS: [Movement; 3] =
    [Movement::Straight, Movement::Diagonal, Movement::DiagonalAroundCorners];

/// The rules of a step, from the terrain alone.
fn plain_step(grid: &Grid, movement: Movement, from: IVec2, way: IVec2) -> Option<u64> {
    let open = |cell| grid.get(cell).filter(|terrain| terrain.walkable);
    let base = match movement {
        _ if way.x * way.y == 0 => 408,
        Movement::Straight => return None,
        Movement::Diagonal => 577,
        Movement::DiagonalAroundCorners => {
            open(from + way.with_x(0)).and(open(from + way.with_y(0))).map(|_| 577)?
        }
    };
    Some(base * u64::from(open(from + way)?.cost))
}

/// The cost from each cell to the best goal, by a plain Dijkstra.
fn plain_costs(
    grid: &Grid,
    movement: Movement,
    goals: &[Goal],
    is_taken: impl Fn(IVec2) -> bool,
) -> HashMap<IVec2, u64> {
    let goals = goals.iter().filter(|goal| grid.is_walkable(goal.cell));
    let mut open: BinaryHeap<_> =
        goals.map(|goal| Reverse((goal.handicap, goal.cell.to_array(), true))).collect();
    let mut costs = HashMap::new();
    while let Some(Reverse((cost, cell, is_goal))) = open.pop() {
        let cell = IVec2::from(cell);
        if costs.contains_key(&cell) {
            continue;
        }
        costs.insert(cell, cost);
        if !is_goal && is_taken(cell) {
            continue;
        }
        for way in Direction::ALL
            .map(Direction::offset)
            .into_iter()
            .filter(|way| !costs.contains_key(&(cell - way)))
        {
            let step = grid.get(cell - way).and(plain_step(grid, movement, cell - way, way));
            open.extend(step.map(|step| Reverse((cost + step, (cell - way).to_array(), false))));
        }
    }
    costs
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn paths_cost_what_dijkstra_says_and_can_be_walked_whatever_is_edited_between(seed: u64, movement in 0..3_usize) {
        let (mut scene, movement, mut pathfinder) = (Scene::new(seed), MOVEMENTS[movement], Pathfinder::default());
        for crowd in [0, 0, 0, 9] {
            let (to, is_taken) = (scene.edit().cell(), |cell: IVec2| (cell.x * 7 + cell.y * 13) % 40 < crowd);
            let costs = plain_costs(&scene.grid, movement, &[to.into()], is_taken);
            for from in [(); 25].map(|()| scene.cell()).into_iter().filter(|&from| from != to) {
                let (grid, expected) = (&scene.grid, costs.get(&from).copied());
                let mut find = |limit| pathfinder.find_within(grid, movement, from, to, limit, is_taken).cloned();
                prop_assert_eq!(find(u64::MAX).map(|path| path.cost), expected, "{} to {}", from, to);
                if crowd == 0 && grid.is_walkable(from) {
                    prop_assert_eq!(grid.region(movement, from) == grid.region(movement, to), expected.is_some());
                }
                let Some(cost) = expected else { continue };
                prop_assert_eq!(find(cost - 1), None);
                let walk = |(cell, cost): (IVec2, u64), step: &Direction| {
                    (cell == from || !is_taken(cell)).then_some((cell + step.offset(), cost + plain_step(grid, movement, cell, step.offset())?))
                };
                prop_assert_eq!(find(cost).unwrap().steps.iter().try_fold((from, 0), walk), Some((to, cost)));
            }
        }
    }

    #[test]
    fn a_step_is_allowed_just_where_it_has_a_cost(seed: u64, movement in 0..3_usize) {
        let (mut scene, movement) = (Scene::new(seed), MOVEMENTS[movement]);
        let (from, grid) = (scene.edit().cell(), &scene.grid);
        for &way in movement.directions() {
            let cost = plain_step(grid, movement, from, way.offset());
            prop_assert_eq!(movement.step_cost(grid, from, way), cost);
            prop_assert_eq!(movement.allows(grid, from, way), cost.is_some());
        }
    }

    #[test]
    fn the_rows_in_an_area_are_its_cells_that_are_on_the_grid(seed: u64, corners in [-9..90, -9..90, -9..90, -9..90]) {
        let (scene, [left, top, right, bottom]) = (Scene::new(seed), corners);
        let (grid, area) = (&scene.grid, IRect::new(left, top, right, bottom));
        let plain = grid.cells().filter(|&cell| area.contains(cell)).map(|cell| (cell, grid.id(cell).unwrap()));
        prop_assert!(grid.rows_in(area).flatten().eq(plain));
    }

    #[test]
    fn a_distance_map_leads_to_the_best_goal_within_its_limit(seed: u64, handicaps in vec(0..3_u64, 0..5), movement in 0..3_usize, limit in 0..20_000_u64) {
        let (mut scene, movement, mut map) = (Scene::new(seed), MOVEMENTS[movement], DistanceMap::default());
        for limit in [u64::MAX, limit] {
            let goals: Vec<_> = handicaps.iter().map(|handicap| Goal { cell: scene.cell(), handicap: handicap * handicap * 2500 }).collect();
            let grid = &scene.edit().grid;
            let costs = plain_costs(grid, movement, &goals, |_| false);
            map.compute(grid, movement, goals.clone(), limit);
            for cell in grid.cells() {
                let cost = costs.get(&cell).copied().filter(|&cost| cost <= limit && grid.is_walkable(cell));
                prop_assert_eq!(map.get(cell), cost);
                match map.step_from(cell).map(Direction::offset) {
                    Some(way) => prop_assert_eq!(cost, Some(plain_step(grid, movement, cell, way).unwrap() + costs[&(cell + way)])),
                    None => prop_assert!(cost.is_none_or(|handicap| goals.contains(&Goal { cell, handicap })), "{}", cell),
                }
            }
        }
    }

    #[test]
    fn the_nearest_of_many_goals_is_found(seed: u64, movement in 0..3_usize) {
        let (mut scene, movement) = (Scene::new(seed), MOVEMENTS[movement]);
        let (goals, from) = ([(); 3].map(|()| Goal::from(scene.cell())), scene.cell());
        let is_goal = |cell| scene.grid.is_walkable(cell) && goals.contains(&cell.into());
        let found = Pathfinder::default().find_nearest(&scene.grid, movement, from, u64::MAX, is_goal).map(|path| path.cost);
        prop_assert_eq!(found, plain_costs(&scene.grid, movement, &goals, |_| false).get(&from).copied());
    }
}

#[test]
fn a_goal_that_cannot_be_reached_is_given_up_after_a_small_part_of_the_map() {
    let mut grid = Grid::new(IVec2::splat(500), Terrain::floor("mud").costing(3)).unwrap();
    grid.fill(IRect::new(250, 0, 250, 499), &Terrain::wall("wall")).unwrap();
    let (mut pathfinder, looked_at) = (Pathfinder::default(), Cell::new(0));
    let mut cells_tried = |grid: &Grid| {
        let count = |_| looked_at.replace(looked_at.get() + 1) == u32::MAX;
        let path = pathfinder.find_within(
            grid,
            Movement::Diagonal,
            IVec2::ZERO,
            IVec2::splat(499),
            u64::MAX,
            count,
        );
        (path.is_some(), looked_at.take())
    };
    assert!(matches!(cells_tried(&grid), (false, ..5000)));
    assert_eq!(cells_tried(&grid), (false, 0));
    grid.set(IVec2::new(250, 7), &Terrain::floor("door")).unwrap();
    assert!(cells_tried(&grid).0);
}

#[test]
fn a_pathfinder_stays_right_for_more_searches_than_it_can_number() {
    let (small, large) = (grid_of("..\n#.\n.."), grid_of("....\n###.\n...."));
    let mut pathfinder = Pathfinder::default();
    for round in 0..70_000 {
        let (grid, length) = if round % 65_535 == 0 { (&large, 8) } else { (&small, 4) };
        assert_eq!(
            pathfinder
                .find(grid, Movement::Straight, IVec2::ZERO, IVec2::new(0, 2))
                .unwrap()
                .steps
                .len(),
            length
        );
    }
}

#[test]
fn warm_queries_allocate_nothing_even_across_edits_and_threads_agree() {
    let layout = generate::rooms(IVec2::splat(120), 3).unwrap();
    let (mut grid, spots): (_, Vec<_>) =
        (layout.grid, layout.rooms.iter().map(IRect::center).step_by(9).collect());
    let spots = &spots;
    let asker = || {
        let (mut view, mut pathfinder, mut noise) =
            (FieldOfView::default(), Pathfinder::default(), Noise::default());
        let [mut map, mut flight] = [(); 2].map(|()| DistanceMap::default());
        move |grid: &Grid| {
            let mut sum = 0;
            for (&from, &to) in spots.iter().zip(spots.iter().rev()) {
                view.compute(grid, from, 20);
                map.compute(grid, Movement::Diagonal, [to], 9000);
                flight.flee(grid, Movement::Diagonal, &map);
                noise.spread(grid, &[(from, 12)]);
                sum +=
                    view.cells().count() as u64 + flight.iter().map(|(_, cost)| cost).sum::<u64>();
                sum += pathfinder
                    .find_within(grid, Movement::Straight, from, to, u64::MAX, |cell| {
                        cell.x % 9 == cell.y % 31
                    })
                    .map_or(0, |path| path.cost);
            }
            sum
        }
    };
    let mut ask = asker();
    let answers = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| asker()(&grid))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(answers, [ask(&grid); 4]);
    let allocations = allocation_counter::measure(|| {
        for terrain in [generate::FLOOR, generate::WALL] {
            grid.set(IVec2::ZERO, &terrain).unwrap();
        }
        assert_eq!(ask(&grid), answers[0]);
    });
    assert_eq!(allocations.count_total, 0);
}
