//! Plays a game with no window, for tests. Troupe's own tests use nothing else.

#[cfg(feature = "screen")]
mod keyboard;
#[cfg(feature = "history")]
mod recording;

use std::time::Duration;

use bevy::{ecs::query::QueryFilter, prelude::*, time::TimeUpdateStrategy};

use crate::{
    modules::{
        Chains, Finding, Findings, ModuleContents, ModuleState, Modules, Severity, SurviveFaults,
    },
    referee::{Checksum, Snapshot, prelude::*},
};

#[cfg(feature = "history")]
pub use recording::OneFile;

/// A game that needs more frames than this to do what a test asks is taken to be stuck.
const PATIENCE: u32 = 1000;

/// A headless app whose frames are run by hand, and are 1/60 s long.
///
/// As befits a test, its methods panic when something goes wrong, which includes any error that
/// is reported to [`Findings`].
pub struct TestGame {
    /// The app, for whatever the methods do not cover.
    pub app: App,
    errors_seen: usize,
}

#[derive(Resource)]
struct Watched<M: Message>(Vec<M>);

impl TestGame {
    /// Builds the app and starts a game, which has run no step yet.
    #[track_caller]
    pub fn new<M>(seed: u64, plugins: impl ModuleContents<M>) -> Self {
        match Self::try_new(seed, plugins) {
            Ok(game) => game,
            Err(errors) => panic!("the game is set up wrongly:\n{}", list(&errors)),
        }
    }

    /// The same, but returns the errors of a game that is set up wrongly.
    pub fn try_new<M>(seed: u64, plugins: impl ModuleContents<M>) -> Result<Self, Vec<Finding>> {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, RefereePlugin))
            // The harness fails the test itself, unless the test has asked for the errors.
            .insert_resource(SurviveFaults)
            .insert_resource(NextGame::seeded(seed))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        app.world().resource::<Findings>().silence();
        // How many steps a frame holds must not depend on how fast the machine is.
        let mut pace = app.world_mut().resource_mut::<Pace>();
        (pace.budget, pace.steps_per_frame, pace.bot_delay) = (Duration::MAX, 100, Duration::ZERO);
        let mut game = Self { app, errors_seen: 0 };
        plugins.add_to(&mut game.watch::<Refused>().app);
        game.app.finish();
        game.app.cleanup();
        game.paced(|pace| pace.paused = true, |game| game.app.update());
        let errors = game.new_errors();
        if errors.is_empty() { Ok(game) } else { Err(errors) }
    }

    /// Runs one frame, with the steps that are due in it, 100 at most.
    #[track_caller]
    pub fn frame(&mut self) -> &mut Self {
        let errors = self.try_frame();
        assert!(errors.is_empty(), "the game went wrong:\n{}", list(&errors));
        self
    }

    /// The same, but returns the errors that the frame has reported.
    pub fn try_frame(&mut self) -> Vec<Finding> {
        self.app.update();
        self.new_errors()
    }

    /// Runs one frame with no step in it.
    #[track_caller]
    pub fn still_frame(&mut self) -> &mut Self {
        self.paced(|pace| pace.paused = true, |game| _ = game.frame());
        self
    }

    /// Runs `count` steps, or fewer if the game ends or has to wait for a human. It is
    /// [`Status::Stopped`] if all of them ran.
    #[track_caller]
    pub fn run_steps(&mut self, count: u64) -> Status {
        let last = self.progress().steps + count;
        let run = |game: &mut Self| while game.frame().status() == Status::Running {};
        self.paced(|pace| (pace.stop_at, pace.flat_out) = (Some(last), true), run);
        self.status()
    }

    /// Runs frames until the game waits for a human, or is over.
    #[track_caller]
    pub fn settle(&mut self) -> &mut Self {
        let settled = (0..PATIENCE).any(|_| {
            self.frame().status() != Status::Running && !self.resource::<NextGame>().is_pending()
        });
        assert!(settled, "the game never waits for a human; use `run_steps`");
        self
    }

    /// Submits an action for the first seat and runs until it is that seat's turn again, or on the
    /// fixed clock for one step.
    #[track_caller]
    pub fn act(&mut self, action: impl Into<AnyAction>) -> Result<(), Refusal> {
        let earlier = self.resource::<Watched<Refused>>().0.len();
        self.resource_mut::<Seats>().submit(Seat(0), action);
        match self.resource::<Clock>() {
            Clock::Turns => _ = self.settle(),
            Clock::Fixed(_) => _ = self.run_steps(1),
        }
        let refusals = &self.resource::<Watched<Refused>>().0[earlier..];
        let ours = refusals.iter().find(|refused| refused.seat == Some(Seat(0)));
        ours.map_or(Ok(()), |refused| Err(refused.reason.clone()))
    }

    /// Switches a module, in a frame with no step.
    #[track_caller]
    pub fn switch(&mut self, module: &str, state: ModuleState) -> &mut Self {
        if let Err(error) = self.resource_mut::<Modules>().switch(module, state) {
            panic!("{error}");
        }
        self.still_frame()
    }

    /// Starts a chain of modules, in a frame with no step.
    #[track_caller]
    pub fn start_chain(&mut self, name: &str) -> &mut Self {
        let chain = self.resource::<Chains>().get(name).cloned();
        let chain = chain.unwrap_or_else(|error| panic!("{error}"));
        self.resource_mut::<Modules>()
            .start_chain(&chain)
            .unwrap_or_else(|error| panic!("{error}"));
        self.still_frame()
    }

    /// Starts to keep the messages of one type that Output can read. [`Refused`] is always kept.
    pub fn watch<M: Message + Clone>(&mut self) -> &mut Self {
        if !self.app.world().contains_resource::<Watched<M>>() {
            let keep = |mut messages: MessageReader<M>, mut kept: ResMut<Watched<M>>| {
                kept.0.extend(messages.read().cloned());
            };
            self.app.insert_resource(Watched::<M>(Vec::new())).add_systems(Last, keep);
        }
        self
    }

    /// The [watched](Self::watch) messages since the last call.
    #[track_caller]
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.resource_mut::<Watched<M>>().0)
    }

    /// A resource.
    #[track_caller]
    pub fn resource<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    /// A resource, to change it.
    #[track_caller]
    pub fn resource_mut<R: Resource<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
    ) -> Mut<'_, R> {
        self.app.world_mut().resource_mut()
    }

    /// The `C` of every game entity that matches the filter `F`, in the order of their ids.
    pub fn all<C: Component + Clone, F: QueryFilter>(&mut self) -> Vec<C> {
        let world = self.app.world_mut();
        let mut query = world.query_filtered::<(&Id, &C), F>();
        query.iter(world).sort::<&Id>().map(|(_, value)| value.clone()).collect()
    }

    /// The `C` of the one game entity that matches the filter `F`.
    #[track_caller]
    pub fn single<C: Component + Clone, F: QueryFilter>(&mut self) -> C {
        let mut all = self.all::<C, F>();
        assert_eq!(all.len(), 1, "one entity should have `{}`", ShortName::of::<C>());
        all.remove(0)
    }

    /// Why the last frame ran no further step.
    pub fn status(&self) -> Status {
        *self.resource()
    }

    /// How far the game has come.
    pub fn progress(&self) -> Progress {
        *self.resource()
    }

    /// A copy of all game state.
    #[track_caller]
    pub fn snapshot(&self) -> Snapshot {
        self.app.world().snapshot().unwrap_or_else(|error| panic!("{error}"))
    }

    /// A hash of all game state.
    #[track_caller]
    pub fn checksum(&self) -> Checksum {
        self.snapshot().checksum()
    }

    /// Puts the game back to a snapshot, and runs a frame with no step.
    #[track_caller]
    pub fn restore(&mut self, snapshot: &Snapshot) -> &mut Self {
        self.app.world_mut().restore(snapshot).unwrap_or_else(|error| panic!("{error}"));
        self.still_frame()
    }

    /// Every finding so far, warnings too.
    pub fn findings(&self) -> Vec<Finding> {
        self.resource::<Findings>().all()
    }

    fn paced(&mut self, change: impl FnOnce(&mut Pace), run: impl FnOnce(&mut Self)) {
        let Pace { paused, stop_at, flat_out, .. } = *self.resource::<Pace>();
        change(&mut self.resource_mut());
        run(self);
        let mut pace = self.resource_mut::<Pace>();
        (pace.paused, pace.stop_at, pace.flat_out) = (paused, stop_at, flat_out);
    }

    fn new_errors(&mut self) -> Vec<Finding> {
        let errors =
            self.findings().into_iter().filter(|finding| finding.severity == Severity::Error);
        let new: Vec<_> = errors.skip(self.errors_seen).collect();
        self.errors_seen += new.len();
        new
    }
}

fn list(findings: &[Finding]) -> String {
    findings.iter().map(|finding| format!("{finding}\n")).collect()
}
