use bevy_troupe::{grid::in_range, prelude::*};

use super::{
    super::{
        creatures::{Health, Kind},
        doors::Bash,
        firearms::{Fire, Throw, Weapon},
        followers::Recruit,
        needs::{BREATH, Needs},
        pack::Pack,
        walking::{Dash, Sprint, Swap, Walk},
    },
    models,
};

fn is_pressed(situation: &Situation, range: u32) -> bool {
    situation
        .enemies()
        .first()
        .is_some_and(|enemy| enemy.cell.chebyshev_distance(situation.position.cell) <= range)
}

/// Runs from what is next to it, and walks from the rest.
pub fn flee(range: u32) -> impl Behaviour {
    let flee = Flee::enemies().within(range);
    move |situation: &mut Situation| {
        let step = flee.consider(situation)?;
        let dash = step.get().filter(|_| is_pressed(situation, 1)).map(|&Walk(way)| Dash(way));
        dash.and_then(|dash| situation.allowed(dash)).or(Some(step))
    }
}

/// Makes straight for prey to which there is no way round, through whatever breaks.
pub fn smash(situation: &mut Situation) -> Option<AnyAction> {
    let way =
        Direction::of((situation.enemies().first()?.cell - situation.position.cell).signum())?;
    situation.step(way).or_else(|| {
        [0, 1, -1].into_iter().find_map(|eighths| situation.allowed(Bash(way.turned(eighths))))
    })
}

/// The nearest enemy at which the weapon would hurt at least so many, and only enemies.
fn target(situation: &Situation, weapon: Weapon, least: usize) -> Option<bevy::math::IVec2> {
    let (here, enemies) = (situation.position, situation.enemies());
    enemies
        .iter()
        .map(|enemy| enemy.cell)
        .filter(|&cell| in_range(cell - here.cell, weapon.range))
        .find(|&cell| {
            let cells = weapon.spread.cells(situation.grid, here.cell, cell);
            let hurt: Vec<_> = cells
                .into_iter()
                .filter_map(|cell| situation.places.solid_at(here.level.at(cell)))
                .collect();
            hurt.len() >= least && hurt.iter().all(|victim| enemies.contains(victim))
        })
}

pub fn shoot(situation: &mut Situation) -> Option<AnyAction> {
    let pack =
        situation.own::<Pack>().filter(|pack| !pack.is_empty() && is_pressed(situation, 5))?;
    let gun =
        Weapon::gun(pack, models(situation)).ok().filter(|gun| gun.reloading(pack).is_ok())?;
    situation.allowed(Fire(target(situation, gun, 1)?))
}

pub fn throw(situation: &mut Situation) -> Option<AnyAction> {
    let bomb = Weapon::bomb(situation.own()?, models(situation)).ok()?;
    situation.allowed(Throw(target(situation, bomb, 2)?))
}

/// Hurries while enemies are about, and saves half of its breath for a fight.
pub fn sprint(situation: &mut Situation) -> Option<AnyAction> {
    let needs = situation.own::<Needs>()?;
    let least = if needs.is_sprinting { BREATH / 2 } else { BREATH };
    let should = needs.stamina(situation.now) >= least && situation.enemies().len() > 2;
    (should != needs.is_sprinting).then(|| Sprint.into())
}

pub fn recruit(situation: &mut Situation) -> Option<AnyAction> {
    let near = situation.in_sight(1, |other| {
        other.is_solid && situation.world.get::<Leader>(other.entity).is_none()
    });
    near.into_iter().find_map(|other| situation.allowed(Recruit(other.cell)))
}

/// When it is hurt, changes places with a friend who is further from the nearest enemy.
pub fn hide(situation: &mut Situation) -> Option<AnyAction> {
    let full = situation.own::<Kind>()?.of(models(situation)).health;
    situation
        .own::<Health>()
        .filter(|health| health.0 < u32::from(full) * 3 / 4 && is_pressed(situation, 2))?;
    let (enemies, here) = (situation.enemies(), situation.position.cell);
    let safety = |cell| enemies.iter().map(|enemy| enemy.cell.distance_squared(cell)).min();
    let friend = *situation
        .in_sight(1, |other| other.is_solid && safety(other.cell) > safety(here))
        .first()?;
    situation.allowed(Swap(situation.direction_of(friend.cell)?))
}
