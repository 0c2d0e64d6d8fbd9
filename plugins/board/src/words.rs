//! A game in words, which both front ends use.

use bevy::{ecs::system::SystemParam, prelude::*};
use troupe_referee::{Outcome, Refused, Seat, Seats};

use crate::{Game, Match, RoundEnded, Stage, Witnessed, game::observers, sitting::Ending};

/// How a game is spoken of. Each function is given a view, so none can tell a secret.
pub trait Words: Game {
    /// Its name, as in `Tic-tac-toe`.
    const TITLE: &'static str;
    /// How to type a move.
    const HINT: &'static str;

    /// The position as lines of text.
    fn describe(view: &Self::View) -> String;

    /// The move that a trimmed line in lower case means, whether or not it is legal.
    fn parse(view: &Self::View, line: &str) -> Option<Self::Move>;

    /// What follows the mover's name, as in `takes the centre`.
    fn tell(play: &Self::Move) -> String;
}

pub(crate) fn name_of<G: Game>(sitting: &Match<G>, seat: Seat) -> String {
    G::name(&sitting.game().view(None), seat)
}

/// The moves, and the results of an endless run, since a system last looked.
#[derive(SystemParam)]
pub(crate) struct News<'w, 's, G: Game> {
    moves: MessageReader<'w, 's, Witnessed<<G as Game>::Move>>,
    results: MessageReader<'w, 's, RoundEnded>,
}

impl<G: Words> News<'_, '_, G> {
    /// Each line with who may read it, in the order in which it has happened.
    pub(crate) fn read(&mut self, sitting: &Match<G>) -> Vec<(Option<Seat>, String)> {
        let mut lines = Vec::new();
        for Witnessed { step, observer, mover, play } in self.moves.read() {
            let deed = play.as_ref().map_or("moves".to_owned(), G::tell);
            lines.push((*step, *observer, format!("{} {deed}.", name_of(sitting, *mover))));
        }
        for RoundEnded { step, outcome } in self.results.read() {
            let for_one = |observer| (*step, observer, outcome.summary.clone());
            lines.extend(observers(sitting.seats()).map(for_one));
        }
        lines.sort_by_key(|&(step, ..)| step);
        lines.into_iter().map(|(_, observer, line)| (observer, line)).collect()
    }
}

/// How a game that is over has ended.
pub(crate) fn outcome<G: Game>(sitting: &Match<G>) -> Outcome {
    let (view, winners) = (sitting.game().view(None), sitting.winners().unwrap_or_default());
    let name = |&seat: &Seat| G::name(&view, seat);
    let result = match &winners[..] {
        [] => "It is a draw.".to_owned(),
        [winner] => [&name(winner), " wins."].concat(),
        _ => winners.iter().map(name).collect::<Vec<_>>().join(" and ") + " win.",
    };
    let summary = match sitting.ending {
        Some(Ending::Resigned(seat)) => format!("{} resigns. {result}", name(&seat)),
        Some(Ending::Stopped) => format!("The game is stopped. {result}"),
        None => result,
    };
    Outcome { winners, summary }
}

/// Whose turn it is, or how it has ended.
pub(crate) fn status<G: Words>(sitting: &Match<G>) -> String {
    if sitting.stage() == Stage::Over {
        return outcome(sitting).summary;
    }
    let due: Vec<_> = sitting.due().map(|seat| name_of(sitting, seat)).collect();
    format!("{} to move.", due.join(" and "))
}

/// A host is not shown what a guest has tried.
pub(crate) fn is_ours(refused: &Refused, seats: &Seats) -> bool {
    seats.is_guest() || refused.seat.is_none_or(|seat| seats.is_local_human(seat))
}
