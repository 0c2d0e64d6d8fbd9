//! A blow is a chain of three actions, so that other modules can guard or modify each link.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::{Health, Kind},
    news::{News, What},
};

const HIT_PERCENT: u32 = 80;

pub fn plugin(app: &mut App) {
    app.register_state::<Remains>("remains")
        .add_rule("attack", can_attack, attack)
        .add_rule(
            "wound",
            |act: Act<Wound>, bodies: Bodies| bodies.get(act.target).map(drop),
            wound,
        )
        .add_rule("kill", |act: Act<Kill>, bodies: Bodies| bodies.get(act.0).map(drop), kill);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attack(pub Id);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wound {
    pub target: Id,
    pub damage: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kill(pub Id);

/// What is left where somebody has fallen.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Remains;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeleeRefusal {
    #[error("They are gone.")]
    Gone,
    #[error("They are out of reach.")]
    OutOfReach,
}

#[derive(bevy::ecs::system::SystemParam)]
struct Bodies<'w, 's> {
    ids: Res<'w, Ids>,
    bodies: Query<'w, 's, (Entity, &'static Kind, &'static Position)>,
}

impl Bodies<'_, '_> {
    fn get(&self, id: Id) -> Result<(Entity, Kind, Position), MeleeRefusal> {
        self.of(self.ids.entity(id).ok_or(MeleeRefusal::Gone)?)
    }

    fn of(&self, entity: Entity) -> Result<(Entity, Kind, Position), MeleeRefusal> {
        let (entity, kind, position) = self.bodies.get(entity).map_err(|_| MeleeRefusal::Gone)?;
        Ok((entity, kind.clone(), *position))
    }
}

fn can_attack(act: Act<Attack>, bodies: Bodies) -> Result<(), Refusal> {
    let ((.., here), (.., there)) = (bodies.of(act.actor()?)?, bodies.get(act.0)?);
    Ok(here.is_next_to(there).then_some(()).ok_or(MeleeRefusal::OutOfReach)?)
}

fn attack(act: Act<Attack>, bodies: Bodies, mut news: MessageWriter<News>) -> Result {
    let ((_, attacker, _), (_, target, at)) = (bodies.of(act.actor()?)?, bodies.get(act.0)?);
    let (least, most) = attacker.creature().damage;
    let mut dice = act.dice("melee");
    if dice.random_ratio(HIT_PERCENT, 100) {
        act.then(Wound { target: act.0, damage: dice.random_range(least..=most) });
    } else {
        news.write(News { at, what: What::Missed { attacker, target } });
    }
    Ok(())
}

fn wound(
    act: Act<Wound>,
    bodies: Bodies,
    mut healths: Query<&mut Health>,
    endless: Res<Endless>,
    mut news: MessageWriter<News>,
) -> Result {
    let ((_, attacker, _), (victim, target, at)) =
        (bodies.of(act.actor()?)?, bodies.get(act.target)?);
    let mut health = healths.get_mut(victim)?;
    health.0 = health.0.saturating_sub(act.damage);
    if health.0 == 0 && target.is_hero() && **endless {
        health.0 = target.creature().health;
    }
    if health.0 == 0 {
        act.then(Kill(act.target));
    } else {
        news.write(News { at, what: What::Hit { attacker, target, damage: act.damage } });
    }
    Ok(())
}

fn kill(
    act: Act<Kill>,
    bodies: Bodies,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let ((_, attacker, _), (victim, target, at)) = (bodies.of(act.actor()?)?, bodies.get(act.0)?);
    if target.is_hero() {
        // The hero's entity stays, since the last view of the map is through its eyes.
        commands.end_game(Outcome::no_winner(format!("You were killed by a {}.", attacker.0)));
    } else {
        commands.entity(victim).despawn();
        commands.spawn((Remains, at));
    }
    news.write(News { at, what: What::Killed { attacker, target } });
    Ok(())
}
