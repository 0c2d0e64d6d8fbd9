//! A game in words, which both front ends use.

use troupe_referee::Seat;

use crate::{Game, Match, Stage, Witnessed, mount::summary};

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

    /// What to call a seat.
    fn name(_view: &Self::View, seat: Seat) -> String {
        format!("Player {}", u16::from(seat.0) + 1)
    }
}

pub(crate) fn name_of<G: Words>(sitting: &Match<G>, seat: Seat) -> String {
    G::name(&sitting.game().view(None), seat)
}

pub(crate) fn news<G: Words>(sitting: &Match<G>, witnessed: &Witnessed<G::Move>) -> String {
    let deed = witnessed.play.as_ref().map_or("moves".to_owned(), G::tell);
    format!("{} {deed}.", name_of(sitting, witnessed.mover))
}

/// Whose turn it is, or how it has ended.
pub(crate) fn status<G: Words>(sitting: &Match<G>) -> String {
    if sitting.stage() == Stage::Over {
        return summary(sitting, |seat| name_of(sitting, seat));
    }
    let due: Vec<_> = sitting.due().map(|seat| name_of(sitting, seat)).collect();
    format!("{} to move.", due.join(" and "))
}

/// A host is not shown what a guest has tried.
pub(crate) fn is_ours(refused: &troupe_referee::Refused, seats: &troupe_referee::Seats) -> bool {
    seats.is_guest() || refused.seat.is_none_or(|seat| seats.is_local_human(seat))
}
