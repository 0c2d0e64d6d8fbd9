//! Puts a game on the referee.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_flow::{FlowAppExt, FrameSystems, Start};
use troupe_history::HistoryPlugin;
use troupe_modules::{Findings, ModuleAppExt, Preflight, PreflightSystems};
use troupe_referee::{
    Act, Action, Dice, Endless, GameCommandsExt, NextGame, NextSetup, Outcome, RefereeAppExt,
    Refusal, Refused, Seat, add_listener,
};

use crate::{
    Budget, Game, Match, Player, Players, Stage,
    game::seats,
    players::{check_for_deadlock, seat_bots, think, wait_for_bots},
    sitting::Ending,
};

/// The action that makes a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play<M>(pub M);

/// The action that gives the game up. It needs no turn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Resign;

/// The action that ends the game and tallies it. Any seat may, unless you add a guard.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Stop;

/// Asks for another game, with the options and players of `NextSetup`. In the middle of one it is
/// answered by a `Refused`.
#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct NewMatch;

/// A move as one observer sees it. Each move gives one for each seat and one for spectators.
#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witnessed<M: Send + Sync + 'static> {
    /// Who may know this. `None` is anybody.
    pub observer: Option<Seat>,
    /// Who has moved.
    pub mover: Seat,
    /// How, as far as [`Game::witness`] tells.
    pub play: Option<M>,
}

/// A game's options, as game state.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
pub struct Options<G: Game>(pub G::Options);

/// Mounts a game on the referee, with its history and its bots. An app has one such game.
///
/// In an endless run, a game that ends is set up anew at once.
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
            .add_announcement::<Witnessed<G::Move>>()
            .add_message::<NewMatch>()
            .add_rule("play", can_play::<G>, play::<G>)
            .add_rule("resign", is_open::<G, Resign>, resign::<G>)
            .add_rule("stop", is_open::<G, Stop>, stop::<G>)
            .add_bot(think::<G>)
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

fn can_play<G: Game>(
    act: Act<Play<G::Move>>,
    sitting: Res<Match<G>>,
    seated: Query<&Seat>,
) -> Result<(), Refusal> {
    sitting.check(*seated.get(act.actor()?)?, &act.0)
}

fn is_open<G: Game, A: Action>(
    act: Act<A>,
    sitting: Res<Match<G>>,
    seated: Query<&Seat>,
) -> Result<(), Refusal> {
    Ok(sitting.check_open(*seated.get(act.actor()?)?)?)
}

fn play<G: Game>(
    act: Act<Play<G::Move>>,
    mut sitting: ResMut<Match<G>>,
    seated: Query<&Seat>,
    mut witnessed: MessageWriter<Witnessed<G::Move>>,
    mut commands: Commands,
) -> Result {
    let (mover, Play(play)) = (*seated.get(act.actor()?)?, &*act);
    for observer in seats(sitting.seats()).map(Some).chain([None]) {
        let play = if observer == Some(mover) {
            Some(play.clone())
        } else {
            sitting.game().witness(mover, play, observer)
        };
        witnessed.write(Witnessed { observer, mover, play });
    }
    sitting
        .play(mover, play, &mut act.dice("troupe.chance"))
        .map_err(|refusal| refusal.to_string())?;
    if sitting.stage() == Stage::Over {
        commands.queue(conclude::<G>);
    }
    Ok(())
}

fn resign<G: Game>(
    act: Act<Resign>,
    mut sitting: ResMut<Match<G>>,
    seated: Query<&Seat>,
    mut commands: Commands,
) -> Result {
    commands.queue(conclude::<G>);
    Ok(sitting.resign(*seated.get(act.actor()?)?)?)
}

fn stop<G: Game>(_: Act<Stop>, mut sitting: ResMut<Match<G>>, mut commands: Commands) -> Result {
    commands.queue(conclude::<G>);
    Ok(sitting.stop()?)
}

fn conclude<G: Game>(world: &mut World) -> Result {
    let sitting = world.resource::<Match<G>>();
    if **world.resource::<Endless>() {
        let dice = &mut world.resource::<Dice>().stream("troupe.deal");
        *world.resource_mut() =
            Match::<G>::new(&world.resource::<Options<G>>().0, sitting.seats(), dice)?;
    } else {
        let summary = summary(sitting, |seat| format!("Player {}", u16::from(seat.0) + 1));
        let outcome = Outcome { winners: sitting.winners().unwrap_or_default(), summary };
        world.commands().end_game(outcome);
        world.flush();
    }
    Ok(())
}

/// How a game that is over has ended.
pub(crate) fn summary<G: Game>(sitting: &Match<G>, name: impl Fn(Seat) -> String) -> String {
    let cause = match sitting.ending {
        Some(Ending::Resigned(seat)) => format!("{} resigns. ", name(seat)),
        Some(Ending::Stopped) => "The game is stopped. ".to_owned(),
        None => String::new(),
    };
    let winners: Vec<_> = sitting.winners().into_iter().flatten().map(name).collect();
    match &winners[..] {
        [] => format!("{cause}It is a draw."),
        [winner] => format!("{cause}{winner} wins."),
        _ => format!("{cause}{} win.", winners.join(" and ")),
    }
}
