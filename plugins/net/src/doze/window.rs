//! Draws nothing in a frame that only a keep-alive packet has woken. The window keeps its picture.

use std::time::Duration;

use bevy::{
    camera::CameraUpdateSystems,
    prelude::*,
    window::{RequestRedraw, WindowEvent},
    winit::{UpdateMode, WinitSettings},
};
use troupe_modules::KeepAwake;

use crate::wire::Wire;

/// For whatever changes with time and tells nobody.
const LONGEST_STILL: Duration = Duration::from_secs(30);

/// A camera that is off for this one frame.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Resting;

pub(super) fn plugin(app: &mut App) {
    let is_linked = resource_exists::<Wire>.and_then(resource_exists::<WinitSettings>);
    app.add_systems(First, wake_cameras)
        .add_systems(PostUpdate, rest_cameras.before(CameraUpdateSystems).run_if(is_linked));
}

fn rest_cameras(
    (mut awake, mut events, mut redraws): (
        MessageReader<KeepAwake>,
        MessageReader<WindowEvent>,
        MessageReader<RequestRedraw>,
    ),
    (settings, time): (Res<WinitSettings>, Res<Time<Real>>),
    mut drawn: Local<Duration>,
    cameras: Query<(Entity, &mut Camera)>,
    mut commands: Commands,
) {
    let has_cause = awake.read().count() + events.read().count() + redraws.read().count() > 0;
    if has_cause
        || settings.focused_mode == UpdateMode::Continuous
        || time.elapsed() > *drawn + LONGEST_STILL
    {
        *drawn = time.elapsed();
        return;
    }
    for (entity, mut camera) in cameras.into_iter().filter(|(_, camera)| camera.is_active) {
        camera.is_active = false;
        commands.entity(entity).insert(Resting);
    }
}

fn wake_cameras(cameras: Query<(Entity, &mut Camera), With<Resting>>, mut commands: Commands) {
    for (entity, mut camera) in cameras {
        camera.is_active = true;
        commands.entity(entity).remove::<Resting>();
    }
}
