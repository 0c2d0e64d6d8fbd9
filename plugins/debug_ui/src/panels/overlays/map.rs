//! The overlays of a grid. Their cost follows the view, and not the level or the crowd.

use bevy::prelude::*;
use troupe_grid::{DistanceMap, FieldOfView, Movement, cells_in};
use troupe_levels::{Places, Position, Scents, Sight};
use troupe_map_view::{MapFocus, MapStyle, MapView};
use troupe_referee::Progress;
use troupe_screen::egui::{self, Color32};

use super::Overlays;
use crate::{DebugUi, debug_panel_is_open, place::Whereabouts, widgets::*};

const RANGE: u64 = 30;

#[derive(Clone, Copy, Default)]
pub(super) struct Ticks {
    reveals: bool,
    sight: bool,
    paths: bool,
    distances: bool,
    scent: bool,
}

impl Ticks {
    pub(super) fn show(&mut self, ui: &mut egui::Ui) {
        for (tick, title, about) in [
            (&mut self.reveals, "Reveal everything", "The game still sees what it saw."),
            (&mut self.sight, "Sight", "Of the selected entity, or else the hero."),
            (&mut self.paths, "Paths", "To each actor's prey in red, and to its errand in blue."),
            (
                &mut self.distances,
                "Distance map",
                "The steps to the selected entity, or else the hero.",
            ),
            (&mut self.scent, "Scent", "Stronger where it is fresher."),
        ] {
            ui.horizontal(|ui| (ui.checkbox(tick, title), hint(ui, about)));
        }
    }
}

/// Says whether the app shows a map.
pub(super) fn add(app: &mut App, overlays: &mut Overlays) -> bool {
    if app.world().contains_resource::<MapStyle>() {
        overlays.map = Some(default());
        let is_due = resource_changed::<Overlays>
            .or_eager(resource_changed::<DebugUi>)
            .or_eager(on_message::<troupe_modules::ModuleSwitched>);
        app.add_systems(Update, reveal.run_if(is_due));
    }
    overlays.map.is_some()
}

fn reveal(world: &mut World, mut was_revealed: Local<bool>) {
    let reveals = debug_panel_is_open("Overlays")(world)
        && world.resource::<Overlays>().map.is_some_and(|ticks| ticks.reveals);
    if std::mem::replace(&mut *was_revealed, reveals) != reveals {
        world.resource_mut::<MapStyle>().reveals_all = reveals;
        world.write_message(troupe_modules::KeepAwake);
    }
}

pub(super) fn paint(
    In(context): In<egui::Context>,
    (overlays, debug, view): (Res<Overlays>, Res<DebugUi>, Res<MapView>),
    (whereabouts, places): (Whereabouts, Places),
    (focus, eyes): (Query<Entity, With<MapFocus>>, Query<(&Position, Option<&Sight>)>),
    (scents, progress): (Res<Scents>, Res<Progress>),
    #[cfg(feature = "actors")] (memories, mut pathfinder): (
        Query<&troupe_actors::Memory>,
        Local<troupe_grid::Pathfinder>,
    ),
    mut distances: Local<DistanceMap>,
) {
    let (Some(ticks), Some(id)) = (overlays.map, view.level()) else { return };
    let Some(grid) = places.levels.get(id).map(|level| &level.grid) else { return };
    let (canvas, room) = (whereabouts.canvas(&context).lowered(), whereabouts.screen.room());
    let [first, last] =
        [room.min, room.max].map(|corner| view.world_to_cell(view.screen_to_world(corner)));
    let (area, middle) =
        (IRect::from_corners(first, last), |cell| canvas.point(view.cell_to_screen(cell)));
    let side = middle(IVec2::X).x - middle(IVec2::ZERO).x;
    let fill = |cell, color| {
        _ = canvas.painter.rect_filled(
            egui::Rect::from_center_size(middle(cell), egui::Vec2::splat(side)),
            0,
            color,
        )
    };
    let subject = debug
        .selected
        .into_iter()
        .chain(&focus)
        .find_map(|entity| eyes.get(entity).ok())
        .filter(|(at, _)| at.level == id);

    if let Some(scent) = scents.on(id).filter(|_| ticks.scent) {
        let smelt: Vec<_> = cells_in(area)
            .map(|cell| (cell, scent.strength(cell, progress.ticks)))
            .filter(|&(_, strength)| strength > 0)
            .collect();
        let most = smelt.iter().map(|&(_, strength)| strength).max().unwrap_or(1) as f32;
        smelt.into_iter().for_each(|(cell, strength)| {
            fill(
                cell,
                Color32::from_rgb(220, 90, 255).gamma_multiply(0.1 + 0.45 * strength as f32 / most),
            )
        });
    }
    if let Some((at, Some(sight))) = subject.filter(|_| ticks.sight) {
        FieldOfView::new(grid, at.cell, sight.0)
            .cells()
            .filter(|&cell| area.contains(cell))
            .for_each(|cell| fill(cell, GOLD.gamma_multiply(0.28)));
    }
    if let Some((at, _)) = subject.filter(|_| ticks.distances) {
        distances.compute(grid, Movement::Diagonal, [at.cell], RANGE * Movement::STRAIGHT_COST);
        for (cell, cost) in distances.iter().filter(|&(cell, _)| area.contains(cell)) {
            let steps = (cost + Movement::STRAIGHT_COST / 2) / Movement::STRAIGHT_COST;
            fill(
                cell,
                Color32::from_rgb(20, 70, 160)
                    .gamma_multiply(0.6 - 0.5 * steps as f32 / RANGE as f32),
            );
            if side >= 16.0 {
                canvas.painter.text(
                    middle(cell),
                    egui::Align2::CENTER_CENTER,
                    steps,
                    egui::FontId::monospace(10.0),
                    Color32::from_gray(230),
                );
            }
        }
    }
    #[cfg(feature = "actors")]
    for (who, memory) in places
        .occupancy
        .within(id, area)
        .filter_map(|who| Some((who, memories.get(who.entity).ok()?)))
        .take(if ticks.paths { 300 } else { 0 })
    {
        for (goal, color) in [(memory.goal, RED), (memory.errand, Color32::LIGHT_BLUE)]
            .into_iter()
            .filter_map(|(goal, color)| Some((goal.filter(|goal| goal.level == id)?, color)))
        {
            let path = pathfinder.find_within(
                grid,
                Movement::Diagonal,
                who.cell,
                goal.cell,
                RANGE * Movement::STRAIGHT_COST,
                |_| false,
            );
            let steps = path.map_or(vec![goal.cell - who.cell], |path| {
                path.steps.iter().map(|way| way.offset()).collect()
            });
            let cells = steps.into_iter().scan(who.cell, |cell, step| {
                *cell += step;
                Some(*cell)
            });
            canvas
                .painter
                .line([who.cell].into_iter().chain(cells).map(middle).collect(), (2.0, color));
            canvas.painter.circle_filled(middle(goal.cell), 3.5, color);
        }
    }
}
