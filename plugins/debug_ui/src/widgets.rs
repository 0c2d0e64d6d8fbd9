//! The colours and small parts that the panels share.

use troupe_screen::egui::{self, Color32, RichText, TextStyle};
pub(crate) use troupe_screen::palette::{GOLD, RED};

pub(crate) const GREEN: Color32 = Color32::from_rgb(120, 200, 120);
pub(crate) const FAINT: Color32 = Color32::from_gray(140);

pub(crate) fn dress(ui: &mut egui::Ui) {
    let style = ui.style_mut();
    style.visuals = egui::Visuals::dark();
    style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(196);
    style.interaction.selectable_labels = false;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
    style.text_styles.insert(TextStyle::Monospace, egui::FontId::monospace(11.5));
}

pub(crate) fn heading(ui: &mut egui::Ui, words: impl Into<String>) {
    ui.add_space(4.0);
    ui.label(RichText::new(words).strong().color(GOLD));
}

pub(crate) fn hint(ui: &mut egui::Ui, words: impl Into<String>) {
    ui.label(RichText::new(words).color(FAINT));
}

/// A text field that a screen reader, and so a test, finds by its hint.
pub(crate) fn field(
    ui: &mut egui::Ui,
    text: &mut String,
    hint: &str,
    width: f32,
) -> egui::Response {
    let response = ui.add(
        egui::TextEdit::singleline(text)
            .font(TextStyle::Monospace)
            .hint_text(hint)
            .desired_width(width),
    );
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(hint));
    response
}
