//! Works out what the room shows. The cost follows the room's size, not the level's.

use bevy::prelude::*;
use troupe_grid::cells_in;
use troupe_levels::{Cursor, Explored, InView, LevelId, Places, Position, Sight};
use troupe_modules::KeepAwake;
use troupe_screen::Screen;

use crate::{
    Figure, Glyph, Look, MapFocus, MapStyle, MapView,
    light::{Lamps, lit, remembered},
    sightings::Sightings,
    slides::Slides,
};

/// How much darker the edge of sight is than its middle.
const FALLOFF: f32 = 0.25;

pub(crate) fn compose_map(
    focus: Query<(Entity, &Position, Option<(&Explored, &InView, &Sight)>), With<MapFocus>>,
    glyphs: Query<&Glyph>,
    places: Places,
    (screen, style, cursor, time): (Res<Screen>, Res<MapStyle>, Res<Cursor>, Res<Time<Real>>),
    (mut slides, mut sightings): (Local<Slides>, ResMut<Sightings>),
    mut shown: ResMut<MapView>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let focus = focus.iter().next();
    let id = focus.map_or(LevelId::default(), |(_, position, _)| position.level);
    let Some(grid) = places.levels.get(id).map(|level| &level.grid) else {
        shown.set_if_neq(MapView::default());
        return;
    };
    slides.begin_frame(time.elapsed(), style.slide);
    let centre = focus.map_or(grid.size() / 2, |(_, position, _)| position.cell);
    let lag = focus.map_or(Vec2::ZERO, |(entity, &position, _)| slides.offset(entity, position));
    let eyes = focus.and_then(|(.., eyes)| eyes).filter(|_| !style.reveals_all);
    let mut view = frame(&screen, &style, id, grid.size(), centre.as_vec2() + lag, &cursor);
    let area = IRect::from_corners(view.first, view.first + view.size - 1);
    let looks: Vec<_> = grid.palette().iter().map(|terrain| style.look_of(terrain)).collect();
    let is_lit = |cell| eyes.is_none_or(|(_, in_view, _)| in_view.contains(id.at(cell)));

    let occupants = places.occupancy.within(id, area).filter(|who| is_lit(who.cell));
    let mut figures: Vec<_> =
        occupants.filter_map(|who| Some((who, glyphs.get(who.entity).ok()?))).collect();
    figures.retain(|(who, glyph)| {
        grid.id(who.cell).is_some_and(|id| glyph.layer >= looks[usize::from(id.0)].layer)
    });
    figures.sort_by_key(|(who, glyph)| (glyph.layer, who.id));
    let fixed =
        cells_in(area).filter_map(|cell| Some((cell, looks[usize::from(grid.id(cell)?.0)].glow)));
    let lamps = Lamps::new(
        grid,
        style.ambient,
        fixed.chain(figures.iter().map(|(who, glyph)| (who.cell, glyph.glow))),
    );

    if eyes.is_some() {
        cells_in(area)
            .filter(|&cell| is_lit(cell))
            .for_each(|cell| _ = sightings.remove(&id.at(cell)));
        let things = figures.iter().filter(|(who, _)| !who.is_solid);
        sightings.extend(things.map(|&(who, &glyph)| (id.at(who.cell), glyph)));
    }
    let tile = |cell: IVec2| match eyes {
        Some((explored, ..)) if !is_lit(cell) => {
            let look = *looks.get(usize::from(explored.remembered(id.at(cell))?.0))?;
            let lying = |&Glyph { glyph, sprite, color, .. }| Look { glyph, sprite, color, ..look };
            Some(remembered(sightings.get(&id.at(cell)).map_or(look, lying), cell, style.ambient))
        }
        _ => {
            let reach = eyes.map_or(0.0, |(.., sight)| {
                (cell - centre).as_vec2().length() / (sight.0 as f32 + 0.5)
            });
            Some(lit(
                looks[usize::from(grid.id(cell)?.0)],
                cell,
                lamps.at(cell) * (1.0 - FALLOFF * reach * reach),
            ))
        }
    };
    view.tiles = cells_in(area).map(tile).collect();

    for (who, glyph) in figures {
        let Some(tile) = view.index(who.cell).and_then(|index| view.tiles[index].as_mut()) else {
            continue;
        };
        if tile.entity.replace(who.entity).is_some() {
            view.figures.retain(|below| below.cell != who.cell);
        }
        (tile.glyph, tile.sprite, tile.color) = (glyph.glyph, glyph.sprite, glyph.color);
        let offset = slides.offset(who.entity, id.at(who.cell));
        view.figures.push(Figure { entity: who.entity, cell: who.cell, offset, glyph: *glyph });
    }
    if shown.set_if_neq(view) {
        awake.write(KeepAwake);
    }
}

/// Centres the focus, but keeps the cursor in view and the room filled, and centres a level that fits.
fn frame(
    screen: &Screen,
    style: &MapStyle,
    level: LevelId,
    cells: IVec2,
    mut focus: Vec2,
    cursor: &Cursor,
) -> MapView {
    let snap = |logical: Vec2| (logical * screen.scale).round() / screen.scale;
    let world_cell = style.cell_size.clamp(4.0, 256.0);
    let screen_cell = snap(Vec2::splat(world_cell)).x.max(1.0);
    let (room, whole) = (screen.room(), cells.as_vec2() * screen_cell);
    if let Some(cursor) = cursor.position.map(|position| position.cell.as_vec2()) {
        let reach = (room.half_size() / screen_cell - 0.5).max(Vec2::ZERO);
        focus = focus.clamp(cursor - reach, cursor + reach);
    }
    let following = room.center() - (focus + 0.5) * screen_cell;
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
        room,
        origin,
        screen_cell,
        world_cell,
        scale: screen.scale,
        ..default()
    }
}
