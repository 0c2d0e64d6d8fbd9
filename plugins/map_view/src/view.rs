use bevy::prelude::*;
use troupe_levels::{LevelId, Position};

use crate::Glyph;

/// How well the focus knows a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// It is in sight.
    Lit,
    /// It was seen before, and is shown as it was then, with nothing `Solid` in it.
    Remembered,
}

/// What is shown in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Whether it is in sight.
    pub light: Light,
    /// The character of the topmost entity, or else of the terrain.
    pub glyph: char,
    /// Its picture in the tile sheet.
    pub sprite: Option<u16>,
    /// The character's colour, shaded.
    pub color: Color,
    /// The cell's colour, shaded.
    pub background: Color,
    /// The entity whose glyph it is.
    pub entity: Option<Entity>,
}

/// The topmost entity of a cell that is in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// The entity.
    pub entity: Entity,
    /// Its cell.
    pub cell: IVec2,
    /// How many cells off that it is drawn, while it glides there.
    pub offset: Vec2,
    /// How it looks.
    pub glyph: Glyph,
}

/// The cells that fill the room in this frame, and where they are.
///
/// Screen positions are in logical pixels from the window's top left corner. In the world, the
/// top left corner of cell `(0, 0)` is the origin, and rows go down the negative `y` axis.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct MapView {
    pub(crate) level: Option<LevelId>,
    pub(crate) first: IVec2,
    pub(crate) size: IVec2,
    pub(crate) tiles: Vec<Option<Tile>>,
    pub(crate) figures: Vec<Figure>,
    pub(crate) room: Rect,
    /// Where on the screen the world's origin is.
    pub(crate) origin: Vec2,
    /// A cell's side on the screen: a whole number of physical pixels.
    pub(crate) screen_cell: f32,
    pub(crate) world_cell: f32,
    /// Physical pixels to a logical one.
    pub(crate) scale: f32,
}

impl MapView {
    /// The level that is shown.
    pub fn level(&self) -> Option<LevelId> {
        self.level
    }

    /// What a cell shows. It is `None` for a cell that is unseen, or out of the view.
    pub fn tile(&self, cell: IVec2) -> Option<&Tile> {
        self.tiles[self.index(cell)?].as_ref()
    }

    /// Every cell that shows something, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, &Tile)> {
        let cell = |index: i32| self.first + IVec2::new(index % self.size.x, index / self.size.x);
        (0..)
            .zip(&self.tiles)
            .filter_map(move |(index, tile)| tile.as_ref().map(|tile| (cell(index), tile)))
    }

    /// Every entity that shows, with the place in the world at which to draw it.
    pub fn figures(&self) -> impl Iterator<Item = (Vec2, &Figure)> {
        let lag =
            |figure: &Figure| (figure.offset * self.screen_cell * self.scale).round() / self.scale;
        self.figures.iter().map(move |figure| {
            (self.screen_to_world(self.cell_to_screen(figure.cell) + lag(figure)), figure)
        })
    }

    /// The middle of a cell on the screen.
    pub fn cell_to_screen(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.screen_cell
    }

    /// The position under a point of the screen, unless that is outside the map's room.
    pub fn screen_to_position(&self, point: Vec2) -> Option<Position> {
        let cell = ((point - self.origin) / self.screen_cell).floor().as_ivec2();
        self.level.filter(|_| self.room.contains(point)).map(|level| level.at(cell))
    }

    /// The middle of a cell in the world.
    pub fn cell_to_world(&self, cell: IVec2) -> Vec2 {
        self.screen_to_world(self.cell_to_screen(cell))
    }

    /// The cell that a point of the world is in.
    pub fn world_to_cell(&self, point: Vec2) -> IVec2 {
        (point * FLIP / self.world_cell).floor().as_ivec2()
    }

    /// The point of the world under a point of the screen.
    pub fn screen_to_world(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * FLIP * self.zoom_out()
    }

    /// Where on the screen a point of the world is.
    pub fn world_to_screen(&self, point: Vec2) -> Vec2 {
        self.origin + point * FLIP / self.zoom_out()
    }

    /// World units to a logical pixel.
    pub(crate) fn zoom_out(&self) -> f32 {
        if self.screen_cell > 0.0 { self.world_cell / self.screen_cell } else { 1.0 }
    }

    pub(crate) fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = cell.wrapping_sub(self.first);
        (inside.cmpge(IVec2::ZERO).all() && inside.cmplt(self.size).all())
            .then(|| (inside.y * self.size.x + inside.x) as usize)
    }
}

const FLIP: Vec2 = Vec2::new(1.0, -1.0);
