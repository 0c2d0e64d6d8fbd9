//! Drift and a teleport both move one ship, and neither can overwrite the other: each sends a
//! message, and the position's one writer applies their sum. No order is written anywhere.
//!
//! Space teleports. Try `--check` and `--graph mermaid`.

use std::ops::AddAssign;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

const FIELD: Vec2 = Vec2::new(1280.0, 720.0);
const JUMP: f32 = 180.0;

fn main() -> AppExit {
    launch("ship", |launch: &Launch| {
        let mut app = launch.app()?;
        app.add_plugins((PlayerPlugin, DebugUiPlugin::default()))
            .insert_resource(Clock::hz(60))
            .register_state::<Place>("place")
            .register_state::<Velocity>("velocity")
            .add_channel::<To<Motion>>()
            .add_bindings(
                Bindings::default().action("Teleport", Teleport).once().key(KeyCode::Space),
            )
            .add_bot(|_: Think, progress: Res<Progress>| {
                progress.steps.is_multiple_of(90).then(|| Teleport.into())
            })
            .add_systems(Start, launch_ship)
            // The reader is added ahead of its writers, and still runs after them.
            .add_systems(Step, apply_motion)
            .add_module("drift", |app: &mut App| _ = app.add_systems(Step, drift))
            .add_module("teleport", |app: &mut App| {
                _ = app.add_rule("teleport", can_teleport, teleport)
            })
            .add_systems(EguiPrimaryContextPass, draw);
        Ok(app)
    })
}

#[derive(Component, Serialize, Deserialize)]
struct Place(Vec2);

#[derive(Component, Serialize, Deserialize)]
struct Velocity(Vec2);

#[derive(Clone, Debug)]
struct Motion(Vec2);

impl AddAssign for Motion {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Teleport;

fn launch_ship(mut commands: Commands) {
    commands.spawn((Seat(0), Place(FIELD / 2.0), Velocity(Vec2::new(120.0, -45.0))));
}

fn drift(ships: Query<(&Id, &Velocity)>, time: Res<Time>, mut motion: MessageWriter<To<Motion>>) {
    for (&id, velocity) in ships {
        motion.write(To(id, Motion(velocity.0 * time.delta_secs())));
    }
}

fn can_teleport(act: Act<Teleport>, ships: Query<&Velocity>) -> Result<(), Refusal> {
    ships.get(act.actor()?)?;
    Ok(())
}

fn teleport(
    act: Act<Teleport>,
    ships: Query<(&Id, &Velocity)>,
    mut motion: MessageWriter<To<Motion>>,
) -> Result {
    let (&id, velocity) = ships.get(act.actor()?)?;
    motion.write(To(id, Motion(velocity.0.normalize_or_zero() * JUMP)));
    Ok(())
}

fn apply_motion(mut totals: Totals<Motion>, mut places: Query<&mut Place>) -> Result {
    for (ship, Motion(by)) in totals.read() {
        let mut place = places.get_mut(ship)?;
        place.0 = (place.0 + by).rem_euclid(FIELD);
    }
    Ok(())
}

fn draw(mut panels: Panels, ships: Query<(&Place, &Velocity)>) {
    panels.room(|ui| {
        ui.label("Space teleports. F12 switches the drift and the teleport off and on.");
        let room = ui.clip_rect();
        for (place, velocity) in ships {
            let centre = room.lerp_inside((place.0 / FIELD).to_array());
            let heading = velocity.0.normalize_or(Vec2::X);
            let hull = [
                Vec2::new(20.0, 0.0),
                Vec2::new(-13.0, 12.0),
                Vec2::new(-7.0, 0.0),
                Vec2::new(-13.0, -12.0),
            ];
            let hull = hull.map(|corner| centre + heading.rotate(corner).to_array().into());
            ui.painter().add(egui::Shape::closed_line(hull.to_vec(), (2.0, egui::Color32::WHITE)));
        }
    });
}
