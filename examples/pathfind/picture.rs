//! Draws the map as one picture, with a pixel for each cell.

use bevy::prelude::*;
use bevy_troupe::prelude::{egui::Color32, *};

use crate::viewer::{Overlay, Viewer};

/// A larger map is drawn from a sample of its cells.
const LARGEST_PICTURE: i32 = 2048;
const NEAR: Color32 = Color32::from_rgb(46, 168, 150);
const FAR: Color32 = Color32::from_rgb(62, 44, 128);
const LIGHT: Color32 = Color32::from_rgb(255, 226, 140);
const GOAL: Color32 = Color32::from_rgb(255, 110, 120);

#[derive(Default)]
pub struct Picture {
    texture: Option<egui::TextureHandle>,
    /// From the middle of the room, in cells, and as a power of two.
    pan: egui::Vec2,
    zoom: f32,
}

fn paint(viewer: &Viewer) -> egui::ColorImage {
    let Viewer { grid, view, question, .. } = viewer;
    let map = match question.overlay {
        Overlay::None => None,
        Overlay::Distance => Some(&viewer.distances),
        Overlay::Flight => Some(&viewer.flight),
    };
    let farthest = map.and_then(|map| map.iter().map(|(_, cost)| cost).max()).unwrap_or(1).max(1);
    let color = |cell: IVec2| {
        let terrain = grid.get(cell)?;
        let ground =
            map.and_then(|map| map.get(cell)).map_or(Color32::from_rgb(70, 76, 92), |cost| {
                let share = cost as f32 / farthest as f32;
                // Bands show the lines of equal cost.
                NEAR.lerp_to_gamma(FAR, share)
                    .lerp_to_gamma(Color32::BLACK, 0.12 * ((share * 40.0) as u8 % 2) as f32)
            });
        let color = match (terrain.walkable, terrain.transparent) {
            (true, true) if terrain.cost > 1 => {
                ground.lerp_to_gamma(Color32::from_rgb(110, 70, 30), 0.75)
            }
            (true, true) => ground,
            (true, false) => Color32::from_rgb(200, 130, 50),
            (false, true) => Color32::from_rgb(60, 110, 170),
            (false, false) => Color32::from_rgb(24, 26, 33),
        };
        let light = if terrain.walkable { 0.65 } else { 0.25 };
        Some(if view.contains(cell) { color.lerp_to_gamma(LIGHT, light) } else { color })
    };
    let size = grid.size().min(IVec2::splat(LARGEST_PICTURE));
    let pixels = bevy_troupe::grid::cells_in(IRect { min: IVec2::ZERO, max: size - 1 });
    let pixels = pixels.map(|pixel| color(pixel * grid.size() / size).unwrap_or_default());
    egui::ColorImage::new([size.x as usize, size.y as usize], pixels.collect())
}

pub fn show_map(
    mut panels: Panels,
    mut viewer: ResMut<Viewer>,
    mut picture: Local<Picture>,
) -> Result {
    let mut clicked = None;
    panels.room(|ui| {
        if std::mem::take(&mut viewer.needs_painting) {
            picture.texture =
                Some(ui.ctx().load_texture("map", paint(&viewer), egui::TextureOptions::NEAREST));
        }
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), egui::Sense::click_and_drag());
        let cells = egui::Vec2::from(viewer.grid.size().as_vec2().to_array());
        let wheel =
            if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        picture.zoom = (picture.zoom + wheel / 200.0).clamp(0.0, 8.0);
        let side = (response.rect.size() / cells).min_elem() * picture.zoom.exp2();
        picture.pan = (picture.pan + response.drag_delta() / side).clamp(-cells / 2.0, cells / 2.0);
        let area =
            egui::Rect::from_center_size(response.rect.center() + picture.pan * side, cells * side);

        if let Some(texture) = &picture.texture {
            painter.image(
                texture.id(),
                area,
                egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
                Color32::WHITE,
            );
        }
        let middle =
            |cell: IVec2| area.min + egui::Vec2::from((cell.as_vec2() + 0.5).to_array()) * side;
        let (start, goal) = (viewer.question.start, viewer.question.goal);
        if let Some(path) = &viewer.path {
            painter.line(
                [start].into_iter().chain(path.cells(start)).map(middle).collect(),
                (2.0, Color32::WHITE),
            );
        }
        for (cell, color) in [(start, Color32::WHITE), (goal, GOAL)] {
            painter.circle(
                middle(cell),
                (0.45 * side).clamp(5.0, 20.0),
                color,
                (1.5, Color32::BLACK),
            );
        }

        let pointer = response.interact_pointer_pos().map(|point| (point - area.min) / side);
        let cell = pointer
            .map(|at| Vec2::new(at.x, at.y).floor().as_ivec2())
            .filter(|&cell| viewer.grid.index(cell).is_some());
        clicked = cell.filter(|_| response.clicked());
        viewer.question.goal = cell.filter(|_| response.secondary_clicked()).unwrap_or(goal);
    });
    clicked.map_or(Ok(()), |cell| viewer.click(cell))
}
