//! The questions that the user asks with the mouse, and their answers.

use bevy::{platform::time::Instant, prelude::*};
use bevy_troupe::{
    grid::{Path, generate},
    prelude::*,
};

use crate::picture::show_map;

pub const MUD: Terrain = Terrain::floor("mud").costing(5);

pub fn plugin(app: &mut App) {
    app.add_plugins(ScreenPlugin)
        .add_slot("options", Slot::right(260.0))
        .add_systems(EguiPrimaryContextPass, (show_options, answer, show_map).chain());
}

#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    None,
    Distance,
    Flight,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Start,
    Wall,
    Mud,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Question {
    pub start: IVec2,
    pub goal: IVec2,
    pub overlay: Overlay,
    movement: Movement,
    radius: u32,
    is_square: bool,
    edits: u32,
}

#[derive(Resource)]
pub struct Viewer {
    pub grid: Grid,
    pub question: Question,
    answered: Option<Question>,
    tool: Tool,
    pub view: FieldOfView,
    pub path: Option<Path>,
    pub distances: DistanceMap,
    pub flight: DistanceMap,
    /// In microseconds: sight, path and distance map.
    times: [f64; 3],
    pub needs_painting: bool,
}

impl Viewer {
    pub fn new(grid: Grid) -> Self {
        let open = grid.cells().filter(|&cell| grid.is_walkable(cell));
        let start =
            open.min_by_key(|cell| cell.distance_squared(grid.size() / 3)).unwrap_or_default();
        let movement = Movement::DiagonalAroundCorners;
        let farthest =
            DistanceMap::new(&grid, movement, [start]).iter().max_by_key(|&(_, cost)| cost);
        let goal = farthest.map_or(start, |(cell, _)| cell);
        Self {
            grid,
            question: Question {
                start,
                goal,
                overlay: Overlay::Distance,
                movement,
                radius: 16,
                is_square: false,
                edits: 0,
            },
            answered: None,
            tool: Tool::Start,
            view: default(),
            path: None,
            distances: default(),
            flight: default(),
            times: default(),
            needs_painting: true,
        }
    }

    pub fn click(&mut self, cell: IVec2) -> Result {
        let terrain = match self.tool {
            Tool::Start => {
                self.question.start = cell;
                return Ok(());
            }
            Tool::Wall if self.grid.is_walkable(cell) => generate::WALL,
            Tool::Mud if !self.grid.is(cell, &MUD) => MUD,
            Tool::Wall | Tool::Mud => generate::FLOOR,
        };
        self.question.edits += 1;
        Ok(self.grid.set(cell, &terrain)?)
    }
}

fn answer(viewer: ResMut<Viewer>, mut pathfinder: Local<Pathfinder>) {
    let Viewer {
        grid,
        question,
        answered,
        view,
        path,
        distances,
        flight,
        times,
        needs_painting,
        ..
    } = viewer.into_inner();
    if answered.replace(*question) == Some(*question) {
        return;
    }
    let Question { start, goal, overlay, movement, radius, is_square, .. } = *question;
    let timed = |work: &mut dyn FnMut()| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64() * 1e6
    };
    *times = [
        timed(&mut || {
            view.compute(grid, start, if is_square { Reach::Square(radius) } else { radius.into() })
        }),
        timed(&mut || *path = pathfinder.find(grid, movement, start, goal).cloned()),
        timed(&mut || distances.compute(grid, movement, [goal], u64::MAX)),
    ];
    if overlay == Overlay::Flight {
        flight.flee(grid, movement, distances);
    }
    *needs_painting = true;
}

fn show_options(mut panels: Panels, viewer: ResMut<Viewer>) {
    let Viewer { grid, question, tool, view, path, times, .. } = viewer.into_inner();
    panels.show("options", |ui| {
        let heading = |ui: &mut egui::Ui, text: &str| {
            ui.add_space(10.0);
            ui.colored_label(egui::Color32::from_rgb(222, 184, 110), text);
        };
        heading(ui, "LEFT CLICK");
        ui.radio_value(tool, Tool::Start, "moves the start");
        ui.radio_value(tool, Tool::Wall, "adds or clears a wall");
        ui.radio_value(tool, Tool::Mud, "adds or clears mud");
        ui.label("Right click moves the goal. Drag to pan, and scroll to zoom.");

        heading(ui, "SIGHT FROM THE START");
        ui.add(egui::Slider::new(&mut question.radius, 0..=100).text("cells"));
        ui.checkbox(&mut question.is_square, "square");
        ui.label(format!("{} cells in {:.1} µs", view.cells().count(), times[0]));

        heading(ui, "PATH TO THE GOAL");
        ui.radio_value(&mut question.movement, Movement::Straight, "4 neighbours");
        ui.radio_value(
            &mut question.movement,
            Movement::DiagonalAroundCorners,
            "8, around corners",
        );
        ui.radio_value(&mut question.movement, Movement::Diagonal, "8, cutting corners");
        let found = path
            .as_ref()
            .map_or("No path".to_owned(), |path| format!("Length {:.1}", path.length()));
        ui.label(format!("{found} in {:.0} µs", times[1]));

        heading(ui, "MAP OF THE GOAL");
        ui.radio_value(&mut question.overlay, Overlay::None, "none");
        ui.radio_value(&mut question.overlay, Overlay::Distance, "distance to it");
        ui.radio_value(&mut question.overlay, Overlay::Flight, "flight from it");
        ui.label(format!("{} by {} in {:.0} µs", grid.size().x, grid.size().y, times[2]));
    });
}
