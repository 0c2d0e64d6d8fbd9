//! Puts a game on the referee.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_flow::{FrameSystems, Start};
use troupe_history::HistoryPlugin;
use troupe_modules::{Findings, ModuleAppExt, Preflight, PreflightSystems};
use troupe_referee::{
    Dice, NextGame, NextSetup, RefereeAppExt, Refusal, Refused, Seat, add_listener,
};

use crate::{
    Budget, Game, Match, Player, Players, Stage,
    game::seats,
    players::{check_for_deadlock, seat_bots, think, wait_for_bots},
    rules,
};

/// Asks for another game, with the options and players of `NextSetup`. In the middle of one it is
/// answered by a `Refused`.
#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct NewMatch;

/// A game's options, as game state.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
pub struct Options<G: Game>(pub G::Options);

/// Mounts a game on the referee, with its history and its bots. An app has one such game.
///
/// In an endless run, a game that ends is set up anew at once, and a
/// [`RoundEnded`](crate::RoundEnded) tells its result.
pub struct BoardPlugin<G: Game> {
    /// The first game's options.
    pub options: G::Options,
    /// Who has each seat. By default a human has the first, and bots have as many as are needed.
    pub players: Vec<Player>,
}

impl<G: Game> Default for BoardPlugin<G> {
    fn default() -> Self {
        let count = *G::SEATS.start();
        let player = |seat| if seat == Seat(0) { Player::Human } else { Player::best::<G>(count) };
        Self { options: default(), players: seats(count).map(player).collect() }
    }
}

impl<G: Game> Plugin for BoardPlugin<G> {
    fn build(&self, app: &mut App) {
        app.add_shared(HistoryPlugin)
            .init_resource::<Budget>()
            .add_setup("options", Options::<G>(self.options.clone()))
            .add_setup("players", Players(self.players.clone()))
            .register_state::<Match<G>>("match")
            .add_message::<NewMatch>();
        rules::add_to::<G>(app);
        app.add_bot(think::<G>)
            .add_systems(Preflight, check_setup::<G>.in_set(PreflightSystems::Check))
            .add_systems(Start, begin::<G>)
            .add_systems(
                RunFixedMainLoop,
                (
                    start_another::<G>.before(FrameSystems::Process),
                    (wait_for_bots::<G>, check_for_deadlock::<G>).after(FrameSystems::Process),
                )
                    .run_if(resource_exists::<Match<G>>),
            );
        add_listener(app, seat_bots);
    }
}

fn check_setup<G: Game>(
    options: Res<NextSetup<Options<G>>>,
    players: Res<NextSetup<Players>>,
    findings: Res<Findings>,
) {
    if let Err(problem) = players.check::<G>(&options.0.0) {
        findings.error(
            format!("the game cannot start: {problem}"),
            "Change the `BoardPlugin`'s options or players.",
        );
    }
}

fn begin<G: Game>(
    options: Res<Options<G>>,
    players: Res<Players>,
    dice: Res<Dice>,
    mut commands: Commands,
) -> Result {
    commands.insert_resource(Match::<G>::new(
        &options.0,
        players.count(),
        &mut dice.stream("troupe.deal"),
    )?);
    seats(players.count()).for_each(|seat| _ = commands.spawn(seat));
    Ok(())
}

fn start_another<G: Game>(
    mut requests: MessageReader<NewMatch>,
    sitting: Res<Match<G>>,
    (options, players): (Res<NextSetup<Options<G>>>, Res<NextSetup<Players>>),
    mut next: ResMut<NextGame>,
    mut commands: Commands,
) {
    if requests.read().count() > 0 {
        match sitting
            .check_reset()
            .map_err(Refusal::from)
            .and_then(|()| Ok(players.check::<G>(&options.0.0)?))
        {
            Ok(()) if sitting.stage() == Stage::Initialised => next.start(),
            Ok(()) => next.start_another(),
            Err(reason) => {
                _ = commands.write_message(Refused {
                    actor: None,
                    seat: None,
                    action: NewMatch.into(),
                    reason,
                })
            }
        }
    }
}
