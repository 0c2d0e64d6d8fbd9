//! What the player does to the view, and what it says of the cell that is pointed at.

use bevy::{input::mouse::MouseWheel, prelude::*};
use troupe_levels::{Cursor, Explored, Hovered, MapClick, Places, Position};
use troupe_screen::{Screen, ScreenClick};

use crate::{Glyph, Light, MapFocus, MapStyle, MapView};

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

/// What is at the cursor, or else under the mouse: the `Name` of each entity in sight that has a
/// [`Glyph`], topmost first, and then the terrain's. Add to it in `MapViewSystems::Describe`.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct MapTooltip {
    /// Where it is about. There is none for a cell that was never seen.
    pub position: Option<Position>,
    /// The words, each with its colour and with the entity that they name.
    pub lines: Vec<(Color, String, Option<Entity>)>,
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

pub(crate) fn describe(
    (cursor, hovered, view): (Res<Cursor>, Res<Hovered>, Res<MapView>),
    places: Places,
    named: Query<(&Name, &Glyph)>,
    explored: Query<&Explored, With<MapFocus>>,
    mut tooltip: ResMut<MapTooltip>,
) {
    *tooltip = default();
    let Some(at) = cursor.position.or(hovered.0).filter(|at| view.level() == Some(at.level)) else {
        return;
    };
    let (Some(tile), Some(level)) = (view.tile(at.cell), places.levels.get(at.level)) else {
        return;
    };
    let is_lit = tile.light == Light::Lit;
    let here = places.occupancy.at(at).filter(|_| is_lit);
    let mut things: Vec<_> =
        here.filter_map(|who| Some((who.entity, named.get(who.entity).ok()?))).collect();
    things.sort_by_key(|(_, (_, glyph))| -glyph.layer);
    tooltip.position = Some(at);
    tooltip.lines.extend(
        things
            .into_iter()
            .map(|(entity, (name, glyph))| (glyph.color, name.to_string(), Some(entity))),
    );
    let id = if is_lit {
        level.grid.id(at.cell)
    } else {
        explored.iter().find_map(|explored| explored.remembered(at))
    };
    if let Some(terrain) = id.and_then(|id| level.grid.palette().get(usize::from(id.0))) {
        let words = format!("{}{}", terrain.name, if is_lit { "" } else { " (out of sight)" });
        tooltip.lines.push((Color::srgb_u8(200, 205, 215), words, None));
    }
}
