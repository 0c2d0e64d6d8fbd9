//! The strip at the left of the window that holds the tabs.

use bevy::{ecs::system::SystemState, prelude::*};
use egui_dock::{DockArea, NodePath, TabViewer, tab_viewer::OnCloseResponse};
use troupe_modules::{KeepAwake, ModuleState, Modules};
use troupe_screen::{Panels, Screen, Slot, egui};

use crate::{
    DebugUi,
    layout::Layout,
    panel::{AllPanels, Panel},
    widgets::dress,
};

const SLOT: &str = "debug_ui";
const GRIP: f32 = 5.0;

pub(crate) fn reserve_room(
    debug: Res<DebugUi>,
    layout: Option<Res<Layout>>,
    mut screen: ResMut<Screen>,
) {
    match debug.is_open {
        true => {
            screen.reserve(SLOT, Slot::left(layout.map_or(Layout::WIDTH, |layout| layout.width)))
        }
        false => screen.release(SLOT),
    }
}

pub(crate) fn draw(world: &mut World, panels: &mut SystemState<Panels>) -> Result {
    let Some(mut ui) = panels.get_mut(world)?.bare(SLOT) else { return Ok(()) };
    let (dock, grip) = ui.max_rect().split_left_right_at_x(ui.max_rect().right() - GRIP);
    ui.painter().rect_filled(ui.max_rect(), 0, egui::Color32::from_gray(44));
    ui.scope_builder(egui::UiBuilder::new().max_rect(dock), |ui| show(world, ui));
    let grip = ui
        .allocate_rect(grip, egui::Sense::DRAG)
        .on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    let width = grip
        .interact_pointer_pos()
        .map_or(world.resource::<Layout>().width, |pointer| pointer.x.max(200.0));
    world.resource_mut::<Layout>().width = width;
    world.resource_mut::<Screen>().reserve(SLOT, Slot::left(width));
    Ok(())
}

pub(crate) fn show(world: &mut World, ui: &mut egui::Ui) {
    let (panels, folder) =
        (world.resource::<AllPanels>().to_vec(), world.resource::<DebugUi>().folder.clone());
    let Some(mut layout) = world.remove_resource::<Layout>() else {
        let kept = folder.as_deref().and_then(Layout::read);
        let layout = kept.unwrap_or_else(|| Layout::new(panels.iter().map(|panel| panel.title)));
        let closed =
            panels.iter().filter(|panel| layout.closed.iter().any(|title| title == panel.title));
        closed.for_each(|panel| switch(world, panel, ModuleState::Off));
        // Those switches land in the next frame.
        return world.insert_resource(layout);
    };
    // Tab would move the focus into the dock, and with it all keys away from the game.
    if !ui.ctx().egui_wants_keyboard_input() {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    follow_modules(&mut layout, &panels);
    let wanted = world.resource_mut::<DebugUi>().bypass_change_detection().wanted.take();
    wanted
        .and_then(|title| layout.dock.find_tab(&title))
        .inspect(|&path| _ = layout.dock.set_active_tab(path));

    dress(ui);
    let mut style = egui_dock::Style::from_egui(ui.style());
    (style.dock_area_padding, style.tab.tab_body.inner_margin) = (None, egui::Margin::same(7));
    style.tab_bar.show_scroll_bar_on_overflow = false;
    let has_closed = panels.iter().any(|panel| !panel.module.is_showing());
    let area = DockArea::new(&mut layout.dock)
        .style(style)
        .show_add_buttons(has_closed)
        .show_add_popup(true);
    let mut viewer = Viewer { world, panels: &panels, adds_to: None };
    area.show_leaf_close_all_buttons(false)
        .show_leaf_collapse_buttons(false)
        .show_inside(ui, &mut viewer);
    viewer.adds_to.inspect(|&path| layout.dock.set_focused_node_and_surface(path));

    layout.closed = panels
        .iter()
        .filter(|panel| !panel.module.is_showing())
        .map(|panel| panel.title.to_owned())
        .collect();
    // A click or a drag takes a frame or two to show in the layout.
    let has_just_clicked =
        ui.input(|input| !input.pointer.any_down() && input.pointer.any_released());
    let soon = ui.id().with("keeps the layout");
    let frames_left: u8 =
        if has_just_clicked { 3 } else { ui.data(|data| data.get_temp(soon)).unwrap_or(0) };
    ui.data_mut(|data| data.insert_temp(soon, frames_left.saturating_sub(1)));
    folder.filter(|_| frames_left == 1).inspect(|folder| layout.write(folder));
    world.insert_resource(layout);
}

/// A panel has a tab exactly while its module shows.
fn follow_modules(layout: &mut Layout, panels: &[Panel]) {
    let shown = || {
        panels.iter().filter(|panel| panel.module.is_showing()).map(|panel| panel.title.to_owned())
    };
    let stale: Vec<_> = layout
        .dock
        .iter_all_tabs()
        .map(|(_, tab)| tab.clone())
        .filter(|tab| !shown().any(|title| title == *tab))
        .collect();
    for title in stale {
        layout.dock.find_tab(&title).map(|path| layout.dock.remove_tab(path));
    }
    for title in shown() {
        if layout.dock.find_tab(&title).is_none() {
            layout.dock.push_to_focused_leaf(title);
        }
    }
}

fn switch(world: &mut World, panel: &Panel, state: ModuleState) {
    // The module is known, since the panel has its handle.
    let _ = world.resource_mut::<Modules>().switch(panel.module.name(), state);
    world.write_message(KeepAwake);
}

struct Viewer<'a> {
    world: &'a mut World,
    panels: &'a [Panel],
    adds_to: Option<NodePath>,
}

impl TabViewer for Viewer<'_> {
    type Tab = String;

    fn id(&mut self, tab: &mut String) -> egui::Id {
        egui::Id::new(tab)
    }

    fn title(&mut self, tab: &mut String) -> egui::WidgetText {
        tab.as_str().into()
    }

    fn ui(&mut self, ui: &mut egui::Ui, tab: &mut String) {
        dress(ui);
        self.panels
            .iter()
            .filter(|panel| panel.title == tab)
            .for_each(|panel| panel.show(self.world, ui));
    }

    /// The way back to all the others stays.
    fn is_closeable(&self, tab: &String) -> bool {
        tab != "Modules"
    }

    fn on_close(&mut self, tab: &mut String) -> OnCloseResponse {
        self.panels
            .iter()
            .filter(|panel| panel.title == tab)
            .for_each(|panel| switch(self.world, panel, ModuleState::Off));
        OnCloseResponse::Ignore
    }

    fn add_popup(&mut self, ui: &mut egui::Ui, path: NodePath) {
        ui.set_min_width(100.0);
        for panel in self.panels.iter().filter(|panel| !panel.module.is_showing()) {
            if ui.button(panel.title).clicked() {
                self.adds_to = Some(path);
                switch(self.world, panel, ModuleState::On);
            }
        }
    }

    fn scroll_bars(&self, _: &String) -> [bool; 2] {
        [false, true]
    }
}
