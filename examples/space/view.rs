//! Draws outlines on the field, as a vector display would.

use bevy::{ecs::system::SystemParam, math::Affine2, prelude::*};
use bevy_troupe::{prelude::*, referee::rand::SeedableRng};

use super::{Side, VIEW, ship::Ship};

pub const INK: Color = Color::srgb(0.84, 0.87, 0.93);
pub const FAINT: Color = Color::srgb(0.5, 0.53, 0.6);
pub const GOLD: Color = Color::srgb(1.0, 0.76, 0.36);
pub const RED: Color = Color::srgb(1.0, 0.44, 0.42);

/// An outline may reach this many radii from its centre.
const OVERHANG: f32 = 2.5;
/// The least gap between the picture and the edge of the room.
const MARGIN: f32 = 4.0;

pub fn color_of(side: Side) -> Color {
    [Color::srgb(0.4, 0.85, 1.0), Color::srgb(1.0, 0.56, 0.8)][usize::from(side.0 % 2)]
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Focus(VIEW / 2.0))
        .init_resource::<Stage>()
        .add_systems(Update, (follow_ship, set_stage).chain())
        .add_systems(EguiPrimaryContextPass, draw_sky);
}

/// The place in the middle of the picture.
#[derive(Resource)]
pub struct Focus(Vec2);

fn follow_ship(
    ships: Query<&Body, With<Ship>>,
    field: Res<Field>,
    poses: Poses,
    mut focus: ResMut<Focus>,
) {
    if field.size() == Some(VIEW) {
        focus.0 = VIEW / 2.0;
    } else if let Some(ship) = ships.iter().next() {
        focus.0 = poses.body(ship).center;
    }
}

/// From the field to the screen, so that the view around `focus` fills the room.
fn fit(room: Rect, focus: Vec2) -> Affine2 {
    let scale = ((room.size() - 2.0 * MARGIN) / VIEW).min_element();
    Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, room.center() - focus * scale)
}

fn set_stage(screen: Res<Screen>, focus: Res<Focus>, mut stage: ResMut<Stage>) {
    stage.0 = fit(screen.room(), focus.0);
}

fn on_screen(stage: Affine2, place: Vec2) -> egui::Pos2 {
    stage.transform_point2(place).to_array().into()
}

#[derive(SystemParam)]
pub struct Canvas<'w, 's> {
    panels: Panels<'w, 's>,
    modules: Res<'w, Modules>,
    field: Res<'w, Field>,
    focus: Res<'w, Focus>,
    poses: Poses<'w>,
}

pub struct Pen<'a> {
    painter: egui::Painter,
    field: Field,
    poses: &'a Poses<'a>,
    view: Rect,
    stage: Affine2,
}

impl Canvas<'_, '_> {
    pub fn paint(&mut self, draw: impl FnOnce(&Pen)) {
        if self.modules.get("view").is_some_and(|view| view.is_showing()) {
            let (field, poses, view) =
                (*self.field, &self.poses, Rect::from_center_size(self.focus.0, VIEW));
            self.panels.room(|ui| {
                let room = ui.clip_rect();
                let room = Rect::new(room.left(), room.top(), room.right(), room.bottom());
                let stage = fit(room, view.center());
                let [min, max] = [view.min, view.max].map(|corner| on_screen(stage, corner));
                let painter = ui.painter().with_clip_rect(egui::Rect { min, max });
                draw(&Pen { painter, field, poses, view, stage });
            });
        }
    }
}

impl Pen<'_> {
    /// `corners` are for a radius of 1 and an angle of 0, and are asked for only if it is in sight.
    pub fn outline<C: IntoIterator<Item = Vec2>>(
        &self,
        body: &Body,
        color: Color,
        corners: impl Fn() -> C,
    ) {
        let body = self.poses.body(body);
        for center in self.field.copies(body.center, body.radius * OVERHANG, self.view) {
            let turn = angle::direction(body.angle) * body.radius;
            let corners =
                corners().into_iter().map(|corner| self.to_screen(center + turn.rotate(corner)));
            let corners: Vec<_> = corners.collect();
            for (width, strength) in [(4.5, 0.1), (1.4, 1.0)] {
                let stroke =
                    (width * self.scale().max(0.8), egui_color(color).gamma_multiply(strength));
                self.painter.add(match corners[..] {
                    [from, to] => egui::Shape::line_segment([from, to], stroke),
                    _ => egui::Shape::closed_line(corners.clone(), stroke),
                });
            }
        }
    }

    pub fn dot(&self, body: &Body, color: Color) {
        for center in self.field.copies(self.poses.body(body).center, body.radius, self.view) {
            for (size, strength) in [(2.2, 0.15), (1.0, 1.0)] {
                let color = egui_color(color).gamma_multiply(strength);
                self.painter.circle_filled(
                    self.to_screen(center),
                    body.radius * size * self.scale(),
                    color,
                );
            }
        }
    }

    fn scale(&self) -> f32 {
        self.stage.x_axis.x
    }

    fn to_screen(&self, place: Vec2) -> egui::Pos2 {
        on_screen(self.stage, place)
    }
}

fn draw_sky(mut canvas: Canvas) {
    canvas.paint(|pen| {
        let mut dice = Stream::seed_from_u64(0);
        for _ in 0..110 {
            let star = Vec2::new(dice.random(), dice.random()) * VIEW;
            let place = pen.view.min + (star - pen.view.min).rem_euclid(VIEW);
            let light = egui_color(INK.with_alpha(dice.random_range(0.08..0.36)));
            pen.painter.circle_filled(pen.to_screen(place), 0.9, light);
        }
        let edge = (1.0, egui_color(FAINT.with_alpha(0.25)));
        pen.painter.rect_stroke(pen.painter.clip_rect(), 0, edge, egui::StrokeKind::Inside);
    });
}
