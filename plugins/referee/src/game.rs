//! How a game starts and ends.

use bevy::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use troupe_flow::{Start, sanction_writes};
use troupe_modules::Findings;

use crate::{
    Dice, GameEvent, GameWorldExt, Seat, Snapshot, StateError, script::announce,
    snapshot::replace_state,
};

/// The options that the next game starts with. Changing them leaves the running game alone.
#[derive(Resource, Clone, Debug)]
pub struct NextGame {
    /// The seed. It is random unless you set it.
    pub seed: u64,
    /// Whether the game plays on past what would end it.
    pub endless: bool,
    pub(crate) requested: bool,
}

impl NextGame {
    /// Options with the given seed.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, endless: false, requested: false }
    }

    /// Drops the running game ahead of the next step, and starts one with these options.
    pub fn start(&mut self) {
        self.requested = true;
    }

    /// Whether a start has been asked for, and has not happened yet.
    pub fn is_pending(&self) -> bool {
        self.requested
    }

    /// The same with another seed. That follows from this one, so a series of games repeats too.
    pub fn start_another(&mut self) {
        let dice = Dice { seed: self.seed, step: 0 };
        let mut stream = dice.stream("troupe.next_seed");
        // A short seed stays easy to type, and a long one hard to guess.
        let is_short = u32::try_from(self.seed).is_ok();
        self.seed =
            if is_short { stream.random::<u32>().into() } else { stream.random::<u64>() | 1 << 63 };
        self.start();
    }
}

impl Default for NextGame {
    fn default() -> Self {
        // Short enough to read off the screen and type in again.
        Self::seeded(fastrand::u32(..).into())
    }
}

/// Asks for [another game](NextGame::start_another). It suits a key binding.
#[derive(Message, Clone, Copy, Debug)]
pub struct NewGame;

/// The game's own options for the next game. Each start copies them into the state resource `S`.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut)]
pub struct NextSetup<S: Send + Sync + 'static>(pub S);

/// Whether the running game ignores [`end_game`](GameCommandsExt::end_game).
#[derive(Resource, Clone, Copy, Debug, Default, Deref, Serialize, Deserialize)]
pub struct Endless(bool);

/// How the game ended. The resource exists only once it has; no step runs after that.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The seats that won. There are none after a draw, or a loss against the game itself.
    pub winners: Vec<Seat>,
    /// What happened, for the player.
    pub summary: String,
}

impl Outcome {
    /// One seat has won.
    pub fn won(seat: Seat, summary: impl Into<String>) -> Self {
        Self { winners: vec![seat], summary: summary.into() }
    }

    /// Nobody has won.
    pub fn no_winner(summary: impl Into<String>) -> Self {
        Self { winners: Vec::new(), summary: summary.into() }
    }
}

/// Ends the game from a rule or from any system of a step.
pub trait GameCommandsExt {
    /// Sets the [`Outcome`], unless there is one or the game is [`Endless`]. The running action's
    /// consequences and the step's systems still run, but no further actor does.
    fn end_game(&mut self, outcome: Outcome);
}

impl GameCommandsExt for Commands<'_, '_> {
    fn end_game(&mut self, outcome: Outcome) {
        self.queue(|world: &mut World| {
            if !world.resource::<Endless>().0 && !world.contains_resource::<Outcome>() {
                world.insert_resource(outcome);
            }
        });
    }
}

/// A new game has been set up, and has run no step yet.
#[derive(Message, Clone, Copy, Debug)]
pub struct GameStarted {
    /// Its seed.
    pub seed: u64,
}

/// Copies each [`NextSetup`] into the game.
#[derive(Resource, Default)]
pub(crate) struct Setups(pub(crate) Vec<fn(&mut World)>);

/// The state as the plugins left it, before any game.
#[derive(Resource)]
pub(crate) struct Blank(pub(crate) Snapshot);

pub(crate) fn start_first_game(world: &mut World) {
    let started = world.snapshot().map(|blank| {
        world.insert_resource(Blank(blank));
        set_up(world);
    });
    report(world, started);
}

pub(crate) fn start_again(world: &mut World) {
    let blank = world.resource::<Blank>().0.clone();
    let cleared = replace_state(world, &blank);
    let started = cleared.map(|()| set_up(world));
    report(world, started);
}

fn set_up(world: &mut World) {
    sanction_writes(world);
    let mut next = world.resource_mut::<NextGame>();
    next.requested = false;
    let NextGame { seed, endless, .. } = *next;
    world.insert_resource(Dice { seed, step: 0 });
    world.insert_resource(Endless(endless));
    for copy in world.resource::<Setups>().0.clone() {
        copy(world);
    }
    let outside = std::mem::take(&mut *world.resource_mut::<Time>());
    world.run_schedule(Start);
    *world.resource_mut::<Time>() = outside;
    world.write_message(GameStarted { seed });
    announce(world, GameEvent::Started);
}

fn report(world: &mut World, started: Result<(), StateError>) {
    if let Err(error) = started {
        world.resource::<Findings>().error(
            format!("the game cannot start: {error}"),
            "Use serde's plain derives on that type.",
        );
        world.resource_mut::<NextGame>().requested = false;
        world.resource_mut::<crate::Pace>().paused = true;
    }
}
