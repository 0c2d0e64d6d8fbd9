//! An ordinary Bevy game, with avian2d's physics and an egui window of its own, made switchable.
//!
//! Only `main` knows of Troupe. Press F12 to switch the modules, or break one and watch the rest go on.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_troupe::{debug_ui::DebugUiPlugin, modules::prelude::*};

const MOST_CRATES: usize = 150;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, EguiPlugin::default(), DebugUiPlugin::default()))
        .insert_resource(Gravity(Vec2::NEG_Y * 900.0))
        .insert_resource(Chute {
            timer: Timer::from_seconds(0.15, TimerMode::Repeating),
            dropped: 0,
        })
        .add_systems(Startup, build_yard)
        .add_module("physics", PhysicsPlugins::default().with_length_unit(40.0))
        .add_module(Module::new("chute").needs("physics"), chute)
        .add_module("controls", controls)
        .run()
}

#[derive(Resource)]
struct Chute {
    timer: Timer,
    dropped: usize,
}

/// How many were dropped before this one.
#[derive(Component)]
struct Crate(usize);

fn block(size: Vec2, color: Color) -> impl Bundle {
    (Sprite::from_color(color, size), Collider::rectangle(size.x, size.y))
}

fn build_yard(mut commands: Commands) {
    commands.spawn(Camera2d);
    for (x, y, width, tilt) in
        [(0.0, -300.0, 900.0, 0.0), (-120.0, 60.0, 320.0, -0.35), (170.0, -110.0, 320.0, 0.3)]
    {
        let place = Transform::from_xyz(x, y, 0.0).with_rotation(Quat::from_rotation_z(tilt));
        commands.spawn((
            RigidBody::Static,
            block(Vec2::new(width, 16.0), Color::srgb(0.55, 0.58, 0.65)),
            place,
        ));
    }
}

fn chute(app: &mut App) {
    app.add_systems(FixedUpdate, drop_crates);
}

fn drop_crates(
    time: Res<Time>,
    mut chute: ResMut<Chute>,
    crates: Query<(Entity, &Crate)>,
    mut commands: Commands,
) {
    if chute.timer.tick(time.delta()).just_finished() {
        let number = chute.dropped as f32;
        let place = Transform::from_xyz(-120.0 + 90.0 * ops::sin(number * 2.4), 340.0, 0.0);
        commands.spawn((
            Crate(chute.dropped),
            RigidBody::Dynamic,
            block(Vec2::splat(24.0), Color::hsl(number * 23.0 % 360.0, 0.6, 0.6)),
            place,
        ));
        chute.dropped += 1;
    }
    for (old, _) in crates.iter().filter(|(_, old)| old.0 + MOST_CRATES < chute.dropped) {
        commands.entity(old).despawn();
    }
}

fn controls(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_controls);
}

fn show_controls(
    mut contexts: EguiContexts,
    mut gravity: ResMut<Gravity>,
    chute: Res<Chute>,
) -> Result {
    let mut is_broken = false;
    egui::Window::new("Yard")
        .anchor(egui::Align2::RIGHT_BOTTOM, [-12.0, -12.0])
        .resizable(false)
        .show(contexts.ctx_mut()?, |ui| {
            ui.label(format!("{} crates dropped. F12 switches the modules.", chute.dropped));
            ui.add(egui::Slider::new(&mut gravity.0.y, -2000.0..=0.0).text("gravity"));
            is_broken = ui.button("Break this window").clicked();
        });
    assert!(!is_broken, "you asked for it");
    Ok(())
}
