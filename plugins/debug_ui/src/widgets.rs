//! The colours and small parts that the panels share.

use troupe_screen::egui::{self, Color32, RichText, TextStyle};

pub(crate) const GREEN: Color32 = Color32::from_rgb(120, 200, 120);
pub(crate) const GOLD: Color32 = Color32::from_rgb(228, 184, 96);
pub(crate) const RED: Color32 = Color32::from_rgb(255, 122, 112);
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

/// One line of fixed width. What does not fit shows under the mouse.
#[cfg(feature = "flow")]
pub(crate) fn line(
    ui: &mut egui::Ui,
    color: impl Into<Option<Color32>>,
    words: impl Into<String>,
) -> egui::Response {
    let color = color.into().unwrap_or(ui.visuals().text_color());
    ui.add(
        egui::Label::new(RichText::new(words).monospace().color(color))
            .truncate()
            .sense(egui::Sense::CLICK),
    )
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

/// Lines of which only those in view are drawn, with the last in view.
#[cfg(feature = "flow")]
pub(crate) fn log(ui: &mut egui::Ui, count: usize, mut show: impl FnMut(&mut egui::Ui, usize)) {
    let height = ui.text_style_height(&TextStyle::Monospace);
    ui.spacing_mut().interact_size.y = height;
    let scroll = egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    scroll.show_rows(ui, height, count, |ui, rows| rows.for_each(|row| show(ui, row)));
}
