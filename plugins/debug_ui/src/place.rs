//! Where things are on the screen, and what to call them.

use bevy::{ecs::system::SystemParam, prelude::*};
use troupe_screen::{Screen, Stage, egui};

#[derive(SystemParam)]
pub(crate) struct Whereabouts<'w, 's> {
    pub(crate) screen: Res<'w, Screen>,
    stage: Option<Res<'w, Stage>>,
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    transforms: Query<'w, 's, (Entity, &'static GlobalTransform), Without<Camera>>,
    #[cfg(feature = "map_view")]
    view: Option<Res<'w, troupe_map_view::MapView>>,
    #[cfg(feature = "map_view")]
    positions: Query<'w, 's, (Entity, &'static troupe_levels::Position, Has<troupe_levels::Solid>)>,
    #[cfg(feature = "mix")]
    pub(crate) bodies: Query<'w, 's, (Entity, &'static troupe_mix::Body)>,
}

impl Whereabouts<'_, '_> {
    /// A point of the game's own space in logical pixels.
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        match &self.stage {
            Some(stage) => Some(stage.0.transform_point2(point.xy())),
            None => self
                .cameras
                .iter()
                .find_map(|(camera, transform)| camera.world_to_viewport(transform, point).ok()),
        }
    }

    /// Everything that is in the room, with where it shows.
    pub(crate) fn all(&self) -> Vec<(Entity, Vec2)> {
        let mut all = Vec::new();
        #[cfg(feature = "map_view")]
        if let Some(view) = &self.view {
            let shown = self.positions.iter().filter(|(_, at, _)| view.level() == Some(at.level));
            // A creature wins over what it stands on.
            all.extend(shown.map(|(entity, at, is_solid)| {
                (entity, view.cell_to_screen(at.cell) + if is_solid { 0.0 } else { 0.01 })
            }));
        }
        #[cfg(feature = "mix")]
        all.extend(
            self.bodies.iter().filter_map(|(entity, body)| {
                Some((entity, self.project(body.center.extend(0.0))?))
            }),
        );
        if all.is_empty() {
            all.extend(self.transforms.iter().filter_map(|(entity, transform)| {
                Some((entity, self.project(transform.translation())?))
            }));
        }
        all.retain(|&(_, at)| self.screen.room().contains(at));
        all
    }

    pub(crate) fn canvas(&self, context: &egui::Context) -> Canvas {
        let (zoom, room) = (self.screen.scale / context.pixels_per_point(), self.screen.room());
        let room =
            egui::Rect::from_x_y_ranges(room.min.x..=room.max.x, room.min.y..=room.max.y) * zoom;
        let layer = egui::LayerId::new(egui::Order::Background, egui::Id::new("debug overlay"));
        Canvas { painter: egui::Painter::new(context.clone(), layer, room), zoom }
    }
}

/// Paints over the game's room.
pub(crate) struct Canvas {
    pub(crate) painter: egui::Painter,
    pub(crate) zoom: f32,
}

impl Canvas {
    /// Paints among the game's own panels, and so under those that come later.
    #[cfg(feature = "map_view")]
    pub(crate) fn lowered(self) -> Self {
        Self { painter: self.painter.with_layer_id(egui::LayerId::background()), ..self }
    }

    pub(crate) fn point(&self, logical: Vec2) -> egui::Pos2 {
        egui::pos2(logical.x, logical.y) * self.zoom
    }
}

/// As in `#12 zombie`, or `5v0` for one that is no part of a game.
pub(crate) fn title_of(world: &World, entity: Entity) -> String {
    let id = entity.to_string();
    #[cfg(feature = "referee")]
    let id = world.get::<troupe_referee::Id>(entity).map_or(id, ToString::to_string);
    world.get::<Name>(entity).map_or(id.clone(), |name| format!("{id} {name}"))
}
