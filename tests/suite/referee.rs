mod agenda;
mod brains;
mod fixed_clock;
mod listeners;
mod rules;
mod state;
mod turns;

use crate::common::*;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Coins(i32);

/// Adds to the actor's coins. It is refused if they would go below zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Earn(i32);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("You are {0} short.")]
struct Short(i32);

fn can_earn(act: Act<Earn>, purses: Query<&Coins>) -> Result<(), Refusal> {
    match purses.get(act.actor()?)?.0 + act.0 {
        left @ ..0 => Err(Short(-left).into()),
        _ => Ok(()),
    }
}

fn earn(act: Act<Earn>, mut purses: Query<&mut Coins>) -> Result {
    purses.get_mut(act.actor()?)?.0 += act.0;
    Ok(())
}

/// A hero who takes turns and has no coins, and whatever `build` adds.
fn bank(build: impl Fn(&mut App) + Send + Sync + 'static) -> TestGame {
    game(move |app| {
        app.register_state::<Coins>("coins").add_rule("earn", can_earn, earn);
        build(app.add_systems(Start, |mut commands: Commands| {
            _ = commands.spawn((Seat(0), Turn::default(), Coins(0)))
        }));
    })
}

fn coins(game: &mut TestGame) -> i32 {
    game.single::<Coins, With<Seat>>().0
}

/// Declares an action with no fields.
macro_rules! actions {
    ($($name:ident),*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        struct $name;
    )*};
}
use actions;
