//! Draws the [`MapView`] as two of Bevy's tile map chunks, for cells and for their glyphs, and a
//! sprite for each figure.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    sprite_render::{
        AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData, update_tilemap_chunk_indices,
    },
};
use troupe_modules::{KeepAwake, OwnedBy};
use troupe_screen::{EguiPrimaryContextPass, Icons, Screen, bevy_egui::EguiContexts};

use crate::{
    MapStyle, MapView, MapViewPlugin, MapViewSystems, TileSheet,
    font::{Alphabet, Sign, picture},
};

/// The camera that the map view moves. If none has this, it takes the first 2D camera.
///
/// The map is drawn at `z` -2 to -0.5, so sprites at 0 are above it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct MapCamera;

#[derive(Component, Clone, Copy, PartialEq)]
enum Layer {
    Cells = -2,
    Glyphs = -1,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (aim_camera, place_figures, paint_map.before(update_tilemap_chunk_indices))
            .in_set(MapViewSystems::Draw)
            .run_if(any_with_component::<Camera2d>),
    )
    .add_systems(EguiPrimaryContextPass, lend_tiles.run_if(resource_changed::<MapStyle>));
}

fn lend_tiles(
    mut contexts: EguiContexts,
    style: Res<MapStyle>,
    mut icons: ResMut<Icons>,
    mut lent: Local<Option<TileSheet>>,
) {
    let shown = style.sheet.as_ref().filter(|_| style.uses_sheet);
    if lent.as_ref() != shown
        && let Ok(context) = contexts.ctx_mut()
    {
        (icons.sheet, *lent) = (shown.and_then(|sheet| sheet.for_icons(context)), shown.cloned());
    }
}

fn aim_camera(
    cameras: Query<
        (&mut Transform, &mut Projection, Has<MapCamera>),
        (With<Camera2d>, Without<troupe_referee::Id>),
    >,
    view: Res<MapView>,
    screen: Res<Screen>,
) {
    let Some((mut transform, mut projection, _)) =
        cameras.into_iter().min_by_key(|(.., is_chosen)| !is_chosen)
    else {
        return;
    };
    transform.translation = view.screen_to_world(screen.size / 2.0).extend(transform.translation.z);
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = view.zoom_out();
    }
}

fn paint_map(
    mut layers: Query<
        (Entity, &Layer, &mut TilemapChunkTileData, &mut Transform),
        Without<troupe_referee::Id>,
    >,
    view: Res<MapView>,
    style: Res<MapStyle>,
    mut images: ResMut<Assets<Image>>,
    mut alphabet: Local<Alphabet>,
    mut built_for: Local<(IVec2, u32, usize, Option<TileSheet>)>,
    mut awake: MessageWriter<KeepAwake>,
    mut commands: Commands,
) {
    if !view.is_changed() && !style.is_changed() {
        return;
    }
    awake.write(KeepAwake);
    let is_blank = view.level.is_none() || !style.draws_glyphs;
    let cells = tile_data(&view, |tile| Some(Alphabet::solid(tile.background.into())));
    let glyphs = tile_data(&view, |tile| {
        let sign = (tile.glyph, tile.sprite.filter(|_| style.uses_sheet));
        (tile.entity.is_none() && sign != (' ', None))
            .then(|| (alphabet.index(sign), tile.color.into()))
    });
    let mut data = [(Layer::Cells, cells), (Layer::Glyphs, glyphs)];
    let middle =
        (view.cell_to_world(view.first) + view.cell_to_world(view.first + view.size - 1)) / 2.0;
    let place = |layer: Layer| {
        Transform::from_translation(middle.extend(f32::from(layer as i8)))
            .with_scale(Vec2::splat(view.world_cell).extend(1.0))
    };

    let side = side_in_pixels(&view);
    let needed = (view.size, side, alphabet.len(), style.sheet.clone());
    if std::mem::replace(&mut *built_for, needed.clone()) == needed
        && !layers.is_empty()
        && !is_blank
    {
        for (_, &layer, mut tiles, mut transform) in &mut layers {
            tiles.0 = std::mem::take(&mut data[usize::from(layer == Layer::Glyphs)].1);
            *transform = place(layer);
        }
        return;
    }
    // A chunk's size and tile set are fixed, so a change of either takes new ones.
    layers.iter().for_each(|(entity, ..)| commands.entity(entity).despawn());
    if !is_blank {
        let tileset = images.add(alphabet.tile_set(style.sheet.as_ref(), side));
        for (layer, tiles) in data {
            let chunk = TilemapChunk {
                chunk_size: view.size.as_uvec2(),
                tile_display_size: UVec2::ONE,
                tileset: tileset.clone(),
                alpha_mode: AlphaMode2d::Blend,
            };
            commands.spawn((
                chunk,
                TilemapChunkTileData(tiles),
                layer,
                place(layer),
                OwnedBy::module(MapViewPlugin::NAME),
            ));
        }
    }
}

#[derive(Component)]
struct FigureSprite;

fn place_figures(
    sprites: Query<
        (Entity, &mut Sprite, &mut Transform),
        (With<FigureSprite>, Without<troupe_referee::Id>),
    >,
    (view, style): (Res<MapView>, Res<MapStyle>),
    mut images: ResMut<Assets<Image>>,
    mut pictures: Local<HashMap<Sign, Handle<Image>>>,
    mut drawn_for: Local<(u32, Option<TileSheet>)>,
    mut commands: Commands,
) {
    if !view.is_changed() && !style.is_changed() {
        return;
    }
    let (side, mut spare) = (side_in_pixels(&view), sprites.into_iter());
    let needed = (side, style.sheet.clone());
    if *drawn_for != needed {
        *drawn_for = needed;
        pictures.clear();
    }
    for (place, figure) in view.figures().filter(|_| style.draws_glyphs) {
        let sign = (figure.glyph.glyph, figure.glyph.sprite.filter(|_| style.uses_sheet));
        let image = pictures
            .entry(sign)
            .or_insert_with(|| images.add(picture(&[sign], style.sheet.as_ref(), side)));
        let custom_size = Some(Vec2::splat(view.world_cell));
        let sprite =
            Sprite { image: image.clone(), color: figure.glyph.color, custom_size, ..default() };
        let transform = Transform::from_translation(place.extend(-0.5));
        match spare.next() {
            Some((_, mut old, mut old_place)) => (*old, *old_place) = (sprite, transform),
            None => {
                _ = commands.spawn((
                    sprite,
                    transform,
                    FigureSprite,
                    OwnedBy::module(MapViewPlugin::NAME),
                ))
            }
        }
    }
    spare.for_each(|(entity, ..)| commands.entity(entity).despawn());
}

fn side_in_pixels(view: &MapView) -> u32 {
    (view.screen_cell * view.scale).round() as u32
}

/// A chunk's rows go upwards, and the view's downwards.
fn tile_data(
    view: &MapView,
    mut pick: impl FnMut(&crate::Tile) -> Option<(u16, LinearRgba)>,
) -> Vec<Option<TileData>> {
    let tiles = view.tiles.rchunks(view.size.x.max(1) as usize).flatten();
    let picked = tiles.map(|tile| tile.as_ref().and_then(&mut pick));
    // The chunk's shader takes the tint's sRGB bytes for linear values, so give it linear ones there.
    let data = |(tileset_index, tint): (u16, LinearRgba)| TileData {
        tileset_index,
        color: Srgba::from_vec4(tint.to_vec4()).into(),
        ..default()
    };
    picked.map(|tile| tile.map(data)).collect()
}
