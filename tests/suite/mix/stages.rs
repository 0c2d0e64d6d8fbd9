use bevy_troupe::mix::LifetimeClock;

use super::*;

#[test]
fn the_stages_run_in_order_whatever_the_order_of_adding() {
    let mut game = table(
        |_| {},
        |app| {
            use MixSystems::*;
            for (stage, word) in
                [(Finish, "finish"), (Meet, "meet"), (Update, "update"), (Begin, "begin")]
            {
                app.add_systems(Step, note(word).in_set(stage));
            }
        },
    );
    game.run_steps(1);
    assert_eq!(traced(&mut game), "update begin meet finish");
}

#[test]
fn elapsed_time_goes_on_from_whatever_an_object_sets() {
    let wind = |mut ball: Single<&mut Elapsed, With<Ball>>| **ball = Elapsed::from_secs(-6.0);
    let mut game = table(
        |mix| _ = mix.add(Ball(1)).add(Pin(1)),
        move |app| _ = app.add_systems(Step, wind.run_if(in_step(30))),
    );
    game.run_steps(90);
    assert!((game.single::<Elapsed, With<Pin>>().secs() - 1.5).abs() < 1e-5);
    assert!((game.single::<Elapsed, With<Ball>>().secs() + 5.0).abs() < 1e-5);
}

#[test]
fn the_lifetime_clock_removes_an_object_in_the_very_step_and_nothing_expires_without_it() {
    let mortals =
        |mix: &mut Transaction| _ = mix.add((Ball(1), Lifetime(1.0))).add((Ball(2), Lifetime(2.0)));
    let mut game = table(mortals, |app| {
        let stop = |clock: Single<&Id, With<LifetimeClock>>, mut mix: Transact<RemovesAny>| {
            _ = mix.remove(**clock)
        };
        app.add_systems(Step, stop.run_if(in_step(61)));
    });
    game.run_steps(59);
    assert_eq!(balls(&mut game), [1, 2]);
    game.run_steps(1);
    assert_eq!(balls(&mut game), [2]);
    game.run_steps(200);
    assert_eq!(balls(&mut game), [2]);
}

#[test]
fn pushes_add_up_and_one_from_a_later_stage_arrives_in_the_next_step() {
    let push = |ball: Single<&Id, With<Ball>>, mut pushes: MessageWriter<To<Push>>| {
        pushes.write(To(**ball, Push { velocity: Vec2::X * 30.0, spin: 3.0, shift: Vec2::Y }));
    };
    let bounce = |ball: Single<(&Id, &Body)>, mut later: Later| {
        later.write_after(0, To(*ball.0, Push { velocity: -2.0 * ball.1.velocity, ..default() }));
    };
    let mut game = table(
        |mix| _ = mix.add((Ball(1), Body::default())),
        move |app| {
            app.add_systems(Step, (push, push, bounce.in_set(MixSystems::Meet)).run_if(in_step(1)));
        },
    );
    game.run_steps(1);
    let body = game.single::<Body, ()>();
    assert!(
        body.center.abs_diff_eq(Vec2::new(1.0, 2.0), 1e-5) && (body.angle - 0.1).abs() < 1e-5,
        "{body:?}"
    );
    game.run_steps(1);
    assert_eq!(game.single::<Body, ()>().velocity, Vec2::X * -60.0);
}

#[test]
fn the_picture_moves_evenly_at_any_frame_rate_and_stands_with_the_game() {
    #[derive(Resource, Default)]
    struct Shown(Vec<f32>);
    for rate in [30, 50, 144] {
        let mut game = table(
            |mix| _ = mix.add((Ball(1), Body::default().moving(Vec2::X * 100.0))),
            |app| {
                let show = |body: Single<&Body>, poses: Poses, mut shown: ResMut<Shown>| {
                    shown.0.push(poses.body(&body).center.x)
                };
                app.init_resource::<Shown>().add_systems(Update, show);
            },
        );
        let frame = std::time::Duration::from_secs(1) / rate;
        game.app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(frame));
        (0..40).for_each(|_| _ = game.frame());
        for pair in game.resource::<Shown>().0[1..].windows(2) {
            assert!((pair[1] - pair[0] - 100.0 / rate as f32).abs() < 1e-3, "{rate}: {pair:?}");
        }
        let center = game.still_frame().still_frame().single::<Body, ()>().center;
        assert!(game.resource::<Shown>().0.ends_with(&[center.x; 2]));
    }
}

#[test]
fn a_circle_in_a_corner_shows_in_all_four_and_every_place_wraps_into_the_field() {
    let size = Vec2::new(100.0, 50.0);
    let (field, view) = (Field::wrapping(size), Rect::from_corners(Vec2::ZERO, size));
    let copies: Vec<_> =
        field.copies(Vec2::new(1.0, 49.0), 2.0, view).map(|copy| copy.to_array()).collect();
    assert_eq!(copies, [[1.0, -1.0], [101.0, -1.0], [1.0, 49.0], [101.0, 49.0]]);
    assert_eq!(Field::OPEN.copies(Vec2::splat(-3.0), 2.0, view).count(), 0);
    assert_eq!(field.wrap(Vec2::new(-1e-9, 175.0)), Vec2::new(0.0, 25.0));
    assert_eq!(field.offset(Vec2::new(99.0, 1.0), Vec2::new(1.0, 49.0)), Vec2::new(2.0, -2.0));
}

#[test]
fn angles_agree_with_exact_trigonometry() {
    for turn in (-31..=31).map(|tenths| tenths as f32 / 10.0) {
        let exact = Vec2::new(f64::from(turn).cos() as f32, f64::from(turn).sin() as f32);
        assert!(angle::direction(turn).abs_diff_eq(exact, 1e-7));
        assert!((angle::of(exact) - turn).abs() < 1e-6);
        assert!((angle::turn(6.0, 6.0 + turn - std::f32::consts::TAU) - turn).abs() < 1e-5);
    }
}

#[test]
fn a_ball_of_any_speed_bounces_once_from_where_it_met() {
    for speed in [300.0, 60_000.0] {
        let ball = Body::new(Vec2::ZERO, 5.0).moving(Vec2::Y * speed);
        let mut game = table(
            move |mix| _ = mix.add((Ball(0), ball)).add((Pin(0), Body::new(Vec2::Y * 52.0, 5.0))),
            |app| {
                let bounce = |mut touching: Touching<Ball, Pin>, mut later: Later| {
                    touching
                        .all()
                        .filter_map(|touch| touch.bounce())
                        .for_each(|push| _ = later.write_after(0, push));
                };
                app.add_systems(Step, bounce.in_set(MixSystems::Meet));
            },
        );
        game.run_steps(30);
        let after = game.single::<Body, With<Ball>>();
        assert!(after.velocity == -ball.velocity && after.center.y < 0.0, "{after:?}");
    }
}
