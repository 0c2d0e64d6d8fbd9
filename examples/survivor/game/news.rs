//! What happens, what noise it makes, and how much of it reaches the hero.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{creatures::Kind, melee::Cause};

pub fn plugin(app: &mut App) {
    app.add_channel::<News>()
        .add_announcement::<Noticed>()
        .add_systems(Step, make_noise.in_set(StepSystems::React))
        .add_systems(Step, notice.in_set(StepSystems::Commit).after(LevelsSystems));
}

/// The rules write this. It names kinds, not entities: by the time that it is shown, those may be gone.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct News {
    pub at: Option<Position>,
    pub what: What,
}

impl News {
    pub fn at(at: Position, what: What) -> Self {
        Self { at: Some(at), what }
    }

    pub fn everywhere(what: What) -> Self {
        Self { at: None, what }
    }

    fn sound(&self) -> Option<Sound> {
        let loudness = match self.what {
            What::Pushed { .. } | What::Wedged { .. } | What::Shocked(_) => 6,
            What::Bashed { .. } | What::Barricaded { .. } => 9,
            What::Fired { .. } => 18,
            What::Exploded { .. } => 26,
            What::SupplyDrop => 36,
            _ => return None,
        };
        Some(Sound { at: self.at?, loudness, by: None })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    Missed { by: Kind, target: Kind },
    Hurt { by: Cause, target: Kind, damage: u32 },
    Killed { by: Cause, target: Kind },
    FollowerHurt { by: Cause, damage: u32 },
    FollowerFell,
    Fired { by: Cause, cells: Vec<IVec2> },
    Exploded { cells: Vec<IVec2> },
    Shocked(Kind),
    Insulated(Kind),
    Infected(Kind),
    Rose(Symbol),
    Swung { by: Kind, verb: &'static str },
    Bashed { by: Kind, what: Symbol, gives_way: bool },
    Barricaded { by: Kind, what: Symbol },
    Pushed { by: Kind, what: Symbol },
    Wedged { by: Kind, what: Symbol, against: Symbol },
    Searched { by: Kind, what: Symbol, found: Option<Symbol> },
    Handled { by: Kind, verb: &'static str, item: Symbol },
    Asked { who: Kind, leader: Kind, joins: bool },
    Climbed { who: Kind, goes_down: bool },
    SupplyDrop,
    Invasion,
    Dusk,
    Dawn,
}

/// News that the hero has perceived. Only this reaches the screen.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct Noticed {
    pub news: News,
    /// If it was only heard, how far off that was.
    pub heard_from: Option<IVec2>,
}

fn make_noise(mut news: MessageReader<News>, mut sounds: MessageWriter<Sound>) {
    sounds.write_batch(news.read().filter_map(News::sound));
}

/// It runs in the step, since by the end of a frame the hero may be elsewhere.
fn notice(
    mut news: MessageReader<News>,
    hero: Single<(&Position, &InView), With<Seat>>,
    levels: Res<Levels>,
    mut noticed: MessageWriter<Noticed>,
) {
    let (&here, in_view) = *hero;
    for news in news.read() {
        let is_own_climb = matches!(news.what, What::Climbed { who, .. } if who.is_hero());
        let heard_from = match news.at.filter(|&at| !in_view.contains(at) && !is_own_climb) {
            None => None,
            Some(at) if news.sound().is_some_and(|sound| sound.loudness_at(&levels, here) > 0) => {
                Some(at.cell - here.cell)
            }
            Some(_) => continue,
        };
        noticed.write(Noticed { news: news.clone(), heard_from });
    }
}
