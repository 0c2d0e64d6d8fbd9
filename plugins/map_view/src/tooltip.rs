//! What the view says of the cell that is pointed at.

use std::cmp::Reverse;

use bevy::prelude::*;
use troupe_levels::{Cursor, Explored, Hovered, Places, Position};

use crate::{Glyph, Light, MapFocus, MapView};

/// What is at the cursor, or else under the mouse: the `Name` of each entity in sight that has a
/// [`Glyph`], topmost first, and then the terrain's. Add to it in `MapViewSystems::Describe`.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct MapTooltip {
    /// Where it is about. There is none for a cell that was never seen.
    pub position: Option<Position>,
    /// The words, each with its colour and with the entity that they name.
    pub lines: Vec<(Color, String, Option<Entity>)>,
}

pub(crate) fn describe(
    (cursor, hovered, view): (Res<Cursor>, Res<Hovered>, Res<MapView>),
    places: Places,
    named: Query<(&Name, &Glyph)>,
    explored: Query<&Explored, With<MapFocus>>,
    mut tooltip: ResMut<MapTooltip>,
) {
    *tooltip = default();
    // A cursor that only offers the cells around it would hide them with words about itself.
    let pointed =
        cursor.position.filter(|at| cursor.cells.is_empty() || cursor.cells.contains(&at.cell));
    let Some(at) = pointed.or(hovered.0).filter(|at| view.level() == Some(at.level)) else {
        return;
    };
    let (Some(tile), Some(level)) = (view.tile(at.cell), places.levels.get(at.level)) else {
        return;
    };
    let is_lit = tile.light == Light::Lit;
    let here = places.occupancy.at(at).filter(|_| is_lit);
    let mut things: Vec<_> =
        here.filter_map(|who| Some((who, named.get(who.entity).ok()?))).collect();
    things.sort_by_key(|(who, (_, glyph))| Reverse((glyph.layer, who.id)));
    tooltip.position = Some(at);
    tooltip.lines.extend(
        things
            .into_iter()
            .map(|(who, (name, glyph))| (glyph.color, name.to_string(), Some(who.entity))),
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
