//! Plugins that know nothing of modules.

use avian2d::prelude as avian;
use bevy::input::InputPlugin;
use bevy_troupe::player::{Control, leafwing_input_manager::prelude::*};

use super::*;

fn frames(app: &mut App, module: &str, state: ModuleState, count: u32) {
    app.world_mut().resource_mut::<Modules>().switch(module, state).unwrap();
    (0..count).for_each(|_| app.update());
}

#[test]
fn avian_stops_and_carries_on_exactly_also_after_spawns_and_despawns_meanwhile() {
    let play = |frames_off: u32| {
        let mut app = plain_app();
        app.add_plugins(TransformPlugin).add_module("physics", avian::PhysicsPlugins::default());
        let ball = |x: f32, y: f32| {
            (
                avian::RigidBody::Dynamic,
                avian::Collider::circle(0.5),
                Transform::from_xyz(x, y, 0.0),
            )
        };
        app.world_mut().spawn((avian::RigidBody::Static, avian::Collider::rectangle(40.0, 1.0)));
        let balls: Vec<_> = (0..8_u8)
            .map(|index| {
                app.world_mut()
                    .spawn(ball(f32::from(index) * 0.1, 1.1 + f32::from(index) * 1.1))
                    .id()
            })
            .collect();
        let places = |app: &App, balls: &[Entity]| {
            balls
                .iter()
                .map(|&ball| app.world().get::<Transform>(ball).unwrap().translation)
                .collect::<Vec<_>>()
        };
        start(&mut app);
        frames(&mut app, "physics", On, 40);

        let stopped = places(&app, &balls);
        frames(&mut app, "physics", Off, frames_off);
        assert_eq!(places(&app, &balls), stopped);
        app.world_mut().despawn(balls[0]);
        let late = app.world_mut().spawn(ball(-6.0, 3.0)).id();
        frames(&mut app, "physics", Off, frames_off);
        frames(&mut app, "physics", On, 150);
        assert!((places(&app, &[late])[0].y - 1.0).abs() < 0.05, "the late ball has landed");
        assert_eq!(app.world().resource::<Modules>().state("physics"), Some(On));
        places(&app, &balls[1..])
    };
    assert_eq!(play(25), play(0));
}

#[test]
fn leafwing_stops_and_finds_a_key_that_was_released_meanwhile_released() {
    let jump = Control("jump".into());
    let mut game = game(|app| {
        // Its action state freezes with it, so whoever still reads that needs it cleared.
        let clear = |states: Query<&mut ActionState<Control>>| {
            states.into_iter().for_each(|mut state| *state = default())
        };
        app.add_plugins(InputPlugin)
            .add_module("input", InputManagerPlugin::<Control>::default())
            .add_systems(OnModule::off("input"), clear);
    });
    let player = game.app.world_mut().spawn(InputMap::new([(jump.clone(), KeyCode::Space)])).id();
    let read = |game: &TestGame| {
        let state = game.app.world().get::<ActionState<Control>>(player).unwrap();
        (state.pressed(&jump), state.just_pressed(&jump))
    };
    assert_eq!(read(game.press(KeyCode::Space).frame()), (true, true));
    assert_eq!(read(game.switch("input", Off).frame()), (false, false));
    assert_eq!(
        read(game.release(KeyCode::Space).frame().press(KeyCode::Space).frame()),
        (false, false)
    );
    assert_eq!(read(game.release(KeyCode::Space).frame().switch("input", On)), (false, false));
    assert_eq!(read(game.press(KeyCode::Space).frame()), (true, true));
    assert_eq!(read(game.frame()), (true, false));
}

#[test]
fn bevys_transform_propagation_stops_and_catches_up() {
    let mut app = plain_app();
    app.add_module("transforms", TransformPlugin);
    let parent = app.world_mut().spawn(Transform::from_xyz(1.0, 0.0, 0.0)).id();
    let child = app.world_mut().spawn((Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(parent))).id();
    let x = |app: &App| app.world().get::<GlobalTransform>(child).unwrap().translation().x;
    start(&mut app);
    app.world_mut().get_mut::<Transform>(parent).unwrap().translation.x = 10.0;
    frames(&mut app, "transforms", Off, 5);
    assert_eq!(x(&app), 2.0);
    frames(&mut app, "transforms", On, 1);
    assert_eq!(x(&app), 11.0);
}
