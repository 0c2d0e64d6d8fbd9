//! What the player does to the view: pointing, clicking and zooming.

use bevy::{input::mouse::MouseWheel, prelude::*};
use troupe_levels::{Hovered, MapClick};
use troupe_screen::{Screen, ScreenClick};

use crate::{MapStyle, MapView};

/// Whole multiples and simple fractions of small tiles.
const ZOOMS: [f32; 8] = [8.0, 12.0, 16.0, 20.0, 24.0, 36.0, 48.0, 72.0];

/// Changes the [`MapStyle`]. It suits a key binding. The mouse wheel zooms by itself.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapRequest {
    /// Larger cells.
    ZoomIn,
    /// Smaller ones.
    ZoomOut,
    /// From characters to the tile sheet, or back.
    SwitchTiles,
}

pub(crate) fn read_mouse(
    mut clicks: MessageReader<ScreenClick>,
    mut wheel: MessageReader<MouseWheel>,
    (screen, view): (Res<Screen>, Res<MapView>),
    mut last: Local<Option<Vec2>>,
    mut hovered: ResMut<Hovered>,
    mut map_clicks: MessageWriter<MapClick>,
    mut requests: MessageWriter<MapRequest>,
) {
    // A map that moves under a resting mouse points at nothing new.
    let point = screen.cursor.filter(|_| screen.is_pointer_free);
    if std::mem::replace(&mut *last, point) != point {
        hovered.set_if_neq(Hovered(point.and_then(|point| view.screen_to_position(point))));
    } else if hovered.0 != point.and_then(|point| view.screen_to_position(point)) {
        hovered.set_if_neq(Hovered(None));
    }
    for &ScreenClick { button, position } in clicks.read() {
        map_clicks.write_batch(
            view.screen_to_position(position).map(|position| MapClick { button, position }),
        );
    }
    let turned: f32 = wheel.read().map(|wheel| wheel.y).sum();
    if turned != 0.0 && point.is_some() {
        requests.write(if turned > 0.0 { MapRequest::ZoomIn } else { MapRequest::ZoomOut });
    }
}

pub(crate) fn answer_requests(
    mut requests: MessageReader<MapRequest>,
    mut style: ResMut<MapStyle>,
) {
    for request in requests.read() {
        let now = style.cell_size;
        match request {
            MapRequest::ZoomIn => {
                style.cell_size = ZOOMS.into_iter().find(|&size| size > now).unwrap_or(now)
            }
            MapRequest::ZoomOut => {
                style.cell_size = ZOOMS.into_iter().rfind(|&size| size < now).unwrap_or(now)
            }
            MapRequest::SwitchTiles => style.uses_sheet = !style.uses_sheet,
        }
    }
}
