//! A list of wrapped rows whose cost follows the view, and not its length.

use troupe_screen::egui::{self, Color32, TextStyle, text::LayoutJob};

/// A row is cut off after so many lines.
const MOST_LINES: usize = 12;
const GAP: f32 = 3.0;

/// A row's words, in parts that each have a colour or else the usual one.
pub(crate) type Row = Vec<(Option<Color32>, String)>;

/// Which end of a list is in view until the user scrolls.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    #[cfg(feature = "referee")]
    First,
    Last,
}

/// Shows `count` rows, and returns the one that was clicked.
///
/// Only the rows in view and those of the last screenful are laid out. To the scroll bar each
/// other row is one line high, so the list's height does not depend on where it is scrolled to.
pub(crate) fn list(
    ui: &mut egui::Ui,
    anchor: Anchor,
    count: usize,
    row: impl Fn(usize) -> Row,
) -> Option<usize> {
    let line = ui.text_style_height(&TextStyle::Monospace) + GAP;
    let scroll =
        egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(anchor == Anchor::Last);
    let show = |ui: &mut egui::Ui, view: egui::Rect| {
        let (origin, width) = (ui.max_rect().min, ui.available_width());
        let lay_out = |index| ui.painter().layout_job(wrapped(ui, row(index), width));
        let height_of = |index| lay_out(index).size().y + GAP;

        let (mut tail, mut tail_height) = (count, 0.0);
        while tail > 0 && tail_height < view.height() {
            tail -= 1;
            tail_height += height_of(tail);
        }
        let scrolled = view.top() / line;
        let first = (scrolled as usize).min(tail);
        let mut top = match first < tail {
            true => view.top() - scrolled.fract() * height_of(first),
            false => tail as f32 * line,
        };

        let mut clicked = None;
        for index in first..count {
            if top >= view.bottom() {
                break;
            }
            let words = lay_out(index);
            let size = egui::vec2(width, words.size().y + GAP);
            let area = egui::Rect::from_min_size(origin + egui::vec2(0.0, top), size);
            top += size.y;
            let response = ui.interact(area, ui.id().with(index - first), egui::Sense::CLICK);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Label, true, words.text())
            });
            if index % 2 == 1 {
                ui.painter().rect_filled(area, 0, Color32::from_white_alpha(8));
            }
            ui.painter().galley(area.min + egui::vec2(0.0, GAP / 2.0), words, Color32::WHITE);
            if response.clicked() {
                clicked = Some(index);
            }
        }
        ui.set_height(tail as f32 * line + tail_height);
        clicked
    };
    scroll.show_viewport(ui, show).inner
}

fn wrapped(ui: &egui::Ui, row: Row, width: f32) -> LayoutJob {
    let mut job = LayoutJob::default();
    (job.wrap.max_width, job.wrap.max_rows) = (width, MOST_LINES);
    for (color, words) in row {
        let (font, usual) = (TextStyle::Monospace.resolve(ui.style()), ui.visuals().text_color());
        job.append(&words, 0.0, egui::TextFormat::simple(font, color.unwrap_or(usual)));
    }
    job
}
