//! Picks an entity, and shows and edits what it has.

#[cfg(feature = "referee")]
mod state;

use bevy::{
    ecs::{component::ComponentId, resource::IsResource, system::SystemState},
    prelude::*,
};
use bevy_inspector_egui::{DefaultInspectorConfigPlugin, bevy_inspector};
use troupe_modules::{KeepAwake, short_name};
use troupe_screen::{Capture, egui};

use crate::{
    DebugUi, panel,
    place::{Whereabouts, title_of},
    widgets::*,
};

/// A click picks what is within so many pixels.
const REACH: f32 = 48.0;
const LISTED: usize = 100;

pub(crate) fn add(app: &mut App) {
    // The inspector's plugin panics unless `Name` is registered.
    app.register_type::<Transform>().register_type::<Visibility>().register_type::<Name>();
    if !app.is_plugin_added::<DefaultInspectorConfigPlugin>()
        && app.is_plugin_added::<bevy::render::RenderPlugin>()
    {
        app.add_plugins(DefaultInspectorConfigPlugin);
    }
    panel::add(app, "Inspector", "Shows and edits an entity", show, |_: &mut App| {});
}

#[derive(Default)]
struct State {
    is_picking: bool,
    search: String,
    #[cfg(feature = "referee")]
    drafts: state::Drafts,
}

fn show(
    InMut(ui): InMut<egui::Ui>,
    world: &mut World,
    whereabouts: &mut SystemState<Whereabouts>,
    mut state: Local<State>,
) {
    let before = world.resource::<DebugUi>().selected;
    let mut selected = before.filter(|&entity| world.get_entity(entity).is_ok());
    ui.horizontal(|ui| {
        state.is_picking ^=
            ui.add(egui::Button::new("Pick on screen").selected(state.is_picking)).clicked();
        field(ui, &mut state.search, "name or id", 130.0);
        selected.take_if(|_| ui.button("Clear").clicked());
    });
    if let Ok(whereabouts) = whereabouts.get(world) {
        let (room, picked) = (
            whereabouts.screen.room(),
            mark_and_pick(ui, &whereabouts, selected, state.is_picking),
        );
        if state.is_picking {
            world.resource_mut::<Capture>().pointer(room);
        }
        if picked.is_some() {
            (selected, state.is_picking) = (picked, false);
        }
    }
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        match selected.filter(|_| state.search.is_empty()) {
            Some(entity) => {
                ui.strong(title_of(world, entity));
                #[cfg(feature = "actors")]
                state::explain(ui, world, entity);
                #[cfg(feature = "referee")]
                state::edit(ui, world, Some(entity), &mut state.drafts);
                reflected(ui, world, entity);
            }
            None => {
                #[cfg(feature = "referee")]
                if state.search.is_empty() && world.contains_resource::<troupe_referee::Seats>() {
                    ui.collapsing("The game's resources", |ui| {
                        state::edit(ui, world, None, &mut state.drafts)
                    });
                }
                if let Some(entity) = list(ui, world, &state.search.to_lowercase()) {
                    (selected, state.search) = (Some(entity), String::new());
                }
            }
        }
    });
    if selected != before {
        world.resource_mut::<DebugUi>().selected = selected;
        world.write_message(KeepAwake);
    }
}

/// Rings the selected entity and the one that a click would pick, and returns that if there is a click.
fn mark_and_pick(
    ui: &egui::Ui,
    whereabouts: &Whereabouts,
    selected: Option<Entity>,
    is_picking: bool,
) -> Option<Entity> {
    (is_picking || selected.is_some()).then_some(())?;
    let (all, canvas) = (whereabouts.all(), whereabouts.canvas(ui.ctx()));
    let ring = |at, color| _ = canvas.painter.circle_stroke(canvas.point(at), 15.0, (2.0, color));
    all.iter().filter(|&&(entity, _)| selected == Some(entity)).for_each(|&(_, at)| ring(at, GOLD));
    let pointer = ui
        .input(|input| input.pointer.latest_pos())
        .filter(|&at| is_picking && canvas.painter.clip_rect().contains(at))?;
    let distance = |at: Vec2| canvas.point(at).distance(pointer);
    let &(entity, at) = all
        .iter()
        .filter(|&&(_, at)| distance(at) < REACH)
        .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
    ring(at, egui::Color32::WHITE);
    ui.input(|input| input.pointer.primary_clicked()).then_some(entity)
}

/// Those of the game come first, and then whatever else has a name or a place.
fn list(ui: &mut egui::Ui, world: &mut World, letters: &str) -> Option<Entity> {
    let mut all = Vec::new();
    #[cfg(feature = "referee")]
    all.extend(
        world
            .query::<(Entity, &troupe_referee::Id)>()
            .iter(world)
            .sort_unstable::<&troupe_referee::Id>()
            .map(|(entity, _)| entity),
    );
    if all.is_empty() {
        all.extend(
            world
                .query_filtered::<Entity, (Or<(With<Name>, With<Transform>)>, Without<IsResource>)>(
                )
                .iter(world),
        );
    }
    let titles = all.iter().map(|&entity| (entity, title_of(world, entity)));
    let found = titles.filter(|(_, title)| title.to_lowercase().contains(letters)).take(LISTED);
    let clicked = found.filter(|(_, title)| ui.selectable_label(false, title).clicked()).last();
    hint(ui, format!("At most {LISTED} of {} are listed.", all.len()));
    clicked.map(|(entity, _)| entity)
}

/// What is no game state is edited in place, by bevy-inspector-egui.
fn reflected(ui: &mut egui::Ui, world: &mut World, entity: Entity) {
    #[cfg(feature = "flow")]
    let is_state = |id: ComponentId| {
        world
            .get_resource::<troupe_flow::FlowGraph>()
            .is_some_and(|graph| graph.states.contains_key(&id))
    };
    #[cfg(not(feature = "flow"))]
    let is_state = |_: ComponentId| false;
    let infos = world.inspect_entity(entity).into_iter().flatten().filter(|&(id, _)| !is_state(id));
    let mut others: Vec<_> =
        infos.map(|(_, info)| (short_name(&info.name()), info.type_id())).collect();
    others.sort();
    heading(ui, "Other components");
    let mut opaque = Vec::new();
    for (name, kind) in others {
        let registry = world.resource::<AppTypeRegistry>().clone();
        let Some(access) =
            kind.and_then(|kind| registry.read().get_type_data::<ReflectComponent>(kind).cloned())
        else {
            opaque.push(name);
            continue;
        };
        ui.collapsing(name, |ui| {
            let copy = world
                .get_entity(entity)
                .ok()
                .and_then(|entity| access.reflect(entity)?.reflect_clone().ok());
            if let Some(mut copy) = copy
                && bevy_inspector::ui_for_value(&mut *copy, ui, world)
            {
                access.insert(
                    &mut world.entity_mut(entity),
                    copy.as_partial_reflect(),
                    &registry.read(),
                );
            }
        });
    }
    if !opaque.is_empty() {
        hint(ui, format!("These need app.register_type: {}.", opaque.join(", ")));
    }
}
