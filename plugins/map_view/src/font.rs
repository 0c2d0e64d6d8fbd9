//! Draws characters into a tile set at exactly the size of a cell, so that they are sharp at any scale.

use ab_glyph::{Font, FontRef, OutlinedGlyph};
use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR};

use crate::TileSheet;

/// The most layers that every graphics backend allows a texture.
const MOST_TILES: usize = 256;
/// Two tiles that fill their cell, white and dark, and one for the characters that find no room.
const FIRST_TILES: [char; 3] = ['█', '\0', '?'];
const DARK: u8 = 89;

/// A character, and the picture that takes its place if the sheet has that.
pub(crate) type Sign = (char, Option<u16>);

/// The signs that have been needed so far, each at its index in the tile set.
pub(crate) struct Alphabet(Vec<Sign>);

impl Default for Alphabet {
    fn default() -> Self {
        Self(FIRST_TILES.map(|character| (character, None)).to_vec())
    }
}

impl Alphabet {
    /// The tile and the tint that fill a cell with a colour. A tint has eight linear bits, too few
    /// for dark shades, so those are bright tints of a dark tile.
    pub(crate) fn solid(color: LinearRgba) -> (u16, LinearRgba) {
        let dark = Srgba::gamma_function(f32::from(DARK) / 255.0);
        if color.to_vec3().max_element() > dark {
            (0, color)
        } else {
            (1, (color / dark).with_alpha(color.alpha))
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn index(&mut self, sign: Sign) -> u16 {
        let known = self.0.iter().position(|&known| known == sign);
        known.unwrap_or_else(|| {
            if self.0.len() == MOST_TILES {
                return 2;
            }
            self.0.push(sign);
            self.0.len() - 1
        }) as u16
    }

    pub(crate) fn tile_set(&self, sheet: Option<&TileSheet>, side: u32) -> Image {
        picture(&self.0, sheet, side)
    }
}

/// An image with a layer for each sign.
pub(crate) fn picture(signs: &[Sign], sheet: Option<&TileSheet>, side: u32) -> Image {
    let fonts = [HACK_REGULAR, EMOJI_ICON, NOTO_EMOJI_REGULAR].map(FontRef::try_from_slice);
    let fonts: Vec<_> = fonts.into_iter().flatten().collect();
    let tile = |&(character, sprite): &Sign| {
        let grey = if character == FIRST_TILES[1] { DARK } else { 255 };
        let letter = || {
            coverage(&fonts, character, side)
                .into_iter()
                .flat_map(|alpha| [grey, grey, grey, alpha])
                .collect()
        };
        sheet
            .zip(sprite)
            .and_then(|(sheet, sprite)| sheet.tile(sprite, side))
            .unwrap_or_else(letter)
    };
    let size = Extent3d { width: side, height: side, depth_or_array_layers: signs.len() as u32 };
    let pixels = signs.iter().flat_map(tile).collect();
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut image =
        Image::new(size, TextureDimension::D2, pixels, format, RenderAssetUsages::default());
    image.sampler = ImageSampler::nearest();
    image
}

fn coverage(fonts: &[FontRef], character: char, side: u32) -> Vec<u8> {
    let is_solid = FIRST_TILES[..2].contains(&character);
    let mut pixels = vec![if is_solid { 255 } else { 0 }; (side * side) as usize];
    let font = fonts.iter().find(|font| font.glyph_id(character).0 != 0).or(fonts.first());
    let Some(glyph) =
        font.filter(|_| !is_solid).and_then(|font| fitted(font, character, side as f32))
    else {
        return pixels;
    };
    // Centred by its ink, which suits a map better than a line of text's baseline does.
    let ink = glyph.px_bounds();
    let margin = |length: f32| ((side as f32 - length) / 2.0).max(0.0) as u32;
    let (left, top) = (margin(ink.width()), margin(ink.height()));
    glyph.draw(|x, y, covered| {
        if left + x < side && top + y < side {
            pixels[((top + y) * side + left + x) as usize] = (covered * 255.0) as u8;
        }
    });
    pixels
}

/// The glyph at the size of a letter, or smaller if that would not fit the cell.
fn fitted(font: &FontRef, character: char, side: f32) -> Option<OutlinedGlyph> {
    let outline = |size: f32| font.outline_glyph(font.glyph_id(character).with_scale(size));
    let natural = side * 1.1;
    let ink = outline(natural)?.px_bounds();
    outline(natural * ((side - 2.0) / ink.width().max(ink.height())).min(1.0))
}
