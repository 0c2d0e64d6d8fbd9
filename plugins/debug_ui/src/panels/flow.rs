//! A schedule's systems from top to bottom, with a lane beside them for each message.

mod details;

use bevy::{
    ecs::{
        component::ComponentId,
        schedule::{InternedScheduleLabel, ScheduleLabel},
    },
    prelude::*,
};
use troupe_flow::{FlowGraph, Node, Reason, ScheduleFlow, Step};
use troupe_screen::egui::{self, Color32, RichText, Stroke, ecolor::Hsva};

use super::messages::Traffic;
use crate::{panel, widgets::*};

const LANE: f32 = 11.0;
const ROW: f32 = 16.0;
/// The room at the left for the order that is not from messages.
const MARGIN: f32 = 14.0;

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Flow", "Draws the order of systems, with its reasons", show, |_: &mut App| {});
}

#[derive(Default)]
struct State {
    page: usize,
    /// By its label, since the list changes when a schedule such as `OnEnter` first runs.
    schedule: Option<InternedScheduleLabel>,
    selected: Option<usize>,
}

struct Lane {
    message: ComponentId,
    color: Color32,
    /// Its first row and its last.
    span: [usize; 2],
}

fn show(
    InMut(ui): InMut<egui::Ui>,
    graph: Res<FlowGraph>,
    traffic: Res<Traffic>,
    findings: Res<troupe_modules::Findings>,
    mut state: Local<State>,
) {
    let (findings, has_effects) =
        (findings.all(), graph.nodes().any(|(_, node)| !node.effects.is_empty()));
    let pages = [
        "Order".to_owned(),
        "State".to_owned(),
        format!("Findings ({})", findings.len()),
        "Who makes whom".to_owned(),
    ];
    ui.horizontal(|ui| {
        pages
            .into_iter()
            .enumerate()
            .take(if has_effects { 4 } else { 3 })
            .for_each(|(page, title)| _ = ui.selectable_value(&mut state.page, page, title));
    });
    match state.page {
        0 => show_order(ui, &graph, &traffic, &mut state),
        1 => details::owners(ui, &graph),
        2 => details::findings(ui, &findings),
        _ => details::effects(ui, &graph),
    }
}

fn show_order(ui: &mut egui::Ui, graph: &FlowGraph, traffic: &Traffic, state: &mut State) {
    let own = graph.schedules.iter().filter(|flow| flow.nodes.iter().any(|node| !node.is_engine));
    let rank = |flow: &&ScheduleFlow| {
        (Some(flow.label) == state.schedule, flow.label == Step.intern(), flow.edges.len())
    };
    let Some(flow) = own.clone().max_by_key(rank) else {
        return hint(ui, "No schedule has a derived order. Call app.derive_order(Update).");
    };
    state.schedule = Some(flow.label);
    let rows: Vec<_> =
        flow.order.iter().copied().filter(|&index| !flow.nodes[index].is_engine).collect();
    let lanes = lanes(flow, &rows);
    ui.horizontal_wrapped(|ui| {
        egui::ComboBox::from_id_salt("schedule")
            .selected_text(format!("{:?}", flow.label))
            .show_ui(ui, |ui| {
                for label in own.map(|flow| flow.label) {
                    if ui
                        .selectable_value(&mut state.schedule, Some(label), format!("{label:?}"))
                        .changed()
                    {
                        state.selected = None;
                    }
                }
            });
        for lane in &lanes {
            let count =
                traffic.count(lane.message).map(|count| format!(" {count}")).unwrap_or_default();
            let words = RichText::new(format!("{}{count}", graph.type_name(lane.message)))
                .color(lane.color);
            ui.add(egui::Label::new(words).extend())
                .on_hover_text("The number counts those since the debug UI was opened.");
        }
    });
    let selected = state.selected.filter(|&index| index < flow.nodes.len());
    // Below the rows, so that they stay where they were clicked.
    let panel =
        egui::Panel::bottom("reasons").resizable(false).frame(egui::Frame::new().inner_margin(3));
    panel.exact_size(if selected.is_some() { 116.0 } else { 22.0 }).show(ui, |ui| match selected {
        Some(index) => {
            _ = egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| details::node(ui, graph, flow, index))
        }
        None => {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            hint(ui, "Dots write, rings read. Click a system for reasons.")
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, range| {
        let top = ui.cursor().min - egui::vec2(0.0, range.start as f32 * ROW);
        for row in range {
            let is_new_phase =
                row == 0 || flow.nodes[rows[row - 1]].phase != flow.nodes[rows[row]].phase;
            if show_row(
                ui,
                &flow.nodes[rows[row]],
                row,
                &lanes,
                is_new_phase,
                selected == Some(rows[row]),
            ) {
                state.selected = Some(rows[row]).filter(|&index| selected != Some(index));
            }
        }
        let point = |index| {
            rows.iter()
                .position(|&own| own == index)
                .map(|row| top + egui::vec2(MARGIN, (row as f32 + 0.5) * ROW))
        };
        let own = flow
            .edges
            .iter()
            .filter(|edge| selected.is_some_and(|index| edge.from == index || edge.to == index));
        for (from, to) in own
            .filter(|edge| !matches!(edge.reason, Reason::Message(_)))
            .filter_map(|edge| point(edge.from).zip(point(edge.to)))
        {
            let out = egui::vec2(MARGIN - 3.0, 0.0);
            ui.painter().line(vec![from, from - out, to - out, to], (1.0, GOLD));
        }
    });
}

fn lanes(flow: &ScheduleFlow, rows: &[usize]) -> Vec<Lane> {
    let mut lanes: Vec<Lane> = Vec::new();
    for (row, node) in rows.iter().map(|&index| &flow.nodes[index]).enumerate() {
        for &message in node.writes.iter().chain(&node.reads) {
            let color = Hsva::new((lanes.len() as f32 * 0.382 + 0.55) % 1.0, 0.7, 0.9, 1.0).into();
            match lanes.iter_mut().find(|lane| lane.message == message) {
                Some(lane) => lane.span[1] = row,
                None => lanes.push(Lane { message, color, span: [row; 2] }),
            }
        }
    }
    lanes
}

/// Says whether it was clicked.
fn show_row(
    ui: &mut egui::Ui,
    node: &Node,
    row: usize,
    lanes: &[Lane],
    is_new_phase: bool,
    is_selected: bool,
) -> bool {
    let (area, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW), egui::Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &node.name));
    let (painter, font) = (ui.painter(), egui::FontId::monospace(11.5));
    if is_selected || response.hovered() {
        painter.rect_filled(area, 2, Color32::from_gray(if is_selected { 62 } else { 42 }));
    }
    let lane_width = LANE.min(area.width() * 0.4 / lanes.len().max(1) as f32);
    for (place, lane) in
        lanes.iter().enumerate().filter(|(_, lane)| (lane.span[0]..=lane.span[1]).contains(&row))
    {
        let middle =
            egui::pos2(area.left() + MARGIN + (place as f32 + 0.5) * lane_width, area.center().y);
        let end = |end: usize, edge| if lane.span[end] == row { middle.y } else { edge };
        painter.vline(
            middle.x,
            end(0, area.top())..=end(1, area.bottom()),
            (1.5, lane.color.gamma_multiply(0.6)),
        );
        if node.writes.contains(&lane.message) {
            painter.circle_filled(middle, 3.8, lane.color);
        } else if node.reads.contains(&lane.message) {
            painter.circle(middle, 3.3, ui.visuals().panel_fill, Stroke::new(1.4, lane.color));
        }
    }
    let mut right = area.right() - 10.0;
    if is_new_phase {
        painter.hline(area.x_range(), area.top(), (1.0, Color32::from_gray(80)));
        right = painter
            .text(
                egui::pos2(right, area.center().y),
                egui::Align2::RIGHT_CENTER,
                format!("{:?}", node.phase),
                font.clone(),
                GOLD,
            )
            .left();
    }
    let mut job = egui::text::LayoutJob::simple_singleline(
        node.name.clone(),
        font.clone(),
        Color32::from_gray(214),
    );
    job.append(node.module.as_deref().unwrap_or(""), 8.0, egui::TextFormat::simple(font, FAINT));
    let left = area.left()
        + MARGIN
        + lanes.len() as f32 * lane_width
        + if node.host.is_some() { 18.0 } else { 6.0 };
    job.wrap = egui::text::TextWrapping::truncate_at_width(right - left - 6.0);
    painter.galley(egui::pos2(left, area.top() + 1.0), painter.layout_job(job), FAINT);
    response.on_hover_text(node.describe().replace('`', "")).clicked()
}
