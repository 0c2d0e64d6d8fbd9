use bevy::prelude::*;
use troupe_referee::{GameStarted, Outcome, Refused};

use crate::MessageLog;

/// Logs why a seat's action is refused and how the game ends, and clears the log for a new game.
/// Give it to [`add_log_lines`](crate::MessagesAppExt::add_log_lines).
pub fn log_verdicts(
    mut starts: MessageReader<GameStarted>,
    mut refusals: MessageReader<Refused>,
    outcome: Option<Res<Outcome>>,
    mut log: ResMut<MessageLog>,
) {
    if starts.read().count() > 0 {
        log.clear();
    }
    for refused in refusals.read().filter(|refused| refused.seat.is_some()) {
        log.add(Color::WHITE, refused.reason.to_string());
    }
    if let Some(outcome) = outcome.filter(DetectChanges::is_changed) {
        log.add(Color::srgb_u8(240, 190, 100), outcome.summary.clone());
    }
}
