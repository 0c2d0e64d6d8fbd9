//! Tiled's `.tmx`, as the `tiled` crate reads it.

mod outline;
mod screening;
mod tile_data;
mod traits;

use std::{collections::HashMap, io::Cursor, path::Path};

use ::tiled::{
    ChunkData, LayerTile, LayerTileData, LayerType, Loader, Map, Object, ObjectAlignment,
    ObjectLayer, ObjectShape, ResourceReader, TileLayer,
};
use bevy_math::{IRect, IVec2, Rot2, Vec2};

use super::{Layer, Legend, MapError, MapFile, Spawn, as_text, check_tiles};
use crate::{Grid, cells_in};
use traits::Traits;

type Read<'a> = &'a mut dyn FnMut(&Path) -> Result<Vec<u8>, MapError>;

struct Files<'a> {
    read: Read<'a>,
    /// Those of the map's own tilesets, which the crate does not tell.
    first_ids: Option<Vec<u32>>,
}

impl ResourceReader for Files<'_> {
    type Resource = Cursor<Vec<u8>>;
    type Error = MapError;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource, MapError> {
        if path.extension().is_some_and(|ending| {
            ["tsj", "tj", "json"].iter().any(|json| ending.eq_ignore_ascii_case(json))
        }) {
            return Err(
                MapError::of("JSON is not supported. Export it as `.tsx` or `.tx`.").in_file(path)
            );
        }
        // Tiled on Windows takes either slash.
        let mended =
            path.to_str().filter(|_| self.first_ids.is_some()).map(|path| path.replace('\\', "/"));
        let path = mended.as_deref().map_or(path, Path::new);
        let screened = as_text(&(self.read)(path)?)
            .and_then(|text| screening::screen(text, self.first_ids.is_none()));
        let (xml, first_ids) = screened.map_err(|error| error.in_file(path))?;
        self.first_ids.get_or_insert(first_ids);
        Ok(Cursor::new(xml))
    }
}

/// A layer with what its groups pass down to it.
struct Sheet<'a> {
    name: String,
    traits: Traits,
    offset: Vec2,
    contents: Contents<'a>,
}

enum Contents<'a> {
    Tiles(TileLayer<'a>),
    Objects(ObjectLayer<'a>),
}

pub(super) fn parse(path: &Path, legend: &Legend, read: Read) -> Result<MapFile, MapError> {
    let mut loader = Loader::with_reader(Files { read, first_ids: None });
    let map = loader.load_tmx_map(path).map_err(|error| match error {
        ::tiled::Error::ResourceLoadingError { err, .. } if err.is::<MapError>() => {
            err.downcast().map_or_else(damaged, |error| *error)
        }
        other => damaged(other),
    })?;
    let first_ids = loader.into_inner().1.first_ids.unwrap_or_default();

    let mut sheets = Vec::new();
    for layer in map.layers() {
        flatten(layer, &Traits::default(), Vec2::ZERO, legend, &mut sheets)?;
    }
    let tile_layers = || {
        sheets.iter().filter_map(|sheet| match &sheet.contents {
            Contents::Tiles(tiles) => Some(tiles),
            Contents::Objects(_) => None,
        })
    };
    let used = tile_layers().filter_map(extent).reduce(|a, b| a.union(b));
    let (origin, size) = match used {
        Some(used) => (
            used.min,
            Grid::checked_size(i64::from(used.width()) + 1, i64::from(used.height()) + 1)?,
        ),
        None => (IVec2::ZERO, Grid::checked_size(map.width.into(), map.height.into())?),
    };
    check_tiles(size.element_product() as usize * tile_layers().count().max(1))?;

    let file = Grid::new(size, legend.plain(true))?.into();
    let mut reading = Reading { map: &map, legend, first_ids, origin, file };
    for sheet in &sheets {
        match &sheet.contents {
            Contents::Tiles(tiles) => reading.lay_tiles(sheet, tiles)?,
            Contents::Objects(objects) => {
                objects.objects().try_for_each(|object| reading.place(sheet, object))?
            }
        }
    }
    let mut file = reading.file;
    for &(mark, cell) in &file.marks {
        if let Some((_, beneath)) =
            legend.mark(&mark.to_string()).filter(|_| !file.grid.is_walkable(cell))
        {
            file.grid.set(cell, beneath)?;
        }
    }
    Ok(file)
}

fn damaged(error: impl std::fmt::Display) -> MapError {
    MapError::of(format!("it is no whole Tiled map: {error}. Open it in Tiled and save it again."))
}

fn flatten<'a>(
    layer: ::tiled::Layer<'a>,
    outer: &Traits,
    offset: Vec2,
    legend: &Legend,
    sheets: &mut Vec<Sheet<'a>>,
) -> Result<(), MapError> {
    let traits = Traits::of_layer(&layer, legend)?.or(outer);
    let offset = offset + Vec2::new(layer.offset_x, layer.offset_y);
    let contents = match layer.layer_type() {
        LayerType::Tiles(tiles) => Contents::Tiles(tiles),
        LayerType::Objects(objects) => Contents::Objects(objects),
        LayerType::Image(_) => return Ok(()),
        LayerType::Group(group) => {
            return group
                .layers()
                .try_for_each(|inner| flatten(inner, &traits, offset, legend, sheets));
        }
    };
    sheets.push(Sheet { name: layer.name.clone(), traits, offset, contents });
    Ok(())
}

/// The box around the tiles of an infinite layer.
fn extent(layer: &TileLayer) -> Option<IRect> {
    let TileLayer::Infinite(layer) = layer else { return None };
    let side = IVec2::new(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
    let cells = layer.chunks().flat_map(|(place, _)| {
        let min = IVec2::from(place) * side;
        cells_in(IRect { min, max: min + side - 1 })
    });
    let used = cells.filter(|cell| layer.get_tile_data(cell.x, cell.y).is_some());
    used.map(|cell| IRect { min: cell, max: cell }).reduce(|a, b| a.union(b))
}

struct Reading<'a> {
    map: &'a Map,
    legend: &'a Legend,
    first_ids: Vec<u32>,
    /// Tiled's coordinates of the grid's first cell.
    origin: IVec2,
    file: MapFile,
}

impl Reading<'_> {
    fn lay_tiles(&mut self, sheet: &Sheet, layer: &TileLayer) -> Result<(), MapError> {
        let (mut tiles, mut known) = (Vec::new(), HashMap::new());
        for cell in self.file.grid.cells() {
            let tile = layer.get_tile(self.origin.x + cell.x, self.origin.y + cell.y);
            tiles.push(tile.as_ref().map_or(0, |tile| self.global_id(tile)));
            let Some(tile) = tile else { continue };
            let traits = known
                .entry((tile.tileset_index(), tile.id()))
                .or_insert_with(|| self.traits_of(&tile, sheet));
            traits.as_ref().map_err(Clone::clone)?.apply(&mut self.file.grid, cell, self.legend)?;
        }
        let nonempty = tiles.iter().filter(|&&tile| tile != 0).count();
        self.file.layers.push(Layer { name: sheet.name.clone(), tiles, nonempty });
        Ok(())
    }

    fn traits_of(&self, tile: &LayerTile, sheet: &Sheet) -> Result<Traits, MapError> {
        let own = tile.get_tile().map(|data| Traits::of_tile(&data, tile.id(), self.legend));
        let tileset = Traits::of_tileset(tile.get_tileset(), self.legend)?;
        Ok(own.transpose()?.unwrap_or_default().or(&tileset).or(&sheet.traits))
    }

    fn global_id(&self, tile: &LayerTileData) -> u32 {
        let flips = u32::from(tile.flip_h) << 31
            | u32::from(tile.flip_v) << 30
            | u32::from(tile.flip_d) << 29;
        flips | (self.first_ids.get(tile.tileset_index()).unwrap_or(&1) + tile.id())
    }

    fn place(&mut self, sheet: &Sheet, object: Object) -> Result<(), MapError> {
        let size = match object.shape {
            ObjectShape::Rect { width, height }
            | ObjectShape::Ellipse { width, height }
            | ObjectShape::Capsule { width, height } => Vec2::new(width, height).abs(),
            _ => Vec2::ZERO,
        };
        let tile = object.get_tile();
        let anchor =
            tile.as_ref().map_or(Vec2::ZERO, |tile| anchor(tile.get_tileset().object_alignment));
        let (place, turn) =
            (sheet.offset + Vec2::new(object.x, object.y), Rot2::degrees(object.rotation));
        let side = Vec2::new(self.map.tile_width as f32, self.map.tile_height as f32);
        let in_cells = |point: Vec2| {
            ((place + turn * (point - anchor * size)) / side)
                .clamp(Vec2::splat(-1e8), Vec2::splat(1e8))
                - self.origin.as_vec2()
        };
        let cell = in_cells(size / 2.0).floor().as_ivec2();

        let class = class_of(&object);
        let mark = [&object.name, &class].into_iter().find_map(|name| self.legend.mark(name));
        if let Some((mark, _)) = mark {
            let outside = || {
                MapError::of(format!("the object {} is outside the map. Move it in.", object.id()))
            };
            self.file
                .marks
                .push((mark, self.file.grid.index(cell).map(|_| cell).ok_or_else(outside)?));
        } else {
            let traits = Traits::of_object(&object, &class, self.legend)?.or(&sheet.traits);
            if traits != Traits::default() {
                let corners: Vec<_> =
                    outline::corners(&object.shape, size).into_iter().map(in_cells).collect();
                let is_line = matches!(object.shape, ObjectShape::Polyline { .. });
                let mut cells = outline::covered(&corners, is_line, &self.file.grid).into_iter();
                cells.try_for_each(|cell| traits.apply(&mut self.file.grid, cell, self.legend))?;
            }
        }
        self.file.spawns.push(Spawn { name: object.name.clone(), class, cell });
        Ok(())
    }
}

/// Its own, or else its tile's, or else that tile's tileset's.
fn class_of(object: &Object) -> String {
    let tile = object.get_tile();
    let classes = [
        Some(object.user_type.clone()),
        tile.as_ref().and_then(|tile| Some(tile.get_tile()?.user_type.clone())),
        tile.as_ref().map(|tile| tile.get_tileset().user_type.clone()),
    ];
    classes.into_iter().flatten().find(|class| !class.is_empty()).unwrap_or_default()
}

/// The point of a tile object that its position names, from its top left corner.
fn anchor(alignment: ObjectAlignment) -> Vec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Unspecified | TopLeft | Left | BottomLeft => 0.0,
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        Unspecified | BottomLeft | Bottom | BottomRight => 1.0,
    };
    Vec2::new(x, y)
}
