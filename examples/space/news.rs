//! What the player hears of, in the log and as sound.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::view::{GOLD, INK, RED};

pub fn plugin(app: &mut App) {
    app.add_channel::<News>().add_log_lines(write_log);
}

#[derive(Message, Clone, Debug, PartialEq)]
pub enum News {
    Shot,
    Jump,
    /// Something of this radius has blown up.
    Burst(f32),
    ExtraShip,
    Headline(String),
    Mishap(String),
}

fn write_log(
    mut started: MessageReader<GameStarted>,
    mut news: MessageReader<News>,
    mut log: ResMut<MessageLog>,
) {
    if started.read().count() > 0 {
        log.clear();
    }
    for item in news.read() {
        match item {
            News::ExtraShip => log.add(GOLD, "An extra ship!"),
            News::Headline(text) => log.add(INK, text),
            News::Mishap(text) => log.add(RED, text),
            News::Shot | News::Jump | News::Burst(_) => {}
        }
    }
}
