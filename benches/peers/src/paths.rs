use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};
use pathfinding::prelude::{astar, dijkstra_all};
use troupe_grid::{Direction, DistanceMap, Grid, IVec2, Movement, Pathfinder, Problem, Terrain};

use crate::{Map, race, report};

/// The rule of the published lengths.
const RULE: Movement = Movement::DiagonalAroundCorners;

/// The map as `pathfinding` is best served: cells as indices into flat costs with a border of zeros.
struct Flat {
    tolls: Vec<u32>,
    width: i32,
}

impl Flat {
    fn new(grid: &Grid) -> Self {
        let cells =
            troupe_grid::cells_in(troupe_grid::IRect { min: IVec2::NEG_ONE, max: grid.size() });
        let toll = |cell| {
            grid.get(cell)
                .filter(|terrain| terrain.walkable)
                .map_or(0, |terrain| terrain.cost.into())
        };
        Self { tolls: cells.map(toll).collect(), width: grid.size().x + 2 }
    }

    fn place(&self, cell: IVec2) -> i32 {
        (cell.y + 1) * self.width + cell.x + 1
    }

    fn successors(&self, place: i32) -> impl Iterator<Item = (i32, u32)> + use<'_> {
        Direction::ALL.into_iter().filter_map(move |way| {
            let (across, down) = (way.offset().x, way.offset().y * self.width);
            let toll = |hop: i32| self.tolls[(place + hop) as usize];
            let base =
                if way.is_diagonal() { Movement::DIAGONAL_COST } else { Movement::STRAIGHT_COST };
            (toll(across + down) > 0 && toll(across) > 0 && toll(down) > 0)
                .then(|| (place + across + down, base as u32 * toll(across + down)))
        })
    }

    fn solve(&self, problems: &[Problem]) -> u64 {
        let cost = |problem: &Problem| {
            let goal = self.place(problem.to);
            let estimate = |place: &i32| {
                RULE.estimate(IVec2::new(place % self.width, place / self.width) - 1, problem.to)
                    as u32
            };
            astar(
                &self.place(problem.from),
                |&place| self.successors(place),
                estimate,
                |&place| place == goal,
            )
            .map_or(0, |(_, cost)| cost.into())
        };
        problems.iter().map::<u64, _>(cost).sum()
    }
}

fn solver<'a>(grid: &'a Grid, movement: Movement, problems: &'a [Problem]) -> impl FnMut() -> u64 {
    let mut finder = Pathfinder::default();
    move || {
        problems
            .iter()
            .map(|problem| {
                finder.find(grid, movement, problem.from, problem.to).map_or(0, |path| path.cost)
            })
            .sum()
    }
}

pub fn uniform(maps: &[Map]) {
    let times: Vec<_> = maps.iter().map(measure_uniform).collect();
    let row = |ours: usize, theirs: usize| -> Vec<_> {
        times.iter().map(|times| [times[ours], times[theirs]]).collect()
    };
    report("uniform paths, to pathfinding's A*", Some(10.0), &row(0, 3));
    report("uniform paths, to grid_pathfinding", Some(3.0), &row(0, 4));
    report("  cutting corners, as that crate does", Some(3.0), &row(1, 4));
    report("  with an edit before each, to A*", None, &row(2, 3));
}

fn measure_uniform(Map { grid, problems, .. }: &Map) -> [f64; 5] {
    let flat = Flat::new(grid);
    assert_eq!(solver(grid, RULE, problems)(), flat.solve(problems));
    let mut theirs = PathingGrid::new(grid.size().x as usize, grid.size().y as usize, false);
    grid.cells().for_each(|cell| theirs.set(cell.x, cell.y, !grid.is_walkable(cell)));
    theirs.initialize();
    theirs.generate_components();
    let point = |cell: IVec2| Point::new(cell.x, cell.y);

    let (mut edited, mut finder) = (grid.clone(), Pathfinder::default());
    let door = problems[0].from;
    let mut edit_and_find = |(number, problem): (usize, &Problem)| {
        let terrain = if number % 2 == 0 { Terrain::floor("floor") } else { Terrain::wall("wall") };
        edited.set(door, &terrain).expect("a problem starts on the map");
        finder.find(&edited, RULE, problem.from, problem.to).map_or(0, |path| path.cost)
    };
    race(
        5,
        problems.len(),
        [
            &mut solver(grid, RULE, problems),
            &mut solver(grid, Movement::Diagonal, problems),
            &mut || problems.iter().enumerate().map(&mut edit_and_find).sum(),
            &mut || flat.solve(problems),
            &mut || {
                problems
                    .iter()
                    .filter_map(|problem| {
                        theirs.get_path_single_goal(point(problem.from), point(problem.to), false)
                    })
                    .map(|path| path.len() as u64)
                    .sum()
            },
        ],
    )
}

pub fn weighted(maps: &[Map]) {
    for (name, patch, rarity) in
        [("in patches", 8, 1), ("cell by cell", 1, 1), ("in 1 cell of 50", 1, 50)]
    {
        let measure = |Map { grid, problems, .. }: &Map| {
            let mut grid = grid.clone();
            for cell in grid.cells() {
                let spot = (cell / patch).as_uvec2();
                let mixed = (spot.x.wrapping_mul(0x9e37_79b1) ^ spot.y.wrapping_mul(0x85eb_ca6b))
                    .wrapping_mul(0x2c1b_3c6d)
                    >> 16;
                if grid.is_walkable(cell) && (mixed / 9).is_multiple_of(rarity) {
                    grid.set(cell, &Terrain::floor("mud").costing(1 + (mixed % 9) as u8))
                        .expect("nine terrains fit");
                }
            }
            let flat = Flat::new(&grid);
            assert_eq!(solver(&grid, RULE, problems)(), flat.solve(problems));
            race(
                3,
                problems.len(),
                [&mut solver(&grid, RULE, problems), &mut || flat.solve(problems)],
            )
        };
        report(
            &format!("costs of 1 to 9 {name}, to A*"),
            Some(3.0),
            &maps.iter().map(measure).collect::<Vec<_>>(),
        );
    }
}

pub fn distance(maps: &[Map]) {
    let measure = |Map { grid, problems, .. }: &Map| {
        let (flat, mut map) = (Flat::new(grid), DistanceMap::default());
        let goals = || problems.iter().step_by(12).map(|problem| problem.to);
        let mut ours = |goal| {
            map.compute(grid, RULE, [goal], u64::MAX);
            map.get(problems[1].from).unwrap_or(0)
        };
        let theirs = |goal| {
            let all = dijkstra_all(&flat.place(goal), |&place| flat.successors(place));
            all.get(&flat.place(problems[1].from)).map_or(0, |&(_, cost)| u64::from(cost))
        };
        goals().for_each(|goal| assert_eq!(ours(goal), theirs(goal)));
        race(
            5,
            goals().count(),
            [&mut || goals().map(&mut ours).sum(), &mut || goals().map(theirs).sum()],
        )
    };
    report(
        "distance map, to dijkstra_all",
        Some(10.0),
        &maps.iter().map(measure).collect::<Vec<_>>(),
    );
}
