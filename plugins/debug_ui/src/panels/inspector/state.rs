//! Game state as text. An edit goes through the referee, and so is recorded.

use bevy::prelude::*;
use troupe_modules::KeepAwake;
use troupe_referee::{Edit, Id, Seats, StateRegistry};
use troupe_screen::egui;

use crate::widgets::*;

/// The one value that is being typed, and what is wrong with it.
#[derive(Default)]
pub(super) struct Drafts(Option<(Option<Entity>, &'static str, String, String)>);

/// With no entity it shows the resources.
pub(super) fn edit(
    ui: &mut egui::Ui,
    world: &mut World,
    entity: Option<Entity>,
    drafts: &mut Drafts,
) {
    let id = entity.and_then(|entity| world.get::<Id>(entity).copied());
    if entity.is_some() && id.is_none() {
        return;
    }
    heading(ui, "Game state");
    hint(ui, "Enter applies an edit, as a step that replays and can be rewound.");
    for (name, mut text, is_whole) in StateRegistry::texts(world, entity) {
        let draft = drafts.0.take_if(|draft| (draft.0, draft.1) == (entity, name));
        let mut problem = String::new();
        draft.into_iter().for_each(|draft| (text, problem) = (draft.2, draft.3));
        ui.horizontal_top(|ui| {
            let label = egui::Label::new(name.trim_start_matches("troupe.")).truncate();
            ui.allocate_ui_with_layout(
                egui::vec2(76.0, 18.0),
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| (ui.set_min_width(76.0), ui.add(label)),
            );
            if !is_whole {
                return hint(ui, "too large to show");
            }
            let editor = egui::TextEdit::multiline(&mut text)
                .id_salt((entity, name))
                .desired_rows(1)
                .return_key(None);
            let response = ui.add(
                editor.font(egui::TextStyle::Monospace).desired_width(ui.available_width() - 8.0),
            );
            ui.ctx().accesskit_node_builder(response.id, |node| {
                node.set_label(format!("value of {name}"))
            });
            if response.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                match Edit::parse(world, id, name, &text) {
                    Ok(edit) => {
                        world.resource_mut::<Seats>().intervene(edit);
                        world.write_message(KeepAwake);
                        return response.surrender_focus();
                    }
                    Err(error) => problem = error,
                }
            }
            if response.has_focus() {
                drafts.0 = Some((entity, name, text, problem.clone()));
            }
        });
        if !problem.is_empty() {
            ui.colored_label(RED, problem);
        }
    }
}

/// An `Explanation` is no game state, so it can come and go with the selection.
#[cfg(feature = "actors")]
pub(super) fn explain(ui: &mut egui::Ui, world: &mut World, entity: Entity) {
    use troupe_actors::{Explanation, Memory};
    #[derive(Resource)]
    struct Explained(Entity);

    let Some(&Memory { doing, .. }) = world.get(entity) else { return };
    if world.get::<Explanation>(entity).is_none() {
        let last = world
            .remove_resource::<Explained>()
            .and_then(|Explained(last)| world.get_entity_mut(last).ok());
        last.into_iter().for_each(|mut last| _ = last.remove::<Explanation>());
        world.entity_mut(entity).insert(Explanation::default());
        world.insert_resource(Explained(entity));
    }
    heading(ui, "Why it chose as it did");
    let steps = world.get::<Explanation>(entity).map(Explanation::steps).unwrap_or_default();
    if steps.is_empty() {
        hint(
            ui,
            format!(
                "Its last choice was to {}. The reasons show from its next turn on.",
                doing.map_or("wait", |doing| doing.as_str())
            ),
        );
    }
    for step in steps {
        let color = if step.action.is_some() { GREEN } else { FAINT };
        ui.label(egui::RichText::new(step.to_string()).monospace().color(color));
    }
}
