use bevy::prelude::*;
use troupe_screen::palette::BRIGHT;
use troupe_screen::{
    Icons, Panels,
    egui::{self, Align2, Color32, FontId, RichText},
    egui_color,
};

use crate::{Stat, StatSheet, StatsPlugin};

const HEADING: Color32 = Color32::from_rgb(222, 184, 110);

pub(crate) fn draw_full(mut panels: Panels, sheet: Res<StatSheet>, icons: Res<Icons>) {
    panels.show(StatsPlugin::NAME, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        egui::ScrollArea::vertical().show(ui, |ui| {
            for (index, stats) in sheet.chunk_by(|a, b| is_badge(a) && is_badge(b)).enumerate() {
                match &stats[0] {
                    Stat::Heading(text) => {
                        ui.add_space(if index == 0 { 4.0 } else { 8.0 });
                        ui.label(
                            RichText::new(text.to_uppercase())
                                .color(HEADING)
                                .extra_letter_spacing(1.0),
                        );
                    }
                    Stat::Bar { label, value, max, color } => {
                        bar(ui, ui.available_width(), label, *value, *max, *color)
                    }
                    Stat::Value { label, text } => {
                        let sides = egui::Sides::new().shrink_left().truncate();
                        sides.show(ui, |ui| ui.label(label), |ui| ui.colored_label(BRIGHT, text));
                    }
                    Stat::Note(text, color) => {
                        ui.add(
                            egui::Label::new(RichText::new(text).color(egui_color(*color))).wrap(),
                        );
                    }
                    Stat::Entry(icon, text) => {
                        ui.horizontal(|ui| {
                            icons.show(ui, *icon);
                            ui.colored_label(egui_color(icon.color), text);
                        });
                    }
                    Stat::Status(..) | Stat::Warning(_) => {
                        _ = ui
                            .horizontal_wrapped(|ui| stats.iter().for_each(|stat| badge(ui, stat)))
                    }
                }
            }
        });
    });
}

/// Bars come first, then warnings and statuses, and values for as long as there is room.
pub(crate) fn draw_compact(mut panels: Panels, sheet: Res<StatSheet>) {
    panels.show(StatsPlugin::COMPACT, |ui| {
        ui.horizontal_centered(|ui| {
            for stat in sheet.iter() {
                if let Stat::Bar { label, value, max, color } = stat {
                    bar(ui, 150.0, label, *value, *max, *color);
                }
            }
            sheet.iter().for_each(|stat| badge(ui, stat));
            for stat in sheet.iter() {
                if let Stat::Value { label, text } = stat
                    && ui.available_width() > 8.5 * (label.len() + text.len() + 3) as f32
                {
                    ui.add_space(10.0);
                    ui.label(label);
                    ui.colored_label(BRIGHT, text);
                }
            }
        });
    });
}

fn is_badge(stat: &Stat) -> bool {
    matches!(stat, Stat::Status(..) | Stat::Warning(_))
}

fn badge(ui: &mut egui::Ui, stat: &Stat) {
    let (text, ink, paper) = match stat {
        Stat::Status(text, color) => (text, egui_color(*color), Color32::from_rgb(40, 43, 53)),
        Stat::Warning(text) => (text, Color32::WHITE, Color32::from_rgb(176, 44, 44)),
        _ => return,
    };
    let words = ui.painter().layout_no_wrap(text.clone(), FontId::monospace(13.0), ink);
    let (area, _) =
        ui.allocate_exact_size(egui::vec2(words.size().x + 12.0, 20.0), egui::Sense::hover());
    ui.painter().rect_filled(area, 3, paper);
    ui.painter().galley(area.center() - words.size() / 2.0, words, ink);
}

fn bar(ui: &mut egui::Ui, width: f32, label: &str, value: i64, max: i64, color: Color) {
    let (whole, _) = ui.allocate_exact_size(egui::vec2(width.max(0.0), 20.0), egui::Sense::hover());
    let share = (value as f32 / max.max(1) as f32).clamp(0.0, 1.0);
    let (painter, font) = (ui.painter(), FontId::monospace(13.0));
    painter.rect_filled(whole, 3, Color32::from_rgb(40, 43, 53));
    let (full, empty) = whole.split_left_right_at_fraction(share);
    painter.rect_filled(full, 3, egui_color(color));
    // The words change colour where the bar ends, so that they can be read on any bar.
    let (inside, on_bar) =
        (whole.shrink(6.0), if color.luminance() > 0.35 { Color32::BLACK } else { BRIGHT });
    for (part, ink) in [(full, on_bar), (empty, BRIGHT)] {
        let painter = painter.with_clip_rect(part);
        painter.text(inside.left_center(), Align2::LEFT_CENTER, label, font.clone(), ink);
        painter.text(
            inside.right_center(),
            Align2::RIGHT_CENTER,
            format!("{value}/{max}"),
            font.clone(),
            ink,
        );
    }
}
