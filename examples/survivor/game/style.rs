//! The colours and the lettering that the game's words share.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

pub const PLAIN: Color = Color::srgb_u8(214, 218, 226);
pub const FAINT: Color = Color::srgb_u8(146, 153, 168);
pub const GOOD: Color = Color::srgb_u8(140, 216, 130);
pub const BAD: Color = Color::srgb_u8(255, 118, 108);
pub const ALARM: Color = Color::srgb_u8(240, 190, 100);

pub fn text(ui: &mut egui::Ui, color: Color, words: impl Into<String>) {
    ui.add(egui::Label::new(egui::RichText::new(words).color(egui_color(color))).extend());
}

pub fn title(ui: &mut egui::Ui, color: Color, words: &str) {
    ui.label(
        egui::RichText::new(words).font(egui::FontId::monospace(22.0)).color(egui_color(color)),
    );
    ui.add_space(8.0);
}
