//! Builds each mind in `minds.ron` from the actors plugin's behaviours and this game's habits.

use bevy::prelude::*;
use bevy_troupe::{actors::ActorsStatePlugin, prelude::*};
use serde::{Deserialize, Serialize};

use super::{creatures::Kind, habits, melee::Attack, models::Models, walking::Walk};

pub fn plugin(app: &mut App) {
    app.add_plugins(ActorsStatePlugin).add_observer(build_minds).add_bot(play_hero);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Habit {
    Hunt,
    Fight(u8),
    Flee(u8),
    Hide,
    Smash,
    Shoot,
    Throw,
    Sprint,
    Listen,
    Sniff,
    Follow,
    Recruit,
    Needs,
    Rest,
    Shelter,
    Fortify,
    Loot(u8),
    Search(u8),
    Tidy,
    Delve(u8),
    Explore(u8),
    Wander(u8),
}

impl Habit {
    fn add_to(self, mind: Behaviours) -> Behaviours {
        match self {
            Self::Hunt => mind.then_named("hunt", Chase::enemies(Attack)),
            Self::Fight(range) => {
                mind.then_named("fight", Chase::enemies(Attack).within(range.into()))
            }
            Self::Flee(range) => mind.then_named("flee", habits::flee(range.into())),
            Self::Hide => mind.then(habits::hide),
            Self::Smash => mind.then(habits::smash),
            Self::Shoot => mind.then(habits::shoot),
            Self::Throw => mind.then(habits::throw),
            Self::Sprint => mind.then(habits::sprint),
            Self::Listen => mind.then(Listen::default()),
            Self::Sniff => mind.then(Sniff),
            Self::Follow => mind.then(Follow { distance: 1, range: 25 }),
            Self::Recruit => mind.then(habits::recruit),
            Self::Needs => mind.then_named("needs", habits::needs()),
            Self::Rest => mind.then(habits::rest),
            Self::Shelter => mind.then_named("shelter", habits::shelter()),
            Self::Fortify => mind.then_named("fortify", habits::fortify()),
            Self::Loot(every) => mind.then_named("loot", habits::loot(every.into())),
            Self::Search(every) => mind.then_named("search", habits::search(every.into())),
            Self::Tidy => mind.then(habits::tidy),
            Self::Delve(hour) => mind.then_named("delve", habits::delve(hour.into())),
            Self::Explore(range) => mind.then(Explore { range: range.into() }),
            Self::Wander(rest) => mind.then(Wander { rest_percent: rest.into() }),
        }
    }
}

fn build_minds(_: On<Insert<Models>>, models: Res<Models>, mut minds: ResMut<Minds>) {
    let build = |habits: &[Habit]| {
        habits.iter().fold(Behaviours::walking_with(Walk), |mind, habit| habit.add_to(mind))
    };
    minds.0 = models.minds.iter().map(|(name, habits)| (name, build(habits))).collect();
}

/// The hero's model has a mind too, which only the bot follows.
fn play_hero(
    think: Think,
    (models, minds): (Res<Models>, Res<Minds>),
    kinds: Query<&Kind>,
    mut senses: Senses,
) -> Option<AnyAction> {
    let mind = minds.get(&kinds.get(think.actor).ok()?.of(&models).mind)?;
    Situation::new(&think, default(), mind, &mut senses)?.decide()
}
