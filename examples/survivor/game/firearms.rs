//! Guns and bombs. Both are aimed at a cell, and hurt whoever is in their spread.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::{
    grid::{in_range, line_of_sight},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    melee::{Cause, Wound},
    models::{Does, Models},
    news::{News, What},
    pack::Pack,
    uses::Use,
};

/// A single shot misses this much more often for each cell that it flies.
const MISS_PERCENT_A_CELL: u32 = 5;

pub fn plugin(app: &mut App) {
    app.add_rule("fire", can_fire, fire).add_rule("throw", can_throw, throw);
}

/// With an empty gun, it loads instead.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fire(pub IVec2);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Throw(pub IVec2);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AimRefusal {
    #[error("You have no gun ready.")]
    NoGun,
    #[error("That would hit your follower.")]
    Follower,
    #[error("You have nothing to throw.")]
    NoBomb,
    #[error("It is empty, and you have no {0}.")]
    Empty(Symbol),
    #[error("Aim away from yourself.")]
    OwnCell,
    #[error("That is out of range.")]
    TooFar,
    #[error("You have no clear line there.")]
    NoLine,
}

/// What the rules, the cursor and the minds all need to know of a gun or a bomb.
#[derive(Clone, Copy)]
pub struct Weapon {
    pub slot: usize,
    pub range: u32,
    pub spread: Spread,
    damage: (u16, u16),
    ammo: Option<Symbol>,
}

impl Weapon {
    pub fn gun(pack: &Pack, models: &Models) -> Result<Self, AimRefusal> {
        let found = pack.in_use(models, |does| match does {
            Does::Shoot { damage, range, spread, ammo } => {
                Some(Self { slot: 0, range: range.into(), spread, damage, ammo: Some(ammo) })
            }
            _ => None,
        });
        found.map(|(slot, gun)| Self { slot, ..gun }).ok_or(AimRefusal::NoGun)
    }

    pub fn bomb(pack: &Pack, models: &Models) -> Result<Self, AimRefusal> {
        let found = pack.find(models, |does| match does {
            Does::Explode { damage, range, radius } => Some(Self {
                slot: 0,
                range: range.into(),
                spread: Spread::Burst(radius),
                damage,
                ammo: None,
            }),
            _ => None,
        });
        found.map(|(slot, bomb)| Self { slot, ..bomb }).ok_or(AimRefusal::NoBomb)
    }

    /// For a gun with no round left, the action that loads it.
    pub fn reloading(self, pack: &Pack) -> Result<Option<Use>, AimRefusal> {
        let Some(ammo) = self.ammo.filter(|_| pack[self.slot].charges == 0) else {
            return Ok(None);
        };
        pack.iter()
            .position(|item| item.kind == ammo)
            .map(|slot| Some(Use(slot)))
            .ok_or(AimRefusal::Empty(ammo))
    }

    fn reaches(self, places: &Places, actor: Entity, target: IVec2) -> Result<(), Refusal> {
        let here = places.of(actor)?;
        let grid = &places.levels.get(here.level).ok_or(Blocked::Edge)?.grid;
        let refusal = match () {
            () if target == here.cell => AimRefusal::OwnCell,
            () if grid.index(target).is_none() || !in_range(target - here.cell, self.range) => {
                AimRefusal::TooFar
            }
            () if !line_of_sight(grid, here.cell, target) => AimRefusal::NoLine,
            () => return Ok(()),
        };
        Err(refusal.into())
    }
}

fn can_fire(
    act: Act<Fire>,
    places: Places,
    packs: Query<&Pack>,
    (models, ids): (Res<Models>, Res<Ids>),
    leaders: Query<&Leader>,
) -> Result<(), Refusal> {
    let actor = act.actor()?;
    let pack = packs.get(actor)?;
    let gun = Weapon::gun(pack, &models)?;
    if let Some(load) = gun.reloading(pack)? {
        return act.instead(load);
    }
    gun.reaches(&places, actor, act.0)?;
    let here = places.of(actor)?;
    let grid = &places.levels.get(here.level).ok_or(Blocked::Edge)?.grid;
    let follows = |cell| {
        let leader =
            places.solid_at(here.level.at(cell)).and_then(|it| leaders.get(it.entity).ok());
        leader.is_some_and(|leader| ids.entity(leader.0) == Some(actor))
    };
    match gun.spread.cells(grid, here.cell, act.0).into_iter().any(follows) {
        true => Err(AimRefusal::Follower.into()),
        false => Ok(()),
    }
}

fn fire(
    act: Act<Fire>,
    mut packs: Query<&mut Pack>,
    models: Res<Models>,
    mut field: Field,
) -> Result {
    let mut pack = packs.get_mut(act.actor()?)?;
    let gun = Weapon::gun(&pack, &models)?;
    pack[gun.slot].charges -= 1;
    field.strike(&act, gun, act.0)
}

fn can_throw(
    act: Act<Throw>,
    places: Places,
    packs: Query<&Pack>,
    models: Res<Models>,
) -> Result<(), Refusal> {
    Weapon::bomb(packs.get(act.actor()?)?, &models)?.reaches(&places, act.actor()?, act.0)
}

fn throw(
    act: Act<Throw>,
    mut packs: Query<&mut Pack>,
    models: Res<Models>,
    mut field: Field,
) -> Result {
    let mut pack = packs.get_mut(act.actor()?)?;
    let bomb = Weapon::bomb(&pack, &models)?;
    pack.remove(bomb.slot);
    field.strike(&act, bomb, act.0)
}

#[derive(SystemParam)]
struct Field<'w, 's> {
    places: Places<'w, 's>,
    kinds: Query<'w, 's, &'static Kind>,
    followers: Query<'w, 's, (), With<Leader>>,
    news: MessageWriter<'w, News>,
}

impl Field<'_, '_> {
    fn strike<A: Action>(&mut self, act: &Act<A>, weapon: Weapon, aim: IVec2) -> Result {
        let (here, &by) = (self.places.of(act.actor()?)?, self.kinds.get(act.actor()?)?);
        let cause = Cause::of(by, self.followers.contains(act.actor()?));
        let grid = &self.places.levels.get(here.level).ok_or(Blocked::Edge)?.grid;
        let (cells, mut dice) = (weapon.spread.cells(grid, here.cell, aim), act.dice("firearms"));
        self.news.write(match weapon.ammo {
            Some(_) => News::at(here, What::Fired { by: cause, cells: cells.clone() }),
            None => News::at(here.level.at(aim), What::Exploded { cells: cells.clone() }),
        });
        let misses = if weapon.spread == Spread::Cell {
            MISS_PERCENT_A_CELL * aim.chebyshev_distance(here.cell)
        } else {
            0
        };
        for victim in cells.into_iter().filter_map(|cell| self.places.solid_at(here.level.at(cell)))
        {
            if dice.random_range(0..100) < misses {
                self.news.write(News::at(
                    here.level.at(victim.cell),
                    What::Missed { by, target: *self.kinds.get(victim.entity)? },
                ));
            } else {
                // With no actor, the others are still hurt when a bomb kills its thrower.
                let damage = dice.random_range(weapon.damage.0..=weapon.damage.1).into();
                act.then_by(None, Wound { target: victim.id, damage, cause });
            }
        }
        Ok(())
    }
}
