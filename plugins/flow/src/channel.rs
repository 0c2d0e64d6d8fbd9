//! Keeps each step's messages from the next step, and gives all of them to Output.

use std::collections::BTreeMap;

use bevy::{
    ecs::{component::ComponentId, message::MessageRegistry},
    prelude::*,
};
use troupe_modules::Shortcut;

use crate::{Step, sanction_writes};

/// How a channel's messages reach their readers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelKind {
    /// Systems write it, and later systems of the same step read it.
    SameStep,
    /// The same, but it may be written where no signature shows it, and nobody has to read it.
    Announcement,
    /// An announcement that only Output may read, so that steps need not move it out of sight.
    Report,
    /// What one step writes, the next step reads.
    NextStep,
}

trait Channel: Send + Sync {
    fn set_aside(&mut self, world: &mut World);
    fn note_arrivals(&mut self, world: &mut World);
    fn divert(&mut self, world: &mut World);
    fn publish(&mut self, world: &mut World);
    fn clear(&mut self, world: &mut World);
}

struct Buffer<M: Message> {
    live: Shortcut<Messages<M>>,
    /// The messages of this frame's earlier steps.
    earlier: Vec<M>,
    /// For a next-step channel: where new messages go.
    postpone: Option<fn(&mut World, Vec<M>)>,
    /// For a next-step channel: how many of the live messages came from the step before.
    arrived: usize,
}

impl<M: Message> Channel for Buffer<M> {
    fn set_aside(&mut self, world: &mut World) {
        if !self.live.read(world).is_empty() {
            self.earlier.extend(self.live.write(world).drain());
        }
    }

    fn note_arrivals(&mut self, world: &mut World) {
        self.arrived = self.live.read(world).len();
    }

    fn divert(&mut self, world: &mut World) {
        let Some(postpone) = self.postpone else { return };
        let mut live = self.live.write(world);
        if live.len() > self.arrived {
            let mut arrived: Vec<M> = live.drain().collect();
            let written = arrived.split_off(self.arrived);
            live.extend(arrived);
            postpone(world, written);
        }
    }

    fn publish(&mut self, world: &mut World) {
        // After a single step the messages are already in place, and none is moved.
        if !self.earlier.is_empty() {
            self.set_aside(world);
            self.live.write(world).extend(self.earlier.drain(..));
        }
    }

    fn clear(&mut self, world: &mut World) {
        self.earlier.clear();
        let mut live = self.live.write(world);
        if !live.is_empty() {
            live.clear();
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Channels {
    same_step: Vec<Box<dyn Channel>>,
    next_step: Vec<Box<dyn Channel>>,
    reports: BTreeMap<ComponentId, Box<dyn Channel>>,
}

pub(crate) fn register<M: Message>(
    world: &mut World,
    kind: ChannelKind,
    postpone: Option<fn(&mut World, Vec<M>)>,
) {
    if world.contains_resource::<Messages<M>>() {
        MessageRegistry::deregister_messages::<M>(world);
    }
    let id = world.init_resource::<Messages<M>>();
    let live = Shortcut::from_world(world);
    let buffer = Box::new(Buffer { live, earlier: Vec::new(), postpone, arrived: 0 });
    let mut channels = world.resource_mut::<Channels>();
    channels.reports.remove(&id);
    match kind {
        ChannelKind::Report => _ = channels.reports.insert(id, buffer),
        ChannelKind::NextStep => channels.next_step.push(buffer),
        ChannelKind::SameStep | ChannelKind::Announcement => channels.same_step.push(buffer),
    }
}

fn each_next_step(world: &mut World, act: fn(&mut dyn Channel, &mut World)) {
    let mut list = std::mem::take(&mut world.resource_mut::<Channels>().next_step);
    list.iter_mut().for_each(|channel| act(channel.as_mut(), world));
    world.resource_mut::<Channels>().next_step = list;
}

fn each(world: &mut World, act: fn(&mut dyn Channel, &mut World)) {
    let mut all = std::mem::take(&mut *world.resource_mut::<Channels>());
    all.same_step
        .iter_mut()
        .chain(&mut all.next_step)
        .chain(all.reports.values_mut())
        .for_each(|channel| act(channel.as_mut(), world));
    *world.resource_mut() = all;
}

/// Runs the [`Step`] schedule, which it takes out of the world for a row of steps.
///
/// The referee uses this. Use it yourself only to drive steps without one, and then call
/// [`publish_channels`] after the frame's last step.
pub struct StepRunner<'a> {
    schedule: &'a mut Schedule,
    same_step: &'a mut [Box<dyn Channel>],
    /// Those stay in the world, where the step's own systems divert them.
    has_next_step: bool,
}

impl StepRunner<'_> {
    /// Lends one to `work`. Publish or clear the channels before or after that, and not in it.
    pub fn scope<R>(world: &mut World, work: impl FnOnce(&mut World, StepRunner) -> R) -> R {
        let channels = world.resource_mut::<Channels>().into_inner();
        let has_next_step = !channels.next_step.is_empty();
        let mut same_step = std::mem::take(&mut channels.same_step);
        let result = world.schedule_scope(Step, |world, schedule| {
            work(world, StepRunner { schedule, same_step: &mut same_step, has_next_step })
        });
        world.resource_mut::<Channels>().same_step = same_step;
        result
    }

    /// Runs one step with empty channels, apart from what `prepare` writes to them.
    pub fn run(&mut self, world: &mut World, prepare: impl FnOnce(&mut World)) {
        let next_step = |world: &mut World, act| {
            if self.has_next_step {
                each_next_step(world, act);
            }
        };
        sanction_writes(world);
        self.same_step.iter_mut().for_each(|channel| channel.set_aside(world));
        next_step(world, |channel, world| channel.set_aside(world));
        prepare(world);
        next_step(world, |channel, world| channel.note_arrivals(world));
        self.schedule.run(world);
        next_step(world, |channel, world| channel.divert(world));
    }
}

/// Lets Output read the messages of all of this frame's steps, in order.
pub fn publish_channels(world: &mut World) {
    each(world, |channel, world| channel.publish(world));
}

/// Takes what was just written to next-step channels out of the sight of this step's readers.
pub(crate) fn divert_next_step(world: &mut World) {
    each_next_step(world, |channel, world| channel.divert(world));
}

/// Drops every channel's messages. It runs at the end of each frame; call it yourself after steps
/// that Output should not hear of.
pub fn clear_channels(world: &mut World) {
    each(world, |channel, world| channel.clear(world));
}
