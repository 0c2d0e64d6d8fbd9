//! Each action with its verdict and its consequences, who is due next, and an action by hand.

mod by_hand;
mod docket;

use bevy::prelude::*;
use troupe_referee::{Agenda, Frozen, Id, Ids, Progress, Seat, Turn};
use troupe_screen::egui;

use crate::{
    DebugUi, debug_panel_is_open, panel,
    place::title_of,
    rows::{self, Anchor},
    widgets::*,
};
pub(crate) use docket::listen;
use docket::{Docket, Line, appoint_auditor, note_seats_refusals};

const QUEUE: usize = 40;

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Referee", "Lists actions, verdicts and turns", show, |app: &mut App| {
        app.add_systems(Update, note_seats_refusals.run_if(debug_panel_is_open("Referee")));
    });
    let is_switched =
        resource_changed::<DebugUi>.or_eager(on_message::<troupe_modules::ModuleSwitched>);
    app.init_resource::<Docket>().add_systems(First, appoint_auditor.run_if(is_switched));
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Notable,
    All,
    Selected,
    Queue,
    ByHand,
}

#[derive(Default)]
struct State {
    page: Page,
    form: by_hand::Form,
}

fn show(InMut(ui): InMut<egui::Ui>, world: &mut World, mut state: Local<State>) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut state.page, Page::Notable, "Notable")
            .on_hover_text("The seats' actions, and those with consequences.");
        for (page, title) in [
            (Page::All, "All"),
            (Page::Selected, "Selected"),
            (Page::Queue, "Turn queue"),
            (Page::ByHand, "By hand"),
        ] {
            ui.selectable_value(&mut state.page, page, title);
        }
    });
    ui.separator();
    let clicked = match state.page {
        Page::Queue => ui.push_id("queue", |ui| show_queue(ui, world)).inner,
        Page::ByHand => {
            by_hand::show(ui, world, &mut state.form);
            show_trees(ui, world, |tree| tree[0].has_seat || tree[0].actor.is_none())
        }
        Page::All => show_trees(ui, world, |_| true),
        Page::Notable => show_trees(ui, world, |tree| tree.len() > 1 || tree[0].has_seat),
        Page::Selected => {
            let selected = world
                .resource::<DebugUi>()
                .selected
                .and_then(|entity| world.get::<Id>(entity).copied());
            show_trees(ui, world, |tree| {
                selected.is_some() && tree.iter().any(|line| line.actor == selected)
            })
        }
    };
    clicked.inspect(|&entity| world.resource_mut::<DebugUi>().selected = Some(entity));
}

/// Returns the actor that was clicked.
fn show_trees(
    ui: &mut egui::Ui,
    world: &mut World,
    is_wanted: impl Fn(&[Line]) -> bool,
) -> Option<Entity> {
    world.resource_mut::<Docket>().0.make_contiguous();
    let trees = world.resource::<Docket>().0.as_slices().0.chunk_by(|_, next| next.depth > 0);
    let shown: Vec<_> = trees.filter(|tree| is_wanted(tree)).flatten().collect();
    let entity_of = |actor: Option<Id>| world.resource::<Ids>().entity(actor?);
    if shown.is_empty() {
        hint(ui, "Actions are listed while the debug UI is open.");
    }
    let clicked = rows::list(ui, Anchor::Last, shown.len(), |row| {
        let Line { step, depth, actor, has_seat, action, refusal } = shown[row];
        let who = entity_of(*actor)
            .map(|entity| title_of(world, entity))
            .or(actor.map(|id| id.to_string()))
            .unwrap_or("the world".to_owned());
        let start =
            if *depth == 0 { format!("{step} {who}:") } else { format!("{:1$}└", "", 2 * depth) };
        let verdict =
            refusal.as_ref().map(|refusal| format!("refused, {refusal} ")).unwrap_or_default();
        let color = refusal.as_ref().map(|_| RED).or(has_seat.then_some(GOLD));
        vec![(color, format!("{start} {verdict}{action:?}"))]
    });
    entity_of(shown[clicked?].actor)
}

fn show_queue(ui: &mut egui::Ui, world: &mut World) -> Option<Entity> {
    let mut actors = world.query_filtered::<(&Turn, &Id, Entity), Without<Frozen>>();
    let mut queue: Vec<_> = actors
        .iter(world)
        .filter_map(|(turn, &id, entity)| Some((turn.wait()?, id, entity, turn.speed)))
        .collect();
    let (now, tickets) =
        (world.resource::<Progress>().ticks, || world.resource::<Agenda>().tickets());
    let next = tickets()
        .next()
        .map(|ticket| format!(", the first in {} ticks", ticket.due().saturating_sub(now)))
        .unwrap_or_default();
    hint(
        ui,
        format!("Tick {now}. Taking turns: {}. Delayed: {}{next}.", queue.len(), tickets().count()),
    );
    if queue.len() > QUEUE {
        queue.select_nth_unstable(QUEUE);
        queue.truncate(QUEUE);
    }
    queue.sort_unstable();
    let clicked = rows::list(ui, Anchor::First, queue.len(), |row| {
        let (wait, _, entity, speed) = queue[row];
        let words = format!("in {wait:>4} ticks  speed {speed:<4} {}", title_of(world, entity));
        vec![(world.get::<Seat>(entity).map(|_| GOLD), words)]
    });
    clicked.map(|row| queue[row].2)
}
