use std::collections::BTreeSet;

use bevy::math::DVec2;
use bevy_troupe::{
    mix::{BroadPhase, Sweep},
    referee::rand::SeedableRng,
};

use super::*;

/// Bodies of many sizes and speeds, spread evenly or in heaps, some of them on the edges.
fn scene(seed: u64) -> (Vec<Sweep>, Field) {
    let dice = &mut Stream::seed_from_u64(seed);
    let scale = |dice: &mut Stream, most: i32| 2_f32.powi(dice.random_range(0..=most));
    let size =
        Vec2::new(scale(dice, 5), scale(dice, 5)) * scale(dice, 14) * dice.random_range(20.0..40.0);
    let field = if dice.random_bool(0.75) { Field::wrapping(size) } else { Field::OPEN };
    let (sizes, speeds, heap) =
        (dice.random_range(0..9), dice.random_range(0..12), scale(dice, 9) * 4.0);
    let heaps = [Vec2::ZERO, size * Vec2::new(0.5, 1.0), size * dice.random::<f32>()];
    let body = |_| {
        let [spot, way] = [(); 2].map(|()| Vec2::new(dice.random(), dice.random()));
        let center = match heaps.get(dice.random_range(0..4)) {
            Some(middle) => field.wrap(middle + (spot - 0.5) * heap),
            None => spot * size,
        };
        let travel = (way - 0.5) * (scale(dice, speeds) - 1.0);
        Sweep { center, travel, radius: scale(dice, sizes) * dice.random_range(0.0..1.0) }
    };
    ((0..seed % 300).map(body).collect(), field)
}

/// The least distance between two hulls, by another method and in double precision.
fn clearance(a: &Sweep, b: &Sweep, field: Field) -> f64 {
    let travel = a.travel.as_dvec2() - b.travel.as_dvec2();
    let (end, reach) = (a.center.as_dvec2() - b.center.as_dvec2(), f64::from(a.radius + b.radius));
    let size = field.size().unwrap_or_default().as_dvec2();
    let laps = field.size().map_or(IVec2::ZERO, |_| (travel.abs() / size).as_ivec2() + 2);
    let copies = (-laps.x..=laps.x)
        .flat_map(|x| (-laps.y..=laps.y).map(move |y| DVec2::new(x.into(), y.into())));
    let distance = |lap: DVec2| {
        let end = end + lap * size;
        let back = (end.dot(travel) / travel.length_squared().max(1e-30)).clamp(0.0, 1.0);
        (end - travel * back).length()
    };
    copies.map(distance).fold(f64::MAX, f64::min) - reach
}

fn brute_force(sweeps: &[Sweep], field: Field) -> Vec<(usize, usize)> {
    let all = (0..sweeps.len()).flat_map(|a| (a + 1..sweeps.len()).map(move |b| (a, b)));
    all.filter(|&(a, b)| sweeps[a].first_touch(&sweeps[b], field).is_some()).collect()
}

fn among(broad_phase: &mut BroadPhase, sweeps: &[Sweep], field: Field) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    broad_phase.among(sweeps, field, |a, b, _| pairs.push((a.min(b), a.max(b))));
    pairs.sort();
    pairs
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn the_pairs_are_those_of_a_brute_force_search(seed: u64, split: Index) {
        // What an earlier search has left behind must not matter.
        let (mut broad_phase, (other, other_field)) = (BroadPhase::default(), scene(!seed));
        among(&mut broad_phase, &other, other_field);

        let (sweeps, field) = scene(seed);
        let mut expected = brute_force(&sweeps, field);
        prop_assert_eq!(&among(&mut broad_phase, &sweeps, field), &expected);

        let (split, mut across) = (split.index(sweeps.len() + 1), Vec::new());
        broad_phase.between(&sweeps, split, field, |a, b, _| across.push((a, b)));
        across.sort();
        expected.retain(|&(a, b)| a < split && b >= split);
        prop_assert_eq!(across, expected);
    }

    #[test]
    fn two_bodies_touch_if_their_hulls_meet_anywhere_on_the_way(seed: u64) {
        let (sweeps, field) = scene(seed);
        let size = field.size().unwrap_or(Vec2::INFINITY);
        let rounding = 1e-3 + 1e-6 * f64::from(field.size().unwrap_or_default().max_element());
        for (a, b) in sweeps.iter().zip(sweeps.iter().skip(1)) {
            let is_in_limits = ((a.travel - b.travel) / size).abs().max_element() < 60.0;
            let clearance = clearance(a, b, field);
            if is_in_limits && clearance.abs() > rounding {
                prop_assert_eq!(a.first_touch(b, field).is_some(), clearance < 0.0, "{:?} {:?}", a, b);
            }
        }
    }
}

#[test]
fn absurd_bodies_disturb_no_others() {
    for (seed, odd) in [f32::NAN, f32::INFINITY, f32::MAX, -1e12, 0.0].into_iter().enumerate() {
        let (mut sweeps, field) = scene(200 + seed as u64);
        (sweeps[0].center.x, sweeps[50].travel.y, sweeps[100].radius) = (odd, odd, odd);
        let sane = |pairs: Vec<(usize, usize)>| {
            let is_odd = |index| [0, 50, 100].contains(&index);
            pairs.into_iter().filter(|&(a, b)| !is_odd(a) && !is_odd(b)).collect::<BTreeSet<_>>()
        };
        assert_eq!(sane(among(&mut default(), &sweeps, field)), sane(brute_force(&sweeps, field)));
    }
}

fn trace_touches<A: Component, B: Component>(
    mut touching: Touching<A, B>,
    numbers: Query<AnyOf<(&Ball, &Pin)>>,
    mut trace: ResMut<Trace>,
) {
    let number = |entity| {
        numbers.get(entity).map(|(ball, pin)| ball.map_or_else(|| pin.unwrap().0, |ball| ball.0))
    };
    let word = |touch: Touch| {
        format!("{}-{}", number(touch.a.entity).unwrap(), number(touch.b.entity).unwrap())
    };
    trace.0.extend(touching.all().map(word));
    trace.0.push("|".to_owned());
    trace.0.extend(touching.firsts().map(word));
}

#[test]
fn a_fast_shot_hits_what_it_passes_in_the_order_of_passing_and_across_the_edge() {
    let mut game = table(
        |mix| {
            mix.add((
                Ball(0),
                Body::new(Vec2::new(900.0, 5.0), 0.1).moving(Vec2::X * 300.0 * 60.0),
            ));
            for (number, x, y) in
                [(1, 150.0, 5.0), (2, 950.0, 5.0), (3, 20.0, 5.0), (4, 250.0, 5.0), (5, 990.0, 6.0)]
            {
                mix.add((Pin(number), Body::new(Vec2::new(x, y), 0.5)));
            }
        },
        |app| {
            app.insert_resource(Field::wrapping(Vec2::splat(1000.0)))
                .add_systems(Step, trace_touches::<Ball, Pin>.in_set(MixSystems::Meet));
        },
    );
    game.run_steps(1);
    assert_eq!(traced(&mut game), "0-2 0-3 0-1 | 0-2");
    assert!(game.single::<Body, With<Ball>>().center.abs_diff_eq(Vec2::new(200.0, 5.0), 0.01));
}

#[test]
fn each_pair_meets_once_even_where_the_two_types_overlap() {
    let heap = |mix: &mut Transaction| {
        let body = Body::new(Vec2::ZERO, 1.0);
        mix.add((Ball(1), body)).add((Ball(2), body)).add((Pin(3), body));
    };
    let mut same = table(heap, |app| _ = app.add_systems(Step, trace_touches::<Ball, Ball>));
    same.run_steps(1);
    assert_eq!(traced(&mut same), "1-2 | 1-2");
    let mut any = table(heap, |app| _ = app.add_systems(Step, trace_touches::<Ball, Body>));
    any.run_steps(1);
    assert_eq!(traced(&mut any), "1-2 1-3 2-3 | 1-2");
}
