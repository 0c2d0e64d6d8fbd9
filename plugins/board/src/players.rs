//! Who sits where, and how the bots among them think without holding up a frame.

use std::{fmt, str::FromStr, time::Duration};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use serde::{Deserialize, Serialize};
use troupe_modules::{Findings, KeepAwake, Shortcut};
use troupe_referee::{
    AnyAction, GameEvent, Pace, Progress, Seat, Seats, Status, Stream, Think, rand::SeedableRng,
};

use crate::{Bot, Budget, Game, Match, Play, SetupError, Stage};

/// Who takes a seat. It is written `human`, `random`, `search` or `mcts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Player {
    /// Somebody who submits moves through `Seats`.
    Human,
    /// A bot.
    Bot(Bot),
}

impl Player {
    /// Every kind.
    pub const ALL: [Self; 4] =
        [Self::Human, Self::Bot(Bot::Random), Self::Bot(Bot::Search), Self::Bot(Bot::Mcts)];

    /// The strongest bot that suits a game.
    pub fn best<G: Game>(seats: u8) -> Self {
        Self::Bot(Bot::Search.suits::<G>(seats).map_or(Bot::Mcts, |()| Bot::Search))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Human => "human",
            Self::Bot(Bot::Random) => "random",
            Self::Bot(Bot::Search) => "search",
            Self::Bot(Bot::Mcts) => "mcts",
        })
    }
}

impl FromStr for Player {
    type Err = SetupError;

    fn from_str(name: &str) -> Result<Self, SetupError> {
        let known = Self::ALL
            .into_iter()
            .find(|player| player.to_string().eq_ignore_ascii_case(name.trim()));
        known.ok_or_else(|| {
            SetupError("a player is `human`, `random`, `search` or `mcts`.".to_owned())
        })
    }
}

/// Who has each seat. It is game state; `NextSetup<Players>` has those of the next game.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Deref, DerefMut, Serialize, Deserialize)]
pub struct Players(pub Vec<Player>);

impl Players {
    /// Whether they can play this game with these options.
    pub fn check<G: Game>(&self, options: &G::Options) -> Result<(), SetupError> {
        Match::<G>::new(options, self.count(), &mut Stream::seed_from_u64(0))?;
        self.iter().try_for_each(|player| match player {
            Player::Human => Ok(()),
            Player::Bot(bot) => bot.suits::<G>(self.count()),
        })
    }

    pub(crate) fn count(&self) -> u8 {
        self.len().try_into().unwrap_or(u8::MAX)
    }
}

pub(crate) fn seat_bots(world: &mut World, event: GameEvent) {
    if let GameEvent::Started | GameEvent::Restored = event
        && let Some(players) = world.get_resource::<Players>()
    {
        let bots = (0..).zip(players.iter()).filter(|&(_, &player)| player != Player::Human);
        let bots: Vec<_> = bots.map(|(seat, _)| Seat(seat)).collect();
        world.resource_mut::<Seats>().set_bot_seats(bots);
    }
}

/// Whether there is a match to show. A guest has none until the host has sent one.
pub(crate) fn has_match<G: Game>(sitting: Option<Res<Match<G>>>, seats: Res<Seats>) -> bool {
    sitting.is_some_and(|sitting| sitting.told.is_some() || !seats.is_guest())
}

pub(crate) struct Thought<G: Game> {
    /// What it is about. After an undo or a load that is something else.
    about: (u64, Seat, G::View),
    task: Task<Option<G::Move>>,
}

#[derive(FromWorld)]
pub(crate) struct Shortcuts<G: Game> {
    sitting: Shortcut<Match<G>>,
    players: Shortcut<Players>,
    pace: Shortcut<Pace>,
    budget: Shortcut<Budget>,
}

pub(crate) fn think<G: Game>(
    think: Think,
    world: &World,
    at: Local<Shortcuts<G>>,
    mut thought: Local<Option<Thought<G>>>,
    mut moves: Local<Vec<G::Move>>,
) -> Option<AnyAction> {
    let sitting = at.sitting.get(world)?;
    let seat = think.seat.filter(|&seat| sitting.game().is_due(seat))?;
    // Bots that are due together move one by one, so that it does not matter which is quicker.
    sitting
        .due()
        .find(|&due| due == seat || world.resource::<Seats>().is_bot(due))
        .filter(|&due| due == seat)?;
    let (count, players, pace) = (sitting.seats(), at.players.read(world), at.pace.read(world));
    let Player::Bot(bot) = players
        .get(usize::from(seat.0))
        .copied()
        .filter(|&player| player != Player::Human)
        .unwrap_or(Player::best::<G>(count))
    else {
        return None;
    };
    let (view, budget, mut dice) =
        (sitting.game().view(Some(seat)), *at.budget.read(world), think.dice("troupe.bot"));
    let vetted = |play: Option<G::Move>| {
        let play = play?;
        let refuse = |_| {
            let problem =
                format!("the bot in seat {} has chosen a move that `check` refuses", seat.0);
            let cure = "Make `legal_moves` agree with `check`, and `imagine` keep all that the view shows.";
            world.resource::<Findings>().error(problem, cure)
        };
        sitting.check(seat, &play).map_err(refuse).ok().map(|()| Play(play).into())
    };
    // With no frame to keep short, as in a headless run or a test, there is nothing to gain by a task.
    if pace.flat_out || pace.budget == Duration::MAX {
        return vetted(bot.choose_with::<G>(&mut moves, &view, seat, count, budget, &mut dice));
    }
    let about = (world.resource::<Progress>().steps, seat, view.clone());
    thought.take_if(|old| old.about != about);
    let running = thought.get_or_insert_with(|| {
        let task = AsyncComputeTaskPool::get()
            .spawn(async move { bot.choose::<G>(&view, seat, count, budget, &mut dice) });
        Thought { about, task }
    });
    let play = check_ready(&mut running.task)?;
    *thought = None;
    vetted(play)
}

pub(crate) fn check_for_deadlock<G: Game>(sitting: Res<Match<G>>, findings: Res<Findings>) {
    if !sitting.is_changed() || sitting.told.is_some() || sitting.stage() == Stage::Over {
        return;
    }
    if sitting.due().next().is_none() {
        findings.error(
            "the game is not over, but no seat is due",
            "Make `is_due` hold for some seat until `is_over` does.",
        );
    } else if let Some(seat) = sitting.due().find(|&seat| sitting.legal_moves(seat).is_empty()) {
        findings.error(
            format!("seat {} is due, but has no legal move", seat.0),
            "Give it a move that passes, or end the game.",
        );
    }
}

pub(crate) fn wait_for_bots<G: Game>(
    sitting: Res<Match<G>>,
    seats: Res<Seats>,
    status: Res<Status>,
    mut awake: MessageWriter<KeepAwake>,
) {
    if *status == Status::Waiting
        && !seats.is_held()
        && sitting.due().any(|seat| seats.is_bot(seat))
    {
        awake.write(KeepAwake);
    }
}
