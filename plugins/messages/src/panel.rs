use std::collections::BTreeSet;

use bevy::prelude::*;
use troupe_screen::{Panels, egui, egui_color};

use crate::{MessageLog, MessagesPlugin, ShowLog};

/// The letters that are searched for, while the scroll-back is open.
#[derive(Resource, Default)]
pub(crate) struct ScrollBack(Option<String>);

pub(crate) fn draw_log(
    mut panels: Panels,
    log: Res<MessageLog>,
    mut requests: MessageWriter<ShowLog>,
) {
    panels.show(MessagesPlugin::NAME, |ui| {
        // From the bottom up, so that the newest line always shows and only whole lines do.
        let (area, corner) = ui.max_rect().split_left_right_at_x(ui.max_rect().right() - 70.0);
        let button = egui::Button::new(egui::RichText::new("All")).sense(egui::Sense::CLICK);
        if ui
            .put(corner.with_max_y(corner.top() + 20.0).with_min_x(corner.left() + 20.0), button)
            .clicked()
        {
            requests.write(ShowLog);
        }
        let mut bottom = area.bottom();
        for (age, line) in log.filtered("").rev().enumerate() {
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

pub(crate) fn draw_scroll_back(
    mut panels: Panels,
    mut log: ResMut<MessageLog>,
    mut requests: MessageReader<ShowLog>,
    mut open: ResMut<ScrollBack>,
) {
    if requests.read().count() % 2 == 1 {
        open.0 = open.0.take().xor(Some(String::new()));
    }
    let Some(letters) = &mut open.0 else { return };
    let mut closes = false;
    panels.dialog("scroll-back", egui::Align2::CENTER_CENTER, |ui| {
        ui.set_width(ui.available_width().min(760.0));
        ui.horizontal_wrapped(|ui| {
            let topics: BTreeSet<_> =
                log.lines().map(|line| line.topic).chain(log.hidden.iter().copied()).collect();
            for topic in topics.into_iter().filter(|topic| !topic.is_empty()) {
                if ui.checkbox(&mut !log.hidden.contains(topic), topic).changed()
                    && !log.hidden.remove(topic)
                {
                    log.hidden.insert(topic);
                }
            }
            ui.add(egui::TextEdit::singleline(letters).hint_text("search").desired_width(140.0));
            closes = ui.button("Close (Esc)").clicked()
                || ui.input(|input| input.key_pressed(egui::Key::Escape));
        });
        ui.separator();
        let (lines, height) = (
            log.filtered(letters).collect::<Vec<_>>(),
            (ui.available_height() - 50.0).clamp(60.0, 420.0),
        );
        let scroll = egui::ScrollArea::vertical()
            .stick_to_bottom(true)
            .auto_shrink(false)
            .max_height(height);
        scroll.min_scrolled_height(height).show(ui, |ui| {
            lines
                .iter()
                .for_each(|line| _ = ui.colored_label(egui_color(line.color), line.to_string()));
        });
    });
    open.0.take_if(|_| closes);
}
