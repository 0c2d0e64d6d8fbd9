//! What is drawn over the map: flashes, the cursor and the tooltip.

use std::time::Duration;

use bevy::prelude::*;
use troupe_levels::Cursor;
use troupe_modules::KeepAwake;
use troupe_screen::{
    Panels, Screen,
    egui::{self, Color32},
    egui_color,
};

use crate::{Flash, Light, MapTooltip, MapView};

const FLASH: Duration = Duration::from_millis(220);
const ALLOWED: Color32 = Color32::from_rgb(255, 220, 120);
const REFUSED: Color32 = Color32::from_rgb(255, 96, 86);

pub(crate) fn draw_overlay(
    mut panels: Panels,
    (view, screen, cursor, tooltip): (Res<MapView>, Res<Screen>, Res<Cursor>, Res<MapTooltip>),
    time: Res<Time<Real>>,
    mut new: MessageReader<Flash>,
    mut flashes: Local<Vec<(Flash, Duration)>>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let is_lit = |cell| view.tile(cell).is_some_and(|tile| tile.light == Light::Lit);
    let seen =
        new.read().filter(|flash| view.level() == Some(flash.at.level) && is_lit(flash.at.cell));
    flashes.extend(seen.map(|&flash| (flash, time.elapsed())));
    flashes.retain(|&(_, began)| time.elapsed() < began + FLASH);
    if !flashes.is_empty() {
        awake.write(KeepAwake);
    }
    panels.room(|ui| {
        let zoom = screen.scale / ui.ctx().pixels_per_point();
        let area = |cell| {
            let middle = view.cell_to_screen(cell) * zoom;
            egui::Rect::from_center_size(
                egui::pos2(middle.x, middle.y),
                egui::Vec2::splat(view.screen_cell * zoom),
            )
        };
        let painter = ui.painter();
        for &(Flash { at, from, color }, began) in &*flashes {
            let color = egui_color(color)
                .gamma_multiply(0.7 - 0.7 * (time.elapsed() - began).div_duration_f32(FLASH));
            painter.rect_filled(area(at.cell), 0, color);
            from.inspect(|&from| {
                _ = painter
                    .line_segment([area(from).center(), area(at.cell).center()], (2.0, color))
            });
        }
        let color = if cursor.is_refused { REFUSED } else { ALLOWED };
        cursor
            .cells
            .iter()
            .for_each(|&cell| _ = painter.rect_filled(area(cell), 0, color.gamma_multiply(0.3)));
        if let Some(at) = cursor.position.or(tooltip.position) {
            let stroke = if cursor.position.is_some() {
                (2.0, color)
            } else {
                (1.0, Color32::from_white_alpha(130))
            };
            painter.rect_stroke(area(at.cell), 2, stroke, egui::StrokeKind::Inside);
        }
        if let Some(at) = tooltip.position.filter(|_| !tooltip.lines.is_empty()) {
            draw_tooltip(ui, &tooltip, area(at.cell));
        }
    });
}

fn draw_tooltip(ui: &egui::Ui, tooltip: &MapTooltip, cell: egui::Rect) {
    let mut job = egui::text::LayoutJob::default();
    job.wrap.max_width = 320.0;
    for (place, (color, words, _)) in tooltip.lines.iter().take(10).enumerate() {
        let format = egui::TextFormat::simple(egui::FontId::monospace(13.0), egui_color(*color));
        job.append(&format!("{}{words}", if place > 0 { "\n" } else { "" }), 0.0, format);
    }
    let painter =
        ui.painter().clone().with_layer_id(egui::LayerId::new(egui::Order::Tooltip, ui.id()));
    let (words, room) = (painter.layout_job(job), ui.max_rect());
    // On the side that is away from the middle, where the hero is, if there is room.
    let (left, right) = (cell.left() - 16.0 - words.size().x, cell.right() + 16.0);
    let goes_left = right + words.size().x > room.right()
        || (cell.right() < room.center().x && left > room.left());
    let corner = egui::pos2(
        if goes_left { left } else { right },
        cell.top().min(room.bottom() - words.size().y),
    );
    let frame = egui::Rect::from_min_size(corner, words.size()).expand(6.0);
    painter.rect(
        frame,
        4,
        Color32::from_rgb(20, 22, 28),
        (1.0, Color32::from_rgb(70, 76, 92)),
        egui::StrokeKind::Inside,
    );
    painter.galley(corner, words, Color32::WHITE);
}
