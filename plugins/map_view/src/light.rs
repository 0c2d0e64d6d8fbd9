//! How a cell is shaded. Light here is only a look: it changes nobody's sight.

use bevy::prelude::*;
use troupe_grid::{Grid, line_of_sight};

use crate::{Light, Look, Tile};

/// What remembered cells fade towards.
const MEMORY: Srgba = Srgba::rgb(0.055, 0.07, 0.11);
const LAMPLIGHT: Vec3 = Vec3::new(0.85, 0.66, 0.3);

pub(crate) struct Lamps<'a> {
    grid: &'a Grid,
    ambient: Vec3,
    lamps: Vec<(IVec2, u8)>,
}

impl<'a> Lamps<'a> {
    pub(crate) fn new(
        grid: &'a Grid,
        ambient: Color,
        glows: impl Iterator<Item = (IVec2, u8)>,
    ) -> Self {
        let ambient = ambient.to_srgba().to_vec3();
        let is_dark = ambient.min_element() < 1.0;
        Self {
            grid,
            ambient,
            lamps: glows.take_while(|_| is_dark).filter(|&(_, reach)| reach > 0).collect(),
        }
    }

    pub(crate) fn at(&self, cell: IVec2) -> Vec3 {
        let strength = |&(lamp, reach): &(IVec2, u8)| {
            let strength = 1.0 - (cell - lamp).as_vec2().length() / (f32::from(reach) + 1.0);
            (strength > 0.0 && line_of_sight(self.grid, lamp, cell)).then_some(strength)
        };
        (self.ambient + LAMPLIGHT * self.lamps.iter().filter_map(strength).sum::<f32>().min(1.0))
            .min(Vec3::ONE)
    }
}

pub(crate) fn lit(look: Look, cell: IVec2, light: Vec3) -> Tile {
    let light = light * (1.0 - look.grain * noise(cell));
    let shade = |color: Color| {
        Srgba::from_vec3(color.to_srgba().to_vec3() * light).with_alpha(color.alpha()).into()
    };
    Tile {
        light: Light::Lit,
        glyph: look.glyph,
        sprite: look.sprite,
        color: shade(look.color),
        background: shade(look.background),
        entity: None,
    }
}

pub(crate) fn remembered(look: Look, cell: IVec2, ambient: Color) -> Tile {
    let fade = |color: Color| {
        let color = color.to_srgba();
        let grey = Srgba::gray(color.to_vec3().element_sum() / 3.0).mix(&color, 0.5);
        MEMORY.mix(&grey, 0.46).into()
    };
    let tile = lit(look, cell, ambient.to_srgba().to_vec3().lerp(Vec3::ONE, 0.25));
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
