//! Each action with its verdict and its consequences, who is due next, and an action by hand.

use std::collections::VecDeque;

use bevy::prelude::*;
use troupe_modules::KeepAwake;
use troupe_referee::{
    Agenda, AnyAction, Audit, Frozen, GameEvent, Id, Ids, Progress, Refusal, Refused, Roster, Seat,
    Seats, Turn, Verdict,
};
use troupe_screen::egui;

use crate::{DebugUi, debug_panel_is_open, panel, place::title_of, widgets::*};

const KEPT: usize = 30_000;
const QUEUE: usize = 40;

pub(crate) fn add(app: &mut App) {
    panel::add(app, "Referee", "Lists actions, verdicts and turns", show, |app: &mut App| {
        app.add_systems(Update, note_seats_refusals.run_if(debug_panel_is_open("Referee")));
    });
    let is_switched =
        resource_changed::<DebugUi>.or_eager(on_message::<troupe_modules::ModuleSwitched>);
    app.init_resource::<Docket>().add_systems(First, appoint_auditor.run_if(is_switched));
}

struct Line {
    step: u64,
    depth: usize,
    actor: Option<Id>,
    has_seat: bool,
    action: AnyAction,
    refusal: Option<Refusal>,
}

#[derive(Resource, Default)]
struct Docket(VecDeque<Line>);

impl Docket {
    fn push(&mut self, line: Line) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(KEPT));
        self.0.push_back(line);
    }
}

fn appoint_auditor(world: &mut World) {
    let is_needed =
        ["Referee", "Messages"].into_iter().any(|title| debug_panel_is_open(title)(world));
    world.resource_mut::<Audit>().0 = is_needed.then_some(audit);
}

fn audit(world: &mut World, verdict: Option<Verdict>) {
    let writer = verdict.as_ref().map(|verdict| {
        (
            verdict.outcome.unwrap_or("refusal"),
            verdict.actor.and_then(|id| world.resource::<Ids>().entity(id)),
        )
    });
    super::messages::note_writer(world, writer);
    // A seat's refusals come by message, since most have no step.
    if let Some(Verdict { actor, seat, action, depth, outcome }) =
        verdict.filter(|verdict| verdict.seat.is_none() || verdict.outcome.is_ok())
    {
        let step = world.resource::<Progress>().steps;
        world.resource_mut::<Docket>().push(Line {
            step,
            depth,
            actor,
            has_seat: seat.is_some(),
            action: action.clone(),
            refusal: outcome.err().cloned(),
        });
    }
}

fn note_seats_refusals(
    mut refusals: MessageReader<Refused>,
    progress: Res<Progress>,
    mut docket: ResMut<Docket>,
) {
    for Refused { actor, action, reason, .. } in
        refusals.read().filter(|refused| refused.seat.is_some()).cloned()
    {
        docket.push(Line {
            step: progress.steps,
            depth: 0,
            actor,
            has_seat: true,
            action,
            refusal: Some(reason),
        });
    }
}

/// After an undo, what has not happened yet goes.
pub(crate) fn listen(world: &mut World, event: GameEvent) {
    let now = world.resource::<Progress>().steps;
    match event {
        GameEvent::Started => world.resource_mut::<Docket>().0.clear(),
        GameEvent::Restored => world.resource_mut::<Docket>().0.retain(|line| line.step <= now),
        _ => {}
    }
    // A rewind runs steps again that may be listed already.
    let lines = &mut world.resource_mut::<Docket>().into_inner().0;
    let newest = lines.len() - lines.iter().rev().take_while(|line| line.step == now).count();
    let stale = lines.range(..newest).rev().take_while(|line| line.step >= now).count();
    lines.drain(newest - stale..newest);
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
    rule: Option<&'static str>,
    text: String,
    has_no_seat: bool,
    problem: String,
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
        Page::Queue => show_queue(ui, world),
        Page::ByHand => {
            by_hand(ui, world, &mut state);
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
    let (shown, mut clicked): (Vec<_>, _) =
        (trees.filter(|tree| is_wanted(tree)).flatten().collect(), None);
    if shown.is_empty() {
        hint(ui, "Actions are listed while the debug UI is open.");
    }
    log(ui, shown.len(), |ui, row| {
        let Line { step, depth, actor, has_seat, action, refusal } = shown[row];
        let entity = actor.and_then(|id| world.resource::<Ids>().entity(id));
        let who = entity
            .map(|entity| title_of(world, entity))
            .or(actor.map(|id| id.to_string()))
            .unwrap_or("the world".to_owned());
        let start =
            if *depth == 0 { format!("{step} {who}:") } else { format!("{:1$}└", "", 2 * depth) };
        let verdict =
            refusal.as_ref().map(|refusal| format!("refused, {refusal} ")).unwrap_or_default();
        let color = refusal.as_ref().map(|_| RED).or(has_seat.then_some(GOLD));
        if line(ui, color, format!("{start} {verdict}{action:?}")).clicked() {
            clicked = entity;
        }
    });
    clicked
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
    let show = |&&(wait, _, entity, speed): &&(u64, Id, Entity, u32)| {
        line(
            ui,
            world.get::<Seat>(entity).map(|_| GOLD),
            format!("in {wait:>4} ticks  speed {speed:<4} {}", title_of(world, entity)),
        )
        .clicked()
    };
    queue.iter().filter(show).last().map(|&(_, _, entity, _)| entity)
}

fn by_hand(ui: &mut egui::Ui, world: &mut World, state: &mut State) {
    let selected =
        world.resource::<DebugUi>().selected.and_then(|entity| world.get::<Seat>(entity).copied());
    let seat = selected
        .or(world.query::<&Seat>().iter(world).min().copied())
        .filter(|_| !state.has_no_seat);
    ui.horizontal(|ui| {
        let entered = field(ui, &mut state.text, "as in Walk(East)", ui.available_width() - 230.0)
            .lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let (rules, chosen) = (Roster::of(world).rules, state.rule.unwrap_or("Any rule"));
        egui::ComboBox::from_id_salt("rule")
            .selected_text(chosen)
            .width(80.0)
            .truncate()
            .height(300.0)
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut state.rule, None, "Any rule");
                rules
                    .iter()
                    .for_each(|&rule| _ = ui.selectable_value(&mut state.rule, Some(rule), rule));
            });
        ui.checkbox(&mut state.has_no_seat, "No seat")
            .on_hover_text("It has no actor, and takes no time.");
        if ui.button("Submit").clicked() || entered {
            state.problem.clear();
            match (read_action(world, &rules, state), seat) {
                (Ok(action), Some(seat)) => world.resource_mut::<Seats>().submit(seat, action),
                (Ok(action), None) => world.resource_mut::<Seats>().intervene(action),
                (Err(problem), _) => state.problem = problem,
            }
            world.write_message(KeepAwake);
        }
    });
    if !state.problem.is_empty() {
        ui.colored_label(RED, &state.problem);
    }
}

/// Unless a rule is chosen, it is the one that has the action's name, or the only one that can read it.
fn read_action(world: &World, rules: &[&'static str], state: &State) -> Result<AnyAction, String> {
    let name = state.text.split('(').next().unwrap_or_default().trim();
    let mut readings =
        rules.iter().filter_map(|rule| AnyAction::parse(world, rule, &state.text).ok());
    match state.rule.or(rules.iter().copied().find(|rule| rule.eq_ignore_ascii_case(name))) {
        Some(rule) => AnyAction::parse(world, rule, &state.text),
        None => readings
            .next()
            .filter(|_| readings.next().is_none())
            .ok_or("Choose the rule that this is for.".to_owned()),
    }
}
