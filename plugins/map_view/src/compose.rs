//! Works out what the room shows. The cost follows the room's size, not the level's.

use bevy::prelude::*;
use troupe_levels::{Explored, InView, LevelId, Places, Position, Sight};
use troupe_screen::Screen;

use crate::{Glyph, Light, Look, MapFocus, MapStyle, MapView, Tile};

/// How much darker the edge of sight is than its middle.
const FALLOFF: f32 = 0.25;
/// What remembered cells fade towards.
const MEMORY: Srgba = Srgba::rgb(0.055, 0.07, 0.11);

pub(crate) fn compose_map(
    focus: Query<(&Position, Option<(&Explored, &InView, &Sight)>), With<MapFocus>>,
    glyphs: Query<&Glyph>,
    places: Places,
    screen: Res<Screen>,
    style: Res<MapStyle>,
    mut shown: ResMut<MapView>,
) {
    let focus = focus.iter().next();
    let id = focus.map_or(LevelId::default(), |(position, _)| position.level);
    let Some(grid) = places.levels.get(id).map(|level| &level.grid) else {
        shown.set_if_neq(MapView::default());
        return;
    };
    let centre = focus.map_or(grid.size() / 2, |(position, _)| position.cell);
    let eyes = focus.and_then(|(_, eyes)| eyes);
    let mut view = frame(&screen, &style, id, grid.size(), centre);
    let area = IRect::from_corners(view.first, view.first + view.size - 1);
    let looks: Vec<_> = grid.palette().iter().map(|terrain| style.look_of(terrain)).collect();

    let tile = |cell: IVec2| match eyes {
        None => Some(lit(looks[usize::from(grid.id(cell)?.0)], cell, 1.0)),
        Some((_, in_view, sight)) if in_view.contains(id.at(cell)) => {
            let reach = (cell - centre).as_vec2().length() / (sight.0 as f32 + 0.5);
            Some(lit(looks[usize::from(grid.id(cell)?.0)], cell, 1.0 - FALLOFF * reach * reach))
        }
        Some((explored, ..)) => {
            Some(remembered(*looks.get(usize::from(explored.remembered(id.at(cell))?.0))?, cell))
        }
    };
    let rows = area.min.y..=area.max.y;
    view.tiles =
        rows.flat_map(|y| (area.min.x..=area.max.x).map(move |x| tile(IVec2::new(x, y)))).collect();

    let occupants = places.occupancy.within(id, area);
    let mut figures: Vec<_> =
        occupants.filter_map(|who| Some((who, glyphs.get(who.entity).ok()?))).collect();
    figures.sort_by_key(|(who, glyph)| (glyph.layer, who.id));
    for (who, glyph) in figures {
        let tile = view.index(who.cell).and_then(|index| view.tiles[index].as_mut());
        if let Some(tile) = tile.filter(|tile| tile.light == Light::Lit) {
            (tile.glyph, tile.color, tile.entity) = (glyph.glyph, glyph.color, Some(who.entity));
        }
    }
    shown.set_if_neq(view);
}

/// Centres the focus, but keeps the room filled near an edge, and centres a level that fits.
fn frame(screen: &Screen, style: &MapStyle, level: LevelId, cells: IVec2, focus: IVec2) -> MapView {
    let snap = |logical: Vec2| (logical * screen.scale).round() / screen.scale;
    let world_cell = style.cell_size.clamp(4.0, 256.0);
    let screen_cell = snap(Vec2::splat(world_cell)).x.max(1.0);
    let (room, whole) = (screen.room(), cells.as_vec2() * screen_cell);
    let following = room.center() - (focus.as_vec2() + 0.5) * screen_cell;
    let origin = snap(Vec2::select(
        whole.cmple(room.size()),
        room.center() - whole / 2.0,
        following.min(room.min).max(room.max - whole),
    ));
    MapView {
        level: Some(level),
        first: ((room.min - origin) / screen_cell).floor().as_ivec2(),
        // One more than fits, so that the size stays the same as the view moves.
        size: (room.size() / screen_cell).ceil().as_ivec2() + 1,
        tiles: Vec::new(),
        room,
        origin,
        screen_cell,
        world_cell,
    }
}

fn lit(look: Look, cell: IVec2, brightness: f32) -> Tile {
    let brightness = brightness * (1.0 - look.grain * noise(cell));
    let shade = |color: Color| Srgba::BLACK.mix(&color.to_srgba(), brightness).into();
    Tile {
        light: Light::Lit,
        glyph: look.glyph,
        color: shade(look.color),
        background: shade(look.background),
        entity: None,
    }
}

fn remembered(look: Look, cell: IVec2) -> Tile {
    let fade = |color: Color| {
        let color = color.to_srgba();
        let grey = Srgba::gray(color.to_vec3().element_sum() / 3.0).mix(&color, 0.5);
        MEMORY.mix(&grey, 0.46).into()
    };
    let tile = lit(look, cell, 1.0);
    Tile {
        light: Light::Remembered,
        color: fade(tile.color),
        background: fade(tile.background),
        ..tile
    }
}

/// A number from 0 to 1 that is fixed for each cell.
fn noise(cell: IVec2) -> f32 {
    let mixed =
        (cell.x as u32).wrapping_mul(0x9e37_79b1) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 24) as f32 / 255.0
}
