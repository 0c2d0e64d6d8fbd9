//! What a seat can do on the referee, and how a game ends there.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_flow::FlowAppExt;
use troupe_referee::{
    Act, Action, Dice, Endless, GameCommandsExt, Outcome, Progress, RefereeAppExt, Refusal, Seat,
};

use crate::{Game, Match, MatchRefusal, Options, Stage, game::observers, words::outcome};

/// The action that makes a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play<M>(pub M);

/// The action that gives the game up. It needs no turn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Resign;

/// The action that ends the game and tallies it. Any seat may, unless you add a guard.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Stop;

/// A move as one observer sees it. Each move gives one for each seat and one for spectators.
#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witnessed<M: Send + Sync + 'static> {
    /// The step in which it was made.
    pub step: u64,
    /// Who may know this. `None` is anybody.
    pub observer: Option<Seat>,
    /// Who has moved.
    pub mover: Seat,
    /// How, as far as [`Game::witness`] tells.
    pub play: Option<M>,
}

/// The result of a game in an endless run, which never has an `Outcome`.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct RoundEnded {
    /// The step in which it has ended.
    pub step: u64,
    /// Who has won.
    pub outcome: Outcome,
}

pub(crate) fn add_to<G: Game>(app: &mut App) {
    app.add_report::<Witnessed<G::Move>>()
        .add_report::<RoundEnded>()
        .add_rule("play", can_play::<G>, play::<G>)
        .add_rule("resign", is_open::<G, Resign>, resign::<G>)
        .add_rule("stop", is_open::<G, Stop>, stop::<G>);
}

fn seat_of(act: &Act<impl Action>) -> Result<Seat, MatchRefusal> {
    act.seat().ok_or(MatchRefusal::NoSuchSeat)
}

fn can_play<G: Game>(act: Act<Play<G::Move>>, sitting: Res<Match<G>>) -> Result<(), Refusal> {
    sitting.check(seat_of(&act)?, &act.0)
}

fn is_open<G: Game, A: Action>(act: Act<A>, sitting: Res<Match<G>>) -> Result<(), Refusal> {
    Ok(sitting.check_open(seat_of(&act)?)?)
}

fn play<G: Game>(
    act: Act<Play<G::Move>>,
    mut sitting: ResMut<Match<G>>,
    mut witnessed: MessageWriter<Witnessed<G::Move>>,
    mut commands: Commands,
) -> Result {
    let (mover, Play(play)) = (seat_of(&act)?, &*act);
    for observer in observers(sitting.seats()) {
        let play = if observer == Some(mover) {
            Some(play.clone())
        } else {
            sitting.game().witness(mover, play, observer)
        };
        witnessed.write(Witnessed { step: act.step(), observer, mover, play });
    }
    sitting.play_checked(mover, play, &mut act.dice("troupe.chance"));
    if sitting.stage() == Stage::Over {
        commands.queue(conclude::<G>);
    }
    Ok(())
}

fn resign<G: Game>(
    act: Act<Resign>,
    mut sitting: ResMut<Match<G>>,
    mut commands: Commands,
) -> Result {
    commands.queue(conclude::<G>);
    Ok(sitting.resign(seat_of(&act)?)?)
}

fn stop<G: Game>(_: Act<Stop>, mut sitting: ResMut<Match<G>>, mut commands: Commands) -> Result {
    commands.queue(conclude::<G>);
    Ok(sitting.stop()?)
}

fn conclude<G: Game>(world: &mut World) -> Result {
    let sitting = world.resource::<Match<G>>();
    let outcome = outcome(sitting);
    if **world.resource::<Endless>() {
        let dice = &mut world.resource::<Dice>().stream("troupe.deal");
        *world.resource_mut() =
            Match::<G>::new(&world.resource::<Options<G>>().0, sitting.seats(), dice)?;
        world.write_message(RoundEnded { step: world.resource::<Progress>().steps, outcome });
    } else {
        world.commands().end_game(outcome);
        world.flush();
    }
    Ok(())
}
