//! Gathers verdicts while the debug UI is open, within a bound.

use std::collections::VecDeque;

use bevy::prelude::*;
use troupe_referee::{AnyAction, Audit, GameEvent, Id, Ids, Progress, Refusal, Refused, Verdict};

use crate::{debug_panel_is_open, panels::messages::note_writer};

const KEPT: usize = 30_000;

pub(super) struct Line {
    pub(super) step: u64,
    pub(super) depth: usize,
    pub(super) actor: Option<Id>,
    pub(super) has_seat: bool,
    pub(super) action: AnyAction,
    pub(super) refusal: Option<Refusal>,
}

#[derive(Resource, Default)]
pub(super) struct Docket(pub(super) VecDeque<Line>);

impl Docket {
    fn push(&mut self, line: Line) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(KEPT));
        self.0.push_back(line);
    }
}

pub(super) fn appoint_auditor(world: &mut World) {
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
    note_writer(world, writer);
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

pub(super) fn note_seats_refusals(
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
