use std::time::Duration;

use bevy::{platform::collections::HashMap, prelude::*};
use troupe_grid::Terrain;
use troupe_levels::Position;
use troupe_screen::Icon;

use crate::TileSheet;

/// How a kind of terrain is drawn in full light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Its character.
    pub glyph: char,
    /// The character's colour.
    pub color: Color,
    /// The cell's colour.
    pub background: Color,
    /// How much the brightness varies from cell to cell, from 0 to 1.
    pub grain: f32,
    /// Its picture in the [`TileSheet`]. Without one, its character is drawn there too.
    pub sprite: Option<u16>,
    /// How many cells far it lights the dark.
    pub glow: u8,
    /// It hides the entities whose [`Glyph::layer`] is lower, as a shut door does what lies under it.
    pub layer: i32,
}

impl From<Look> for Icon {
    fn from(Look { glyph, sprite, color, background, .. }: Look) -> Self {
        Self { glyph, sprite, color, background }
    }
}

impl Look {
    /// A look with no grain, which hides nothing.
    pub fn new(glyph: char, color: impl Into<Color>, background: impl Into<Color>) -> Self {
        Self {
            glyph,
            color: color.into(),
            background: background.into(),
            grain: 0.0,
            sprite: None,
            glow: 0,
            layer: i32::MIN,
        }
    }
}

/// How an entity with a `Position` is drawn. It is no game state, so attach it with
/// [`add_glyph`](crate::MapViewAppExt::add_glyph) or in an observer, and it is there after a restore too.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its character.
    pub glyph: char,
    /// The character's colour.
    pub color: Color,
    /// Of the entities in one cell, the one with the highest layer shows.
    pub layer: i32,
    /// Its picture in the [`TileSheet`]. Without one, its character is drawn there too.
    pub sprite: Option<u16>,
    /// How many cells far it lights the dark.
    pub glow: u8,
}

impl From<Glyph> for Icon {
    fn from(Glyph { glyph, sprite, color, .. }: Glyph) -> Self {
        Self { glyph, sprite, color, background: Color::NONE }
    }
}

impl Glyph {
    /// A glyph on layer 0.
    pub fn new(glyph: char, color: impl Into<Color>) -> Self {
        Self { glyph, color: color.into(), layer: 0, sprite: None, glow: 0 }
    }

    /// Puts it on another layer.
    pub fn on_layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }
}

/// The view follows this entity. If it has `Explored`, the view shows only what it sees and
/// remembers. With no focus, the view shows all of the first level.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct MapFocus;

/// Lights a cell up for a moment, if it is in sight, as for a blow.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Flash {
    /// The cell.
    pub at: Position,
    /// A cell from which a streak leads there, as for a shot.
    pub from: Option<IVec2>,
    /// The colour.
    pub color: Color,
}

/// How the map is drawn. It can be changed while the game runs.
#[derive(Resource, Clone, Debug)]
pub struct MapStyle {
    /// A cell's side in logical pixels, and in world units. It is kept between 4 and 256.
    pub cell_size: f32,
    /// Each terrain's look, by its name.
    pub looks: HashMap<String, Look>,
    /// Whether the glyphs are drawn. Clear it to keep the camera and [`MapView`](crate::MapView),
    /// and bring your own sprites.
    pub draws_glyphs: bool,
    /// The pictures for [`Look::sprite`] and [`Glyph::sprite`].
    pub sheet: Option<TileSheet>,
    /// Whether they are drawn in place of the characters.
    pub uses_sheet: bool,
    /// Whether everything shows, whatever the focus sees.
    pub reveals_all: bool,
    /// The light on the terrain. Where it is less than white, what glows adds its own.
    pub ambient: Color,
    /// How long an entity takes to glide to the next cell. The game does not wait for it.
    pub slide: Duration,
}

impl Default for MapStyle {
    fn default() -> Self {
        Self {
            cell_size: 24.0,
            looks: HashMap::new(),
            draws_glyphs: true,
            sheet: None,
            uses_sheet: true,
            reveals_all: false,
            ambient: Color::WHITE,
            slide: Duration::from_millis(90),
        }
    }
}

impl MapStyle {
    pub(crate) fn look_of(&self, terrain: &Terrain) -> Look {
        self.looks.get(&*terrain.name).copied().unwrap_or_else(|| {
            if terrain.walkable {
                Look::new('·', Color::srgb_u8(96, 102, 116), Color::srgb_u8(38, 41, 50))
            } else {
                Look::new('#', Color::srgb_u8(150, 156, 170), Color::srgb_u8(96, 102, 116))
            }
        })
    }
}
