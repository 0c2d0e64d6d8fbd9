//! Plots of the latest frames.

use std::collections::VecDeque;

use bevy::{platform::time::Instant, prelude::*};
use egui_plot::{Line, Plot, PlotPoints};
use troupe_modules::KeepAwake;
use troupe_screen::egui::{self, Color32};

use crate::{debug_panel_is_open, panel, widgets::*};

const FRAMES: usize = 300;
const BLUE: Color32 = Color32::from_rgb(120, 180, 255);
const SERIES: [(&str, Color32); 5] = [
    ("frame", Color32::from_gray(220)),
    ("steps", GOLD),
    ("draw", BLUE),
    ("entities", GREEN),
    ("with game state", GOLD),
];

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Speed", "Plots times and counts", show, |app: &mut App| {
        let is_open = || debug_panel_is_open("Speed");
        let mark = |which: usize| {
            move |mut meter: ResMut<Meter>| meter.marks[which] = Some(Instant::now())
        };
        app.init_resource::<Meter>()
            .add_systems(First, mark(0).run_if(is_open()))
            .add_systems(
                RunFixedMainLoop,
                mark(1).in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop).run_if(is_open()),
            )
            .add_systems(
                RunFixedMainLoop,
                mark(2).in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).run_if(is_open()),
            )
            .add_systems(Last, measure.run_if(is_open()));
    });
}

#[derive(Resource, Default)]
struct Meter {
    /// When the frame began, and when its steps began and ended.
    marks: [Option<Instant>; 3],
    samples: VecDeque<[f64; SERIES.len()]>,
}

fn measure(
    mut meter: ResMut<Meter>,
    entities: &bevy::ecs::entity::Entities,
    #[cfg(feature = "referee")] ids: Option<Res<troupe_referee::Ids>>,
) {
    let [Some(frame), Some(steps), Some(draw)] = std::mem::take(&mut meter.marks)
        .map(|mark| mark.map(|mark| mark.elapsed().as_secs_f64() * 1000.0))
    else {
        return;
    };
    #[cfg(feature = "referee")]
    let own = ids.map_or(0, |ids| ids.count());
    #[cfg(not(feature = "referee"))]
    let own = 0;
    let excess = (meter.samples.len() + 1).saturating_sub(FRAMES);
    meter.samples.drain(..excess);
    meter.samples.push_back([
        frame,
        steps - draw,
        draw,
        entities.count_spawned().into(),
        own as f64,
    ]);
}

fn show(InMut(ui): InMut<egui::Ui>, meter: Res<Meter>, mut awake: MessageWriter<KeepAwake>) {
    awake.write(KeepAwake);
    let room = (ui.available_height() - 50.0).max(120.0);
    for (series, unit, share) in [(0..3, " ms", 0.6), (3..5, "", 0.4)] {
        let values = |index: usize| meter.samples.iter().map(move |sample| sample[index]);
        ui.horizontal(|ui| {
            for index in series.clone() {
                let (name, color) = SERIES[index];
                let words = match unit {
                    "" => format!("{name} {}", values(index).next_back().unwrap_or(0.0)),
                    _ => format!("{name} {:.1}{unit}", values(index).rev().take(30).sum::<f64>() / meter.samples.len().clamp(1, 30) as f64),
                };
                ui.colored_label(color, words).on_hover_text("A time is the mean of 30 frames on the main thread, without the wait for the display.");
            }
        });
        let most = series.clone().flat_map(values).fold(0.1, f64::max);
        let decade = 10_f64.powf(most.log10().floor());
        let step = decade
            * [0.5, 1.0, 2.0, 5.0]
                .into_iter()
                .find(|step| most / decade / step < 3.0)
                .unwrap_or(5.0);
        let plot = Plot::new(unit)
            .y_grid_spacer(egui_plot::uniform_grid_spacer(move |_| [step; 3]))
            .show_grid([false, true])
            .height(room * share)
            .include_y(0.0)
            .include_x(0.0)
            .include_x(FRAMES as f64)
            .show_axes([false, true])
            .y_axis_min_width(36.0);
        plot.allow_drag(false).allow_zoom(false).allow_scroll(false).show(ui, |plot| {
            for index in series {
                let points: PlotPoints = (0..)
                    .zip(values(index))
                    .map(|(frame, value)| [f64::from(frame), value])
                    .collect();
                plot.line(Line::new(SERIES[index].0, points).color(SERIES[index].1));
            }
        });
    }
}
