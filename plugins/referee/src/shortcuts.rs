use bevy::prelude::*;
use troupe_modules::Shortcut;

use crate::{Agenda, Applied, Audit, Dice, Outcome, Pace, Progress, Seats, moment::Moment};

/// The resources that every step needs. Finding them by type would be a fifth of a small one.
#[derive(FromWorld)]
pub(crate) struct Shortcuts {
    pub(crate) agenda: Shortcut<Agenda>,
    pub(crate) applied: Shortcut<Messages<Applied>>,
    pub(crate) audit: Shortcut<Audit>,
    pub(crate) dice: Shortcut<Dice>,
    pub(crate) moment: Shortcut<Moment>,
    pub(crate) outcome: Shortcut<Outcome>,
    pub(crate) pace: Shortcut<Pace>,
    pub(crate) progress: Shortcut<Progress>,
    pub(crate) seats: Shortcut<Seats>,
    pub(crate) time: Shortcut<Time>,
}
