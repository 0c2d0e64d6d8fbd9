//! Ties the screen to a real window and to egui.

use bevy::{
    prelude::*,
    render::RenderPlugin,
    window::{PrimaryWindow, RequestRedraw, WindowEvent},
};
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};
use troupe_modules::{Findings, KeepAwake};

use crate::{Capture, Screen, ScreenSystems};

/// A change takes this many frames to pass through layout, egui and the render thread.
const FRAMES_TO_SETTLE: u8 = 4;
/// Shaders are loaded over the first frames, and no event says so.
const FRAMES_TO_START: u8 = 30;

pub(crate) struct DrawPlugin;

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<RenderPlugin>() {
            return;
        }
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.insert_resource(Redraws(FRAMES_TO_START))
            .add_systems(PostStartup, spawn_camera.run_if(not(any_with_component::<Camera>)))
            .add_systems(PreUpdate, measure_window.before(ScreenSystems))
            .add_systems(PostUpdate, capture_for_egui.after(EguiPostUpdateSet::EndPass))
            .add_systems(EguiPrimaryContextPass, crate::fault_box::show_fault)
            .add_systems(Last, request_redraws);
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<RenderPlugin>() && !app.world().contains_resource::<Redraws>() {
            app.world().resource::<Findings>().error(
                "Troupe's panels were added before Bevy's renderer, so they cannot draw",
                "Add `DefaultPlugins` first.",
            );
        }
    }
}

/// egui draws through the first camera, so there has to be one that no module can take away.
fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
}

fn measure_window(window: Single<&Window, With<PrimaryWindow>>, mut screen: ResMut<Screen>) {
    screen.size = window.size();
    screen.scale = window.scale_factor();
    screen.cursor = window.cursor_position();
}

fn capture_for_egui(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    screen: Res<Screen>,
    mut capture: ResMut<Capture>,
) {
    let context = context.get_mut();
    if context.egui_wants_keyboard_input() {
        capture.keyboard();
    }
    let zoom = context.pixels_per_point() / screen.scale;
    context.memory(|memory| {
        let layers = memory.areas().visible_layer_ids().into_iter();
        let floating = layers.filter(|layer| layer.order != egui::Order::Background);
        for area in floating.filter_map(|layer| memory.area_rect(layer.id)).map(|area| area * zoom)
        {
            capture.pointer(Rect::new(area.min.x, area.min.y, area.max.x, area.max.y));
        }
    });
}

/// The frames that a window which sleeps between inputs still has to run.
#[derive(Resource)]
struct Redraws(u8);

fn request_redraws(
    mut awake: MessageReader<KeepAwake>,
    mut window_events: MessageReader<WindowEvent>,
    mut redraws: ResMut<Redraws>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if awake.read().count() + window_events.read().count() > 0 {
        redraws.0 = redraws.0.max(FRAMES_TO_SETTLE);
    }
    if redraws.0 > 0 {
        redraws.0 -= 1;
        redraw.write(RequestRedraw);
    }
}
