//! Draws with egui into the slots, and into the room that they leave.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{EguiContexts, egui};

use crate::Screen;

/// Draws egui panels into slots. Use it in `EguiPrimaryContextPass`.
#[derive(SystemParam)]
pub struct Panels<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    screen: Res<'w, Screen>,
}

impl Panels<'_, '_> {
    /// Fills the slot of that name, if it has room in this frame.
    pub fn show(&mut self, slot: &str, contents: impl FnOnce(&mut egui::Ui)) {
        if let Some(area) = self.screen.area(slot) {
            self.fill(egui::Id::new(slot), area, panel_frame(), contents);
        }
    }

    /// Draws over the room that the slots leave, with no background. Clicks there stay the game's.
    pub fn room(&mut self, contents: impl FnOnce(&mut egui::Ui)) {
        // The closure's type tells one caller from another.
        let id = egui::Id::new(std::any::type_name_of_val(&contents));
        let frame = egui::Frame::new().inner_margin(panel_frame().inner_margin);
        self.fill(id, self.screen.room(), frame, contents);
    }

    /// A `Ui` for the slot of that name, with no frame or style.
    pub fn bare(&mut self, slot: &str) -> Option<egui::Ui> {
        self.ui_in(egui::Id::new(slot), self.screen.area(slot)?)
    }

    fn ui_in(&mut self, id: egui::Id, area: Rect) -> Option<egui::Ui> {
        let (context, area) = self.in_points(area)?;
        let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(area);
        let mut ui = egui::Ui::new(context, id, builder);
        ui.set_clip_rect(area);
        Some(ui)
    }

    fn fill(
        &mut self,
        id: egui::Id,
        area: Rect,
        frame: egui::Frame,
        contents: impl FnOnce(&mut egui::Ui),
    ) {
        let Some(mut ui) = self.ui_in(id, area) else { return };
        let area = ui.max_rect();
        ui.painter().rect(area, 0, frame.fill, frame.stroke, egui::StrokeKind::Inside);
        let inside = egui::UiBuilder::new().max_rect(area - frame.inner_margin);
        ui.scope_builder(inside, |ui| dressed(ui, contents));
    }

    /// Shows a box in the room that the slots leave. What does not fit can be scrolled to.
    pub fn dialog(
        &mut self,
        name: &str,
        place: egui::Align2,
        contents: impl FnOnce(&mut egui::Ui),
    ) {
        let Some((context, room)) = self.in_points(self.screen.room()) else { return };
        let (room, frame) = (room.shrink(12.0), panel_frame().inner_margin(20).corner_radius(6));
        let most = (room.size() - frame.total_margin().sum()).max(egui::Vec2::splat(40.0));
        let area =
            egui::Area::new(egui::Id::new(name)).pivot(place).fixed_pos(place.pos_in_rect(&room));
        area.fade_in(false).show(&context, |ui| {
            ui.set_max_size(most);
            frame.show(ui, |ui| {
                let scroll = egui::ScrollArea::both()
                    .max_width(most.x)
                    .max_height(most.y)
                    .min_scrolled_height(most.y)
                    .min_scrolled_width(most.x);
                scroll.show(ui, |ui| dressed(ui, contents));
            });
        });
    }

    /// Shows a line of text at the bottom of the room. Clicks pass through it.
    pub fn banner(&mut self, name: &str, text: egui::RichText) {
        let Some((context, room)) = self.in_points(self.screen.room()) else { return };
        let galley = egui::WidgetText::from(text.font(egui::FontId::monospace(14.0)));
        let layer = egui::LayerId::new(egui::Order::Foreground, egui::Id::new(name));
        let ui =
            egui::Ui::new(context, layer.id, egui::UiBuilder::new().layer_id(layer).max_rect(room));
        let galley = galley.into_galley(
            &ui,
            Some(egui::TextWrapMode::Wrap),
            room.width() * 0.8,
            egui::FontSelection::Default,
        );
        let area = egui::Align2::CENTER_BOTTOM
            .anchor_size(room.center_bottom() - egui::vec2(0.0, 22.0), galley.size());
        ui.painter().add(panel_frame().corner_radius(6).paint(area));
        ui.painter().galley(area.min, galley, egui::Color32::WHITE);
    }

    fn in_points(&mut self, area: Rect) -> Option<(egui::Context, egui::Rect)> {
        let context = self.contexts.ctx_mut().ok()?.clone();
        let area = egui::Rect::from_x_y_ranges(area.min.x..=area.max.x, area.min.y..=area.max.y);
        let area = area * (self.screen.scale / context.pixels_per_point());
        Some((context, area))
    }
}

/// Styles one panel, and leaves the app's own egui style alone.
fn dressed(ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui)) {
    let style = ui.style_mut();
    style.visuals = egui::Visuals::dark();
    style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_rgb(168, 174, 186);
    style.override_font_id = Some(egui::FontId::monospace(14.0));
    style.interaction.selectable_labels = false;
    contents(ui);
}

/// The background and border that all of Troupe's panels have.
fn panel_frame() -> egui::Frame {
    egui::Frame::new()
        .fill(egui::Color32::from_rgb(20, 22, 28))
        .stroke(egui::Stroke::new(1.0, egui::Color32::from_rgb(46, 50, 62)))
        .inner_margin(egui::Margin::symmetric(14, 9))
}

/// A Bevy colour for egui.
pub fn egui_color(color: Color) -> egui::Color32 {
    let [red, green, blue, alpha] = color.to_srgba().to_u8_array();
    egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
