//! Draws over the game what the player cannot see.

#[cfg(feature = "map_view")]
mod map;

use bevy::prelude::*;
use troupe_screen::{EguiPrimaryContextPass, bevy_egui::EguiContexts, egui};

use crate::{DebugUiSystems, panel, widgets::hint};

/// Which are ticked.
#[derive(Resource, Default)]
struct Overlays {
    #[cfg(feature = "map_view")]
    map: Option<map::Ticks>,
    shapes: Option<bool>,
}

pub(crate) fn add(app: &mut App) {
    let mut overlays = Overlays::default();
    #[cfg(feature = "mix")]
    if app.world().contains_resource::<troupe_mix::Field>() {
        overlays.shapes = Some(false);
    }
    let applies = overlays.shapes.is_some();
    #[cfg(feature = "map_view")]
    let applies = map::add(app, &mut overlays) || applies;
    if applies {
        panel::add(
            app.insert_resource(overlays),
            "Overlays",
            "Draws sight, paths, scent and shapes",
            show,
            |app: &mut App| {
                let paint = context.pipe(paint).in_set(DebugUiSystems);
                #[cfg(feature = "map_view")]
                let paint = paint.before(troupe_map_view::MapViewSystems::Draw);
                app.add_systems(EguiPrimaryContextPass, paint);
            },
        );
    }
}

fn context(mut contexts: EguiContexts) -> Option<egui::Context> {
    contexts.ctx_mut().ok().cloned()
}

fn paint(In(context): In<Option<egui::Context>>, world: &mut World) {
    let Some(context) = context else { return };
    // Whatever they lack, the app does not have.
    #[cfg(feature = "map_view")]
    let _ = world.run_system_cached_with(map::paint, context.clone());
    #[cfg(feature = "mix")]
    let _ = world.run_system_cached_with(paint_shapes, context);
}

fn show(InMut(ui): InMut<egui::Ui>, mut overlays: ResMut<Overlays>) {
    #[cfg(feature = "map_view")]
    overlays.map.iter_mut().for_each(|ticks| ticks.show(ui));
    if let Some(shapes) = &mut overlays.shapes {
        ui.checkbox(shapes, "Collision shapes");
        hint(ui, "Each body's circle, and where a quarter of a second takes it.");
    }
}

#[cfg(feature = "mix")]
fn paint_shapes(
    In(context): In<egui::Context>,
    overlays: Res<Overlays>,
    whereabouts: crate::place::Whereabouts,
) {
    const MOST: usize = 3000;
    let canvas = whereabouts.canvas(&context);
    let point = |at: Vec2| whereabouts.project(at.extend(0.0)).map(|at| canvas.point(at));
    let bodies = whereabouts.bodies.iter().take_while(|_| overlays.shapes == Some(true));
    let shown = bodies.filter_map(|(_, body)| {
        Some((body, point(body.center).filter(|&at| canvas.painter.clip_rect().contains(at))?))
    });
    for (body, middle) in shown.take(MOST) {
        if let (Some(rim), Some(ahead)) =
            (point(body.center + Vec2::X * body.radius), point(body.center + body.velocity / 4.0))
        {
            canvas.painter.circle_stroke(
                middle,
                rim.distance(middle),
                (1.0, crate::widgets::GREEN),
            );
            canvas.painter.line_segment([middle, ahead], (1.0, crate::widgets::GOLD));
        }
    }
}
