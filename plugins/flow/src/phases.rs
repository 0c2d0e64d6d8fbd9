use std::fmt;

use bevy::{
    app::{FixedMainScheduleOrder, MainScheduleOrder},
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

/// One step of the game. It runs any number of times in a frame, on one thread, in an order that
/// follows from its systems' signatures.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

/// Sets up a new game: it runs before the first step, and again after each restart.
///
/// It is ordered as a step is, so [`StepSystems::Commit`] marks a system that has to come last.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Start;

/// Runs after [`Last`], and drops the frame's channel messages.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct EndFrame;

/// The phases of a frame. Their schedules put them in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameSystems {
    /// In [`PreUpdate`]: devices and UI become actions.
    Input,
    /// In [`RunFixedMainLoop`], after Bevy's fixed updates: runs [`Step`] as often as is due.
    Process,
    /// In [`Update`]: draws. It may read all game state and change none.
    Output,
}

/// The phases of a [`Step`], in order. A system in none of them counts as [`React`](Self::React).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepSystems {
    /// Brains read the world and propose actions.
    Decide,
    /// The referee checks each action, then applies or refuses it.
    Resolve,
    /// Ordinary systems answer the step's messages.
    React,
    /// The step's results are made final, such as what has been seen.
    Commit,
}

/// Where a system runs, as the checks and the graph see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Any schedule that runs before the frame's steps.
    Input,
    /// The [`Start`] schedule.
    Start,
    /// [`StepSystems::Decide`].
    Decide,
    /// [`StepSystems::Resolve`].
    Resolve,
    /// [`StepSystems::React`].
    React,
    /// [`StepSystems::Commit`].
    Commit,
    /// Any other schedule.
    Output,
}

impl Phase {
    /// Whether this is one of the four phases of a step.
    pub fn is_in_step(self) -> bool {
        (Self::Decide..=Self::Commit).contains(&self)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The schedules that run in every frame, in order.
#[derive(Resource, Default)]
pub(crate) struct Frame(Vec<InternedScheduleLabel>);

impl Frame {
    pub(crate) fn of(world: &World) -> Self {
        // Found by name, since this crate does not depend on egui.
        let egui_pass = world
            .resource::<Schedules>()
            .iter()
            .map(|(_, schedule)| schedule.label())
            .find(|label| format!("{label:?}") == "EguiPrimaryContextPass");
        let mut labels = Vec::new();
        for &label in &world.resource::<MainScheduleOrder>().labels {
            labels.push(label);
            if label == RunFixedMainLoop.intern() {
                labels.extend(&world.resource::<FixedMainScheduleOrder>().labels);
                labels.extend([Start.intern(), Step.intern()]);
            } else if label == PostUpdate.intern() {
                labels.extend(egui_pass);
            }
        }
        Self(labels)
    }

    pub(crate) fn place(&self, label: InternedScheduleLabel) -> Option<usize> {
        self.0.iter().position(|&other| other == label)
    }

    /// The phase of a schedule's systems, where their sets do not say otherwise.
    pub(crate) fn phase(&self, label: InternedScheduleLabel) -> Phase {
        match self.place(label) {
            _ if label == Step.intern() => Phase::React,
            _ if label == Start.intern() => Phase::Start,
            Some(place) if Some(place) < self.place(Step.intern()) => Phase::Input,
            _ => Phase::Output,
        }
    }
}
