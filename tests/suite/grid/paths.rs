use std::collections::HashMap;

use super::*;

const MOVEMENTS: [Movement; 3] =
    [Movement::Straight, Movement::Diagonal, Movement::DiagonalAroundCorners];

/// The cost from each cell to the nearest goal, by relaxing every step until nothing changes.
fn slow_costs(grid: &Grid, movement: Movement, goals: &[IVec2]) -> HashMap<IVec2, u64> {
    let mut costs: HashMap<_, _> =
        goals.iter().filter(|&&goal| grid.is_walkable(goal)).map(|&goal| (goal, 0)).collect();
    loop {
        let before = costs.clone();
        for cell in grid.cells().filter(|&cell| grid.is_walkable(cell)) {
            let via = |way: Direction| {
                Some(movement.step_cost(grid, cell, way)? + costs.get(&(cell + way.offset()))?)
            };
            let best =
                Direction::ALL.into_iter().filter_map(via).chain(costs.get(&cell).copied()).min();
            costs.extend(best.map(|best| (cell, best)));
        }
        if costs == before {
            return costs;
        }
    }
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn paths_are_cheapest_and_can_be_walked(grid in random_grid(), to in random_cell(), movement in 0..3_usize) {
        let (movement, mut pathfinder) = (MOVEMENTS[movement], Pathfinder::default());
        let costs = slow_costs(&grid, movement, &[to]);
        for from in grid.cells().filter(|&cell| grid.is_walkable(cell)).step_by(7) {
            let path = pathfinder.find(&grid, movement, from, to);
            prop_assert_eq!(path.as_ref().map(|path| path.cost), costs.get(&from).copied());
            let Some(path) = path else { continue };
            let walk = |(cell, cost): (IVec2, u64), &step: &Direction| Some((cell + step.offset(), cost + movement.step_cost(&grid, cell, step)?));
            prop_assert_eq!(path.steps.iter().try_fold((from, 0), walk), Some((to, path.cost)));
        }
    }

    #[test]
    fn a_distance_map_leads_to_the_nearest_goal(grid in random_grid(), goals in vec(random_cell(), 0..4), movement in 0..3_usize, limit in 0..20_000_u64) {
        let movement = MOVEMENTS[movement];
        let costs = slow_costs(&grid, movement, &goals);
        let (whole, near) = (DistanceMap::new(&grid, movement, goals.clone()), DistanceMap::within(&grid, movement, goals.clone(), limit));
        let mut pathfinder = Pathfinder::default();
        for cell in grid.cells() {
            let cost = costs.get(&cell).copied();
            prop_assert_eq!((whole.get(cell), near.get(cell)), (cost, cost.filter(|&cost| cost <= limit)));
            if let Some(step) = whole.step_from(cell) {
                prop_assert_eq!(cost, Some(movement.step_cost(&grid, cell, step).unwrap() + costs[&(cell + step.offset())]));
                let nearest = pathfinder.find_nearest(&grid, movement, cell, u64::MAX, |cell| goals.contains(&cell));
                prop_assert_eq!(nearest.map(|path| path.cost), cost);
            }
        }
    }
}

#[test]
fn paths_go_around_taken_cells_within_a_limit() {
    let grid = MapFile::parse("...\n.#.\n...", &Legend::default()).unwrap().grid;
    let (from, to) = (IVec2::new(0, 0), IVec2::new(2, 0));
    let find = |limit| {
        Pathfinder::default()
            .find_within(&grid, Movement::Straight, from, to, limit, |cell| cell.y == 0)
    };
    assert_eq!(find(6 * Movement::STRAIGHT_COST).map(|path| path.length()), Some(6.0));
    assert_eq!(find(6 * Movement::STRAIGHT_COST - 1), None);
}

/// The Moving AI benchmarks are not part of the project. `MOVING_AI_MAPS` names a folder of them.
#[test]
#[ignore = "needs the Moving AI maps"]
fn paths_have_the_published_lengths() {
    let folder = std::fs::read_dir(std::env::var("MOVING_AI_MAPS").unwrap()).unwrap();
    let maps = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("map".as_ref()));
    let (mut pathfinder, mut checked) = (Pathfinder::default(), 0);
    for path in maps {
        let grid = MapFile::read(&path, &Legend::default()).unwrap().grid;
        for problem in std::fs::read_to_string(path.with_extension("map.scen"))
            .unwrap()
            .lines()
            .skip(1)
            .step_by(40)
        {
            let fields: Vec<f64> =
                problem.split('\t').skip(4).map(|field| field.parse().unwrap()).collect();
            let [from, to] = [0, 2].map(|at| IVec2::new(fields[at] as i32, fields[at + 1] as i32));
            let length =
                pathfinder.find(&grid, Movement::DiagonalAroundCorners, from, to).unwrap().length();
            assert!(
                (length - fields[4]).abs() <= 1e-5 * length,
                "{}: {problem}: {length}",
                path.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 0);
}
