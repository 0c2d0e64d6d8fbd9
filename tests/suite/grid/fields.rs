//! Flight, noise and scent.

use bevy_troupe::grid::{Noise, Scent};

use super::*;

fn walk(map: &DistanceMap, mut cell: IVec2) -> IVec2 {
    while let Some(step) = map.step_from(cell) {
        cell += step.offset();
    }
    cell
}

#[test]
fn a_flight_leads_past_the_threat_and_out_of_a_dead_end_but_never_through_it() {
    let flee = |text: &str| {
        let grid = grid_of(text);
        let mut flight = DistanceMap::default();
        flight.flee(
            &grid,
            Movement::Straight,
            &DistanceMap::new(&grid, Movement::Straight, [IVec2::new(4, 0)]),
        );
        walk(&flight, IVec2::new(2, 0))
    };
    let hall = ".".repeat(40);
    assert_eq!(flee(&format!("{hall}\n{hall}")), IVec2::new(39, 1));
    assert_eq!(flee(&hall), IVec2::ZERO);
}

#[test]
fn noise_fades_with_the_way_and_more_through_doors_and_walls() {
    let (grid, mut noise) = (grid_of("..+..#...."), Noise::default());
    let heard = |noise: &Noise| grid.cells().map(|cell| noise.loudness(cell)).collect::<Vec<_>>();
    noise.spread(&grid, &[(IVec2::ZERO, 20), (IVec2::new(9, 0), 2)]);
    assert_eq!(heard(&noise), [20, 19, 18, 14, 13, 12, 2, 1, 1, 2]);
    let sources = [0, 4, 8].map(|x| noise.comes_from(IVec2::new(x, 0)));
    assert_eq!(sources, [None, Some(Direction::West), Some(Direction::East)]);
    noise.wall_loss = None;
    noise.spread(&grid, &[(IVec2::ZERO, 20)]);
    assert_eq!(heard(&noise)[4..], [13, 0, 0, 0, 0, 0]);
    noise.door_loss = 1;
    noise.spread(&grid, &[(IVec2::ZERO, 20)]);
    assert_eq!(heard(&noise)[..5], [20, 19, 18, 17, 16]);
}

#[test]
fn a_scent_leads_along_the_trail_until_it_fades_and_is_then_forgotten() {
    let (grid, mut scent) = (grid_of("....\n##.#\n...."), Scent::default());
    let trail = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (3, 2)].map(IVec2::from);
    (0..).zip(trail).for_each(|(now, cell)| scent.leave(cell, 10, now));
    let follow =
        |cell: &IVec2| Some(cell + scent.follow(&grid, Movement::Straight, *cell, 6)?.offset());
    assert_eq!(std::iter::successors(Some(trail[0]), follow).collect::<Vec<_>>(), trail);
    assert_eq!([6, 9, 10].map(|now| scent.strength(trail[0], now)), [4, 1, 0]);
    assert_eq!(scent.follow(&grid, Movement::Straight, trail[0], 11), None);

    (0..10_000).for_each(|now| scent.leave(IVec2::new(now as i32, 0), 10, now));
    assert!(ron::to_string(&scent).unwrap().len() < 5000);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn generated_maps_follow_from_their_seed_and_are_connected(seed: u64, size in (16..120, 16..70)) {
        use bevy_troupe::grid::generate::*;
        for generator in [town, rooms, caves] {
            let layout = generator(size.into(), seed).unwrap();
            prop_assert_eq!(&layout, &generator(size.into(), seed).unwrap());
            prop_assert!(layout != generator(size.into(), !seed).unwrap());
            let (grid, reached) = (&layout.grid, DistanceMap::new(&layout.grid, Movement::Straight, [layout.start]));
            prop_assert!(grid.cells().all(|cell| grid.is_walkable(cell) == reached.get(cell).is_some()));
            prop_assert!(reached.iter().count() >= 12 && layout.rooms.iter().all(|room| grid.is(room.center(), &FLOOR)));
            prop_assert!(generator(IVec2::new(15, size.1), seed).is_err());
        }
    }
}
