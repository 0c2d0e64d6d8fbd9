use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    loot::Item,
    news::{News, What},
};

pub const SUPPLIES_POINTS: u32 = 50;

pub fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .register_state::<Score>("score")
        .add_systems(Step, keep_score.in_set(StepSystems::React));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub turns: u32,
    pub kills: u32,
    pub bounties: u32,
    pub supplies: u32,
}

impl Score {
    pub fn points(self) -> u32 {
        self.turns + self.bounties + self.supplies * SUPPLIES_POINTS
    }
}

/// The score's one writer. The rules only say what has happened.
fn keep_score(mut news: MessageReader<News>, progress: Res<Progress>, mut score: ResMut<Score>) {
    score.turns = progress.inputs as u32;
    for News { what, .. } in news.read() {
        match what {
            What::Killed { attacker, target } if attacker.is_hero() => {
                score.kills += 1;
                score.bounties += target.creature().bounty;
            }
            What::Found(Item::Supplies) => score.supplies += 1,
            _ => {}
        }
    }
}
