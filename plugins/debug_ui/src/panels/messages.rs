//! The latest messages, with who wrote them.

mod traffic;

use bevy::prelude::*;
use troupe_flow::FlowGraph;
use troupe_screen::egui;

use crate::{
    DebugUi, debug_panel_is_open, panel,
    place::title_of,
    rows::{self, Anchor},
    widgets::*,
};
pub(crate) use traffic::Traffic;
#[cfg(feature = "referee")]
pub(crate) use traffic::{listen, note_writer};

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Messages", "Lists the latest messages", show, |_: &mut App| {});
    // Outside the module, since the flow panel counts by it too.
    let is_needed = debug_panel_is_open("Messages").or_else(debug_panel_is_open("Flow"));
    app.init_resource::<Traffic>()
        .add_systems(Last, traffic::note_plain_messages.run_if(is_needed));
}

fn show(InMut(ui): InMut<egui::Ui>, world: &mut World) {
    world.resource_scope(|world, mut traffic: Mut<Traffic>| {
        let (traffic, graph) = (&mut *traffic, world.resource::<FlowGraph>());
        let selected =
            world.resource::<DebugUi>().selected.filter(|&entity| world.get_entity(entity).is_ok());
        let filter = &mut traffic.filter;
        ui.horizontal_wrapped(|ui| {
            let chosen = filter.channel.map_or("All channels", |id| graph.type_name(id));
            egui::ComboBox::from_id_salt("channel")
                .selected_text(chosen)
                .height(320.0)
                .truncate()
                .width(120.0)
                .show_ui(ui, |ui| {
                    ui.selectable_value(&mut filter.channel, None, "All channels");
                    let readable = graph.messages.iter().filter(|(_, info)| info.probe.is_some());
                    readable.for_each(|(&id, info)| {
                        _ = ui.selectable_value(&mut filter.channel, Some(id), &info.name)
                    });
                });
            field(ui, &mut filter.letters, "containing", 90.0);
            let mut is_narrowed = filter.entity.is_some();
            let title = selected.map_or("selected".to_owned(), |entity| title_of(world, entity));
            ui.add_enabled(
                selected.is_some(),
                egui::Checkbox::new(&mut is_narrowed, format!("Only {title}")),
            );
            filter.entity =
                selected.filter(|_| is_narrowed).map(|entity| traffic::handles(world, entity));
            ui.checkbox(&mut filter.pauses, "Pause on a match");
        });
        ui.separator();
        let shown: Vec<_> = traffic.entries.iter().filter(|entry| filter.matches(entry)).collect();
        if shown.is_empty() {
            return hint(
                ui,
                "None yet. For a message that is no channel, call app.inspect_message::<M>().",
            );
        }
        rows::list(ui, Anchor::Last, shown.len(), |row| {
            let entry = shown[row];
            let step = entry.step.map(|step| format!("{step} ")).unwrap_or_default();
            vec![(Some(FAINT), format!("{step}{} ", entry.writer)), (None, entry.text.clone())]
        });
    });
}
