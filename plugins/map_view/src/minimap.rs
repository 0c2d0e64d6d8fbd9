use bevy::prelude::*;
use troupe_grid::cells_in;
use troupe_levels::{Explored, InView, Places, Position, Threat};
use troupe_modules::{Module, ModuleAppExt};
use troupe_screen::{
    EguiPrimaryContextPass, Panels,
    egui::{self, Color32},
    egui_color,
};

use crate::{MapFocus, MapStyle};

/// The cells to each side of the focus.
const REACH: i32 = 40;
const SIDE: usize = 2 * REACH as usize + 1;
/// It changes corners once the focus comes within so many cells of it, at a map's edge.
const BERTH: f32 = 5.0;
/// Its opacity while it would hide a figure.
const FADED: f32 = 0.4;

/// Adds the module `minimap`, which shows in a corner what the focus has explored around it.
#[derive(Default)]
pub struct MinimapPlugin;

impl MinimapPlugin {
    /// The module's name.
    pub const NAME: &str = "minimap";
}

impl Plugin for MinimapPlugin {
    fn build(&self, app: &mut App) {
        let module = Module::new(Self::NAME).about("Shows the surroundings from afar");
        app.add_shared(crate::map_core).add_module(module, |app: &mut App| {
            app.add_systems(
                EguiPrimaryContextPass,
                draw_minimap.in_set(crate::MapViewSystems::Draw),
            );
        });
    }
}

fn draw_minimap(
    mut panels: Panels,
    focus: Single<(&Position, Ref<Explored>, &InView), With<MapFocus>>,
    threats: Query<(), With<Threat>>,
    (places, style, view): (Places, Res<MapStyle>, Res<crate::MapView>),
    mut texture: Local<Option<egui::TextureHandle>>,
) {
    let (&here, explored, in_view) = focus.into_inner();
    let is_shown = view.level().is_some();
    texture.take_if(|_| explored.is_changed() || !is_shown);
    let Some(level) = places.levels.get(here.level).filter(|_| is_shown) else { return };
    let picture = || {
        let colors: Vec<_> = level
            .grid
            .palette()
            .iter()
            .map(|terrain| egui_color(style.look_of(terrain).background))
            .collect();
        let area = IRect::from_center_half_size(here.cell, IVec2::splat(REACH));
        let color =
            |cell| colors.get(usize::from(explored.remembered(here.level.at(cell))?.0)).copied();
        let pixels = cells_in(area)
            .map(|cell| color(cell).unwrap_or(Color32::from_rgb(9, 10, 14)))
            .collect();
        let mut image = egui::ColorImage::new([SIDE; 2], pixels);
        let seen = places
            .occupancy
            .within(here.level, area)
            .filter(|who| in_view.contains(here.level.at(who.cell)));
        let dots =
            seen.filter(|who| threats.contains(who.entity)).map(|who| (who.cell, Color32::RED));
        for (cell, color) in dots.chain([(here.cell, Color32::WHITE)]) {
            image[((cell.x - area.min.x) as usize, (cell.y - area.min.y) as usize)] = color;
        }
        image
    };
    panels.room(|ui| {
        let texture = texture.get_or_insert_with(|| {
            ui.ctx().load_texture("minimap", picture(), egui::TextureOptions::NEAREST)
        });
        let [right, left] = [egui::Align2::RIGHT_TOP, egui::Align2::LEFT_TOP].map(|corner| {
            corner.align_size_within_rect(egui::Vec2::splat(2.0 * SIDE as f32), ui.max_rect())
        });
        let focus = view.cell_to_screen(here.cell).to_array().into();
        let is_near = |area: egui::Rect| area.expand(BERTH * style.cell_size).contains(focus);
        let area = if is_near(right) && !is_near(left) { left } else { right };
        let mut figures = view.figures().map(|(_, it)| view.cell_to_screen(it.cell).to_array());
        if figures.any(|at| area.expand(style.cell_size / 2.0).contains(at.into())) {
            ui.set_opacity(FADED);
        }
        egui::Image::new(&*texture).paint_at(ui, area);
        ui.painter().circle_stroke(area.center(), 4.0, (1.0, Color32::WHITE));
        ui.painter().rect_stroke(
            area,
            0,
            (1.0, Color32::from_rgb(70, 76, 92)),
            egui::StrokeKind::Outside,
        );
    });
}
