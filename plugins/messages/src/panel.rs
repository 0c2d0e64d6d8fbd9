use bevy::prelude::*;
use troupe_screen::{Panels, egui, egui_color};

use crate::{MessageLog, MessagesPlugin};

pub(crate) fn draw_log(mut panels: Panels, log: Res<MessageLog>) {
    panels.show(MessagesPlugin::NAME, |ui| {
        // From the bottom up, so that the newest line always shows and only whole lines do.
        let area = ui.max_rect();
        let mut bottom = area.bottom();
        for (age, line) in log.lines().rev().enumerate() {
            let color = egui_color(line.color).gamma_multiply((1.0 - 0.09 * age as f32).max(0.5));
            let font = egui::FontId::monospace(14.0);
            let galley = ui.painter().layout(line.to_string(), font, color, area.width());
            let top = bottom - galley.size().y;
            if top < area.top() && age > 0 {
                break;
            }
            ui.painter().galley(egui::pos2(area.left(), top), galley, color);
            bottom = top - 3.0;
        }
    });
}
