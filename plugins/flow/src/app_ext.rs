use std::fmt::Debug;

use bevy::{
    ecs::{
        component::ComponentId,
        schedule::{ScheduleLabel, SingleThreadedExecutor},
    },
    prelude::*,
};
use troupe_modules::{Findings, ModuleAppExt};

use crate::{
    ChannelKind, Delegate, FlowCore, FlowGraph, MessageInfo, MessageProbe, StateInfo, Writers,
    channel,
    plans::{Mode, Plans},
    short_name,
    watch::Watch,
};

/// Adds channels and derived order to an [`App`].
pub trait FlowAppExt {
    /// Adds a message type as a channel. A step sees only the messages of that step, and Output
    /// reads those of all the frame's steps, once. Adding it twice does no harm.
    fn add_channel<M: Message + Debug>(&mut self) -> &mut Self;

    /// Adds a channel that is never reported as unused, for news that a plugin offers to whoever
    /// cares, or that is written through `Commands`.
    fn add_announcement<M: Message + Debug>(&mut self) -> &mut Self;

    /// Adds an announcement that no step may read. It costs a step nothing but the writing. If the
    /// type is also added as another kind of channel, it is of that kind.
    fn add_report<M: Message + Debug>(&mut self) -> &mut Self;

    /// Lets the debug UI count and list a plain Bevy message, as it does a channel's.
    fn inspect_message<M: Message + Debug>(&mut self) -> &mut Self;

    /// Runs every writer of a message before its readers in `schedule`, with a sync point between
    /// them. Explicit order wins, a cycle is a warning, and all other systems stay parallel.
    fn derive_order(&mut self, schedule: impl ScheduleLabel) -> &mut Self;

    /// Calls [`derive_order`](Self::derive_order) for every schedule that runs after start-up.
    fn derive_order_everywhere(&mut self) -> &mut Self;

    /// Leaves the order of `schedule` alone, and warns of each reader that runs a frame late.
    fn report_order(&mut self, schedule: impl ScheduleLabel) -> &mut Self;

    /// Lets several systems of a step write the game state `T`, provided that their order is stated.
    fn share_state<T: Component>(&mut self) -> &mut Self;

    /// Runs the systems of `First`, `PreUpdate`, `Update`, `PostUpdate` and `Last` on the main
    /// thread. Where the work is in the steps, handing them to other threads costs more than they
    /// do. Brains, parallel queries and drawing still use all threads.
    fn run_frames_on_one_thread(&mut self) -> &mut Self;
}

impl FlowAppExt for App {
    fn inspect_message<M: Message + Debug>(&mut self) -> &mut Self {
        let world = self.add_shared(FlowCore).world_mut();
        let (id, name) =
            (world.register_component::<Messages<M>>(), short_name(std::any::type_name::<M>()));
        let info = MessageInfo { name, channel: None, probe: Some(MessageProbe::of::<M>()) };
        world.resource_mut::<FlowGraph>().messages.entry(id).or_insert(info);
        self
    }

    fn add_channel<M: Message + Debug>(&mut self) -> &mut Self {
        FlowGraph::add_channel::<M>(self, ChannelKind::SameStep, None);
        self
    }

    fn add_report<M: Message + Debug>(&mut self) -> &mut Self {
        FlowGraph::add_channel::<M>(self, ChannelKind::Report, None);
        self
    }

    fn add_announcement<M: Message + Debug>(&mut self) -> &mut Self {
        FlowGraph::add_channel::<M>(self, ChannelKind::Announcement, None);
        self
    }

    fn derive_order(&mut self, schedule: impl ScheduleLabel) -> &mut Self {
        plans(self).modes.insert(schedule.intern(), Mode::Derive);
        self
    }

    fn derive_order_everywhere(&mut self) -> &mut Self {
        plans(self).everywhere = Some(Mode::Derive);
        self
    }

    fn report_order(&mut self, schedule: impl ScheduleLabel) -> &mut Self {
        plans(self).modes.insert(schedule.intern(), Mode::Report);
        self
    }

    fn share_state<T: Component>(&mut self) -> &mut Self {
        let id = self.world_mut().register_component::<T>();
        plans(self).shared.push(id);
        self
    }

    fn run_frames_on_one_thread(&mut self) -> &mut Self {
        let labels = [
            First.intern(),
            PreUpdate.intern(),
            Update.intern(),
            PostUpdate.intern(),
            Last.intern(),
        ];
        labels.into_iter().fold(self, |app, label| {
            app.edit_schedule(label, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            })
        })
    }
}

fn plans(app: &mut App) -> Mut<'_, Plans> {
    app.add_shared(FlowCore).world_mut().resource_mut()
}

/// What a plugin that drives steps, such as the referee, tells this crate.
impl FlowGraph {
    /// Guards the resource `T`: Input and Output may not write it, and within a step only
    /// `writers` may.
    pub fn guard_resource<T: Component>(app: &mut App, writers: Writers) {
        guard::<T>(app, writers, None).add::<T, ()>();
    }

    /// Guards the component `T` in the same way, on the entities that also have `Marker`.
    pub fn guard_component<T: Component, Marker: Component>(app: &mut App, writers: Writers) {
        let marker = app.world_mut().register_component::<Marker>();
        guard::<T>(app, writers, Some(marker)).add::<T, With<Marker>>();
    }

    /// Changes how many systems may write the guarded `T`.
    pub fn set_writers<T: Component>(world: &mut World, writers: Writers) {
        let id = world.register_component::<T>();
        world.resource_mut::<Self>().states.entry(id).and_modify(|state| state.writers = writers);
    }

    /// Declares a function that a system of the step runs by hand.
    pub fn add_delegate(world: &mut World, delegate: Delegate) {
        world.resource_mut::<Plans>().delegates.push(delegate);
    }

    /// Adds a channel whose new messages are handed to `postpone`, which has to write them again
    /// while the next step is [prepared](crate::StepRunner::run).
    pub fn add_postponed_channel<M: Message + Debug>(
        app: &mut App,
        postpone: fn(&mut World, Vec<M>),
    ) {
        Self::add_channel(app, ChannelKind::NextStep, Some(postpone));
    }

    fn add_channel<M: Message + Debug>(
        app: &mut App,
        kind: ChannelKind,
        postpone: Option<fn(&mut World, Vec<M>)>,
    ) {
        let world = app.add_shared(FlowCore).world_mut();
        let id = world.register_component::<Messages<M>>();
        let name = short_name(std::any::type_name::<M>());
        match world.resource::<Self>().channel(id) {
            None | Some(ChannelKind::Report) => channel::register(world, kind, postpone),
            Some(_) if kind == ChannelKind::Report => return,
            Some(known) if (known == ChannelKind::NextStep) != postpone.is_some() => {
                return world.resource::<Findings>().error(
                    format!("`{name}` is added both as a next-step channel and as an ordinary one"),
                    "Add it in the same way everywhere.",
                );
            }
            Some(ChannelKind::SameStep) => {}
            Some(_) => return,
        }
        let channel = Some(kind);
        world
            .resource_mut::<Self>()
            .messages
            .insert(id, MessageInfo { name, channel, probe: Some(MessageProbe::of::<M>()) });
    }
}

fn guard<T: Component>(
    app: &mut App,
    writers: Writers,
    marker: Option<ComponentId>,
) -> Mut<'_, Watch> {
    let world = app.add_shared(FlowCore).world_mut();
    let id = world.register_component::<T>();
    let state = StateInfo::new(short_name(std::any::type_name::<T>()), writers, id, marker);
    world.resource_mut::<FlowGraph>().states.insert(id, state);
    world.resource_mut()
}
