//! Ties the screen to a real window and to egui.

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    render::RenderPlugin,
    window::{PrimaryWindow, RequestRedraw, WindowEvent},
};
use bevy_egui::{
    EguiContext, EguiContexts, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext, egui,
};
use troupe_modules::{Findings, KeepAwake};

use crate::{Capture, Screen, ScreenSystems};

/// A change takes this many frames to pass through layout, egui and the render thread.
const FRAMES_TO_SETTLE: u8 = 4;
/// Shaders are loaded over the first frames, and no event says so.
const FRAMES_TO_START: u8 = 30;

pub(crate) struct DrawPlugin;

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<RenderPlugin>() {
            return;
        }
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.insert_resource(Redraws(FRAMES_TO_START))
            .add_systems(PostStartup, spawn_camera.run_if(not(any_with_component::<Camera>)))
            .add_systems(PreUpdate, measure_window.before(ScreenSystems))
            .add_systems(PostUpdate, capture_for_egui.after(EguiPostUpdateSet::EndPass))
            .add_systems(EguiPrimaryContextPass, crate::fault_box::show_fault)
            .add_systems(Last, request_redraws);
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<RenderPlugin>() && !app.world().contains_resource::<Redraws>() {
            app.world().resource::<Findings>().error(
                "Troupe's panels were added before Bevy's renderer, so they cannot draw",
                "Add `DefaultPlugins` first.",
            );
        }
    }
}

/// egui draws through the first camera, so there has to be one that no module can take away.
fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off));
}

fn measure_window(window: Single<&Window, With<PrimaryWindow>>, mut screen: ResMut<Screen>) {
    screen.size = window.size();
    screen.scale = window.scale_factor();
    screen.cursor = window.cursor_position();
}

fn capture_for_egui(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    screen: Res<Screen>,
    mut capture: ResMut<Capture>,
) {
    let context = context.get_mut();
    if context.egui_wants_keyboard_input() {
        capture.keyboard();
    }
    let zoom = context.pixels_per_point() / screen.scale;
    context.memory(|memory| {
        let layers = memory.areas().visible_layer_ids().into_iter();
        let floating = layers.filter(|layer| layer.order != egui::Order::Background);
        for area in floating.filter_map(|layer| memory.area_rect(layer.id)).map(|area| area * zoom)
        {
            capture.pointer(Rect::new(area.min.x, area.min.y, area.max.x, area.max.y));
        }
    });
}

/// The frames that a window which sleeps between inputs still has to run.
#[derive(Resource)]
struct Redraws(u8);

fn request_redraws(
    mut awake: MessageReader<KeepAwake>,
    mut window_events: MessageReader<WindowEvent>,
    mut redraws: ResMut<Redraws>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if awake.read().count() + window_events.read().count() > 0 {
        redraws.0 = redraws.0.max(FRAMES_TO_SETTLE);
    }
    if redraws.0 > 0 {
        redraws.0 -= 1;
        redraw.write(RequestRedraw);
    }
}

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
