//! Small pictures beside words, so that a panel shows a thing as the map does.

use bevy::prelude::*;
#[cfg(feature = "draw")]
use bevy_egui::egui;

/// A picture the size of a line of text. The map view makes one from a `Glyph` or a `Look`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Icon {
    /// Its character.
    pub glyph: char,
    /// The tile that takes the character's place while the map shows tiles.
    pub sprite: Option<u16>,
    /// The colour of either.
    pub color: Color,
    /// The colour behind it, which may be `Color::NONE`.
    pub background: Color,
}

/// Draws [`Icon`]s. The map view lends it the tiles that it shows.
#[cfg(feature = "draw")]
#[derive(Resource, Default)]
pub struct Icons {
    /// The tiles, in rows from the top left, and the side of one in pixels.
    pub sheet: Option<(egui::TextureHandle, usize)>,
}

#[cfg(feature = "draw")]
impl Icons {
    /// Adds the icon to a row.
    pub fn show(&self, ui: &mut egui::Ui, icon: Icon) {
        // It may overhang into the gaps between lines, which then stay as close as those of text.
        let (place, _) = ui.allocate_exact_size(egui::vec2(24.0, 20.0), egui::Sense::hover());
        let area = egui::Rect::from_center_size(place.center(), egui::Vec2::splat(24.0));
        let (painter, color) = (ui.painter(), crate::egui_color(icon.color));
        painter.rect_filled(area, 0, crate::egui_color(icon.background));
        match icon.sprite.and_then(|sprite| self.tile(sprite)) {
            Some((texture, part)) => _ = painter.image(texture, area, part, color),
            None => {
                let (middle, font) = (egui::Align2::CENTER_CENTER, egui::FontId::monospace(17.0));
                painter.text(area.center(), middle, icon.glyph, font, color);
            }
        }
    }

    fn tile(&self, sprite: u16) -> Option<(egui::TextureId, egui::Rect)> {
        let ((texture, side), sprite) = (self.sheet.as_ref()?, usize::from(sprite));
        let columns = texture.size()[0].checked_div(*side)?;
        let (row, column) = (sprite.checked_div(columns)?, sprite % columns);
        let size = egui::Vec2::splat(*side as f32) / texture.size_vec2();
        let corner = (egui::vec2(column as f32, row as f32) * size).to_pos2();
        (row < texture.size()[1] / side)
            .then(|| (texture.id(), egui::Rect::from_min_size(corner, size)))
    }
}
