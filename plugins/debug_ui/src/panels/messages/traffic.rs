//! Gathers messages while the debug UI is open, within a bound.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    sync::Arc,
};

use bevy::{ecs::component::ComponentId, prelude::*};
use troupe_flow::{FlowGraph, MessageProbe};

use crate::debug_panel_is_open;

const KEPT: usize = 4000;
/// Unless there is a filter, only the last so many of a channel's messages in a step are written down.
const SAMPLE: usize = 200;
const LONGEST: usize = 400;

pub(crate) struct Entry {
    pub(crate) step: Option<u64>,
    pub(crate) writer: Arc<str>,
    pub(crate) text: String,
    channel: ComponentId,
    /// Whose action has written it.
    actor: Option<Entity>,
}

#[derive(Default)]
pub(crate) struct Filter {
    pub(crate) channel: Option<ComponentId>,
    pub(crate) letters: String,
    /// With the words by which a message names it.
    pub(crate) entity: Option<(Entity, String)>,
    pub(crate) pauses: bool,
}

impl Filter {
    pub(crate) fn matches(&self, entry: &Entry) -> bool {
        let has = |text: &str| {
            text.as_bytes()
                .windows(self.letters.len())
                .any(|part| part.eq_ignore_ascii_case(self.letters.as_bytes()))
        };
        self.channel.is_none_or(|channel| channel == entry.channel)
            && self.entity.as_ref().is_none_or(|(entity, name)| {
                entry.actor == Some(*entity) || entry.text.contains(name)
            })
            && (self.letters.is_empty() || has(&entry.text) || has(&entry.writer))
    }
}

/// An entity, with the words by which a message names it.
pub(crate) fn handles(
    #[cfg_attr(not(feature = "referee"), expect(unused_variables))] world: &World,
    entity: Entity,
) -> (Entity, String) {
    let name = format!("{entity:?}");
    #[cfg(feature = "referee")]
    let name = world.get::<troupe_referee::Id>(entity).map_or(name, |id| format!("{id:?}"));
    (entity, name)
}

/// The messages of a channel in this step that one rule has written.
struct Credit {
    numbers: Range<usize>,
    writer: &'static str,
    actor: Option<Entity>,
}

#[derive(Default)]
struct Channel {
    /// The number of the first message that has not been credited to a writer.
    next: usize,
    /// The same for the count. A report still holds what earlier steps have written.
    uncounted: usize,
    count: usize,
    credits: Vec<Credit>,
}

#[derive(Resource, Default)]
pub(crate) struct Traffic {
    pub(crate) entries: VecDeque<Entry>,
    pub(crate) filter: Filter,
    channels: BTreeMap<ComponentId, Channel>,
}

fn probes(world: &World, are_channels: bool) -> impl Iterator<Item = (ComponentId, MessageProbe)> {
    let all = world
        .resource::<FlowGraph>()
        .messages
        .iter()
        .filter(move |(_, info)| info.channel.is_some() == are_channels);
    all.filter_map(|(&id, info)| Some((id, info.probe?)))
}

impl Traffic {
    pub(crate) fn count(&self, message: ComponentId) -> Option<usize> {
        self.channels.get(&message).map(|channel| channel.count)
    }

    /// Says whether the game should pause.
    fn note(&mut self, world: &World, step: Option<u64>) -> bool {
        let (lists, filter, mut has_match) =
            (debug_panel_is_open("Messages")(world), &self.filter, false);
        let is_searching = filter.pauses || filter.entity.is_some() || !filter.letters.is_empty();
        for (id, probe) in probes(world, step.is_some()) {
            let (channel, live) = (self.channels.entry(id).or_default(), (probe.live)(world));
            let new = live.start.max(std::mem::replace(&mut channel.uncounted, live.end))..live.end;
            (channel.next, channel.count) = (live.end, channel.count + new.len());
            let credits = std::mem::take(&mut channel.credits);
            // The referee's panel has those, and here they would crowd out the rest.
            let is_verdict =
                ["Applied", "Refused"].contains(&world.resource::<FlowGraph>().type_name(id));
            if new.is_empty() || !lists || filter.channel.map_or(is_verdict, |wanted| wanted != id)
            {
                continue;
            }
            let systems = world
                .resource::<FlowGraph>()
                .nodes()
                .filter(|(_, node)| node.host.is_none() && node.writes.contains(&id));
            let systems = systems
                .filter(|(_, node)| step.is_none() || node.phase.is_in_step())
                .map(|(_, node)| node.name.as_str());
            let systems: Arc<str> = systems.collect::<Vec<_>>().join(" or ").into();
            for number in
                new.clone().skip(if is_searching { 0 } else { new.len().saturating_sub(SAMPLE) })
            {
                let credit = credits
                    .get(credits.partition_point(|credit| credit.numbers.end <= number))
                    .filter(|credit| credit.numbers.contains(&number));
                let mut text = (probe.describe)(world, number);
                text.truncate(text.floor_char_boundary(LONGEST));
                let writer = credit.map_or(systems.clone(), |credit| credit.writer.into());
                let entry = Entry {
                    step,
                    writer,
                    text,
                    channel: id,
                    actor: credit.and_then(|credit| credit.actor),
                };
                if filter.matches(&entry) {
                    has_match = true;
                    self.entries.drain(..(self.entries.len() + 1).saturating_sub(KEPT));
                    self.entries.push_back(entry);
                }
            }
        }
        has_match && filter.pauses
    }
}

pub(super) fn note_plain_messages(world: &mut World) {
    if world.resource_scope(|world, mut traffic: Mut<Traffic>| traffic.note(world, None)) {
        world.resource_mut::<troupe_modules::Modules>().pause_game(true);
    }
}

/// Credits what has been written since the last call to a rule, or with none to the step's systems.
#[cfg(feature = "referee")]
pub(crate) fn note_writer(world: &mut World, rule: Option<(&'static str, Option<Entity>)>) {
    let mut channels = std::mem::take(&mut world.resource_mut::<Traffic>().channels);
    for (id, probe) in probes(world, true) {
        let (channel, end) = (channels.entry(id).or_default(), (probe.live)(world).end);
        let numbers = std::mem::replace(&mut channel.next, end)..end;
        match rule {
            Some((writer, actor)) => channel
                .credits
                .extend((!numbers.is_empty()).then_some(Credit { numbers, writer, actor })),
            None => channel.credits.clear(),
        }
    }
    world.resource_mut::<Traffic>().channels = channels;
}

#[cfg(feature = "referee")]
pub(crate) fn listen(world: &mut World, event: troupe_referee::GameEvent) {
    let now = world.resource::<troupe_referee::Progress>().steps;
    let is_step = matches!(event, troupe_referee::GameEvent::Stepped(_));
    let is_needed =
        is_step && ["Messages", "Flow"].into_iter().any(|title| debug_panel_is_open(title)(world));
    let pauses = world.resource_scope(|world, mut traffic: Mut<Traffic>| {
        // After an undo, what has not happened yet goes.
        while traffic
            .entries
            .pop_back_if(|entry| entry.step.is_some_and(|step| step + u64::from(is_step) > now))
            .is_some()
        {}
        is_needed && traffic.note(world, Some(now))
    });
    #[cfg(feature = "history")]
    let pauses = pauses && !world.get_resource().is_some_and(troupe_history::History::is_repeating);
    if pauses {
        world.resource_mut::<troupe_referee::Pace>().paused = true;
    }
}
