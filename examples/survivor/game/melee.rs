//! A blow is a chain of three actions, so that other modules can guard or modify each link.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::Daytime,
    creatures::{Health, Kind},
    infection::{Infect, Infection},
    models::{Does, Models},
    needs::Needs,
    news::{News, What},
    pack::{Item, Pack},
};

const HIT_PERCENT: u32 = 80;
const SPENT_HIT_PERCENT: u32 = 50;

pub fn plugin(app: &mut App) {
    app.register_state::<Remains>("remains")
        .add_rule("attack", can_attack, attack)
        .add_rule(
            "wound",
            |act: Act<Wound>, bodies: Bodies| bodies.get(act.target).map(drop),
            wound,
        )
        .add_rule("kill", |act: Act<Kill>, bodies: Bodies| bodies.get(act.target).map(drop), kill);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attack(pub Id);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wound {
    pub target: Id,
    pub damage: u32,
    pub cause: Cause,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kill {
    pub target: Id,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Creature(Kind),
    Follower(Kind),
    Hunger,
    Fever,
    Shock,
}

impl Cause {
    pub fn of(kind: Kind, follows: bool) -> Self {
        if follows { Self::Follower(kind) } else { Self::Creature(kind) }
    }

    pub fn kind(self) -> Option<Kind> {
        if let Self::Creature(kind) | Self::Follower(kind) = self { Some(kind) } else { None }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Creature(kind) => kind.0.as_str(),
            Self::Follower(_) => "follower",
            Self::Hunger => "hunger",
            Self::Fever => "fever",
            Self::Shock => "current",
        }
    }
}

/// What is left where somebody has fallen.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Remains {
    pub of: Symbol,
    pub will_rise: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeleeRefusal {
    #[error("They are gone.")]
    Gone,
    #[error("They are out of reach.")]
    OutOfReach,
}

#[derive(SystemParam)]
pub struct Bodies<'w, 's> {
    ids: Res<'w, Ids>,
    bodies: Query<'w, 's, (Entity, &'static Kind, &'static Position)>,
}

impl Bodies<'_, '_> {
    pub fn get(&self, id: Id) -> Result<(Entity, Kind, Position), MeleeRefusal> {
        self.of(self.ids.entity(id).ok_or(MeleeRefusal::Gone)?)
    }

    pub fn of(&self, entity: Entity) -> Result<(Entity, Kind, Position), MeleeRefusal> {
        self.bodies
            .get(entity)
            .map(|(entity, &kind, &at)| (entity, kind, at))
            .map_err(|_| MeleeRefusal::Gone)
    }
}

fn can_attack(act: Act<Attack>, bodies: Bodies) -> Result<(), Refusal> {
    let ((.., here), (.., there)) = (bodies.of(act.actor()?)?, bodies.get(act.0)?);
    Ok(here.is_next_to(there).then_some(()).ok_or(MeleeRefusal::OutOfReach)?)
}

fn attack(
    act: Act<Attack>,
    bodies: Bodies,
    (models, progress): (Res<Models>, Res<Progress>),
    mut living: Query<(&mut Needs, &Pack)>,
    followers: Query<(), With<Leader>>,
    mut news: MessageWriter<News>,
) -> Result {
    let ((actor, by, _), (_, target, at)) = (bodies.of(act.actor()?)?, bodies.get(act.0)?);
    let (creature, mut dice) = (by.of(&models), act.dice("melee"));
    let (mut percent, mut damage) =
        (HIT_PERCENT, u32::from(dice.random_range(creature.damage.0..=creature.damage.1)));
    if let Ok((mut needs, pack)) = living.get_mut(actor) {
        let weapon = pack
            .in_use(&models, |does| if let Does::Strike(more) = does { Some(more) } else { None });
        damage += weapon.map_or(0, |(_, more)| u32::from(more));
        percent = if needs.is_spent(progress.ticks) { SPENT_HIT_PERCENT } else { percent };
        needs.exert(progress.ticks);
    }
    if !dice.random_ratio(percent, 100) {
        news.write(News::at(at, What::Missed { by, target }));
        return Ok(());
    }
    if dice.random_range(0..100) < creature.infects {
        act.then(Infect(act.0));
    }
    act.then(Wound { target: act.0, damage, cause: Cause::of(by, followers.contains(actor)) });
    Ok(())
}

fn wound(
    act: Act<Wound>,
    bodies: Bodies,
    mut healths: Query<(&mut Health, Has<Leader>)>,
    (models, endless): (Res<Models>, Res<Endless>),
    mut news: MessageWriter<News>,
) -> Result {
    let (victim, target, at) = bodies.get(act.target)?;
    let (mut health, follows) = healths.get_mut(victim)?;
    health.0 = health.0.saturating_sub(act.damage);
    if health.0 == 0 && target.is_hero() && **endless {
        health.0 = target.of(&models).health.into();
    }
    let Wound { cause: by, damage, .. } = *act;
    match health.0 {
        0 => act.then(Kill { target: act.target, cause: by }),
        _ => {
            news.write(News::at(at, What::Hurt { by, target, damage }));
            news.write_batch(follows.then(|| News::at(at, What::FollowerHurt { by, damage })));
        }
    }
    Ok(())
}

fn kill(
    act: Act<Kill>,
    bodies: Bodies,
    living: Query<(&Pack, Has<Infection>)>,
    (models, progress): (Res<Models>, Res<Progress>),
    mut news: MessageWriter<News>,
    followers: Query<(), With<Leader>>,
    mut commands: Commands,
) -> Result {
    let (victim, target, at) = bodies.get(act.target)?;
    news.write(News::at(at, What::Killed { by: act.cause, target }));
    news.write_batch(followers.contains(victim).then(|| News::everywhere(What::FollowerFell)));
    if target.is_hero() {
        // The hero's entity stays, since the last view of the map is through its eyes.
        let by = match act.cause {
            Cause::Creature(kind) if kind.is_hero() => "your own bomb".to_owned(),
            Cause::Creature(kind) => format!("a {}", kind.0),
            Cause::Follower(_) => "your follower".to_owned(),
            Cause::Shock => "an electric shock".to_owned(),
            other => other.name().to_owned(),
        };
        commands.end_game(Outcome::no_winner(format!(
            "Killed by {by} on {}.",
            Daytime(progress.ticks)
        )));
        return Ok(());
    }
    let is_bitten = act.cause.kind().is_some_and(|kind| kind.of(&models).infects > 0);
    let (items, is_infected) =
        living.get(victim).map_or((&[][..], false), |(pack, is_infected)| (pack, is_infected));
    commands.entity(victim).despawn();
    commands.spawn((
        Remains {
            of: target.0,
            will_rise: target.of(&models).rises_as.is_some() && (is_bitten || is_infected),
        },
        at,
    ));
    items.iter().for_each(|&item| _ = commands.spawn((Item { is_in_use: false, ..item }, at)));
    Ok(())
}
