use bevy::prelude::*;

use crate::{Modules, handle::allowed};

/// Says that work is unfinished, so a window that only redraws on input should run another frame.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct KeepAwake;

pub(crate) fn stay_awake(mut awake: MessageWriter<KeepAwake>) {
    awake.write(KeepAwake);
}

pub(crate) fn has_work_ahead(modules: Res<Modules>) -> bool {
    let is_counting = modules
        .entries
        .iter()
        .any(|entry| entry.tuning.timeout.is_some() && entry.handle.may(allowed::PROCESSING));
    is_counting || !modules.requests.is_empty() || modules.game_paused[0] != modules.game_paused[1]
}
