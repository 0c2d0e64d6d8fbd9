use bevy_troupe::prelude::*;

use super::{
    super::{
        clock::Daytime,
        creatures::{Health, Kind},
        doors::{Barricade, Close, planks},
        furniture::Push,
        infection::Infection,
        models::Does,
        needs::{BREATH, LOW, Needs, RESTED, Sleep},
        pack::Pack,
        uses::Use,
        walking::Wait,
    },
    ground, model_of, models,
};

fn is_indoors(situation: &Situation) -> bool {
    ground(situation, situation.position).is_some_and(|ground| ground.indoors)
}

fn is_night(situation: &Situation) -> bool {
    Daytime(situation.now).is_night()
}

fn consume(suits: fn(Does) -> bool) -> impl Behaviour {
    move |situation: &mut Situation| {
        let (slot, ()) =
            situation.own::<Pack>()?.find(models(situation), |does| suits(does).then_some(()))?;
        situation.allowed(Use(slot))
    }
}

/// Sees to whatever presses most. Each score is out of 100.
pub fn needs() -> ByScore {
    let lack = |left: u64, enough: u64| (100 * enough.saturating_sub(left) / enough.max(1)) as u32;
    let pain = move |situation: &Situation| {
        situation.own::<Pack>().filter(|pack| !pack.is_empty())?;
        let full = u64::from(situation.own::<Kind>()?.of(models(situation)).health);
        Some(lack(situation.own::<Health>()?.0.into(), full * 2 / 3))
    };
    let pain = move |situation: &Situation| pain(situation).unwrap_or(0);
    let fever = |situation: &Situation| 50 * u32::from(situation.own::<Infection>().is_some());
    let hunger = move |situation: &Situation| {
        situation.own::<Needs>().map_or(0, |needs| lack(needs.food(situation.now), LOW))
    };
    let weariness = move |situation: &Situation| {
        let enough = if is_night(situation) && is_indoors(situation) { RESTED * 4 / 5 } else { 1 };
        situation
            .own::<Needs>()
            .map_or(0, |needs| lack(needs.rest(situation.now), enough).div_ceil(2))
    };
    let sleep = |situation: &mut Situation| {
        situation.allowed(Sleep).filter(|_| situation.enemies().is_empty())
    };
    ByScore::default()
        .or("heal", pain, consume(|does| matches!(does, Does::Heal(_))))
        .or("cure", fever, consume(|does| does == Does::Cure))
        .or("eat", hunger, consume(|does| matches!(does, Does::Feed(_))))
        .or("sleep", weariness, sleep)
}

/// Gets its breath back while nothing is near.
pub fn rest(situation: &mut Situation) -> Option<AnyAction> {
    let is_winded = situation.own::<Needs>()?.stamina(situation.now) < BREATH * 2 / 3;
    (is_winded && situation.enemies().is_empty()).then(|| Wait.into())
}

/// Goes indoors at night, and stays there.
pub fn shelter() -> impl Behaviour {
    let seek = || {
        Seek::terrain(|situation, terrain| {
            model_of(situation, terrain).is_some_and(|ground| ground.indoors)
        })
    };
    // The bot has no memory, so it has to look in every turn.
    let (keen, idle) = (seek().within(8), seek().within(5).every(4));
    move |situation: &mut Situation| match () {
        () if !is_night(situation) => None,
        () if is_indoors(situation) => Some(Wait.into()),
        () if situation.own::<Seat>().is_some() => keen.consider(situation),
        () => idle.consider(situation),
    }
}

fn shuts_a_friend_out(situation: &Situation, way: Direction) -> bool {
    let (gap, ours) = (situation.position.step(way), situation.own::<Faction>());
    Direction::ALL.into_iter().map(|way| gap.step(way)).any(|at| {
        let other = situation.places.solid_at(at);
        other.is_some_and(|other| situation.world.get(other.entity) == ours)
            && !ground(situation, at).is_some_and(|ground| ground.indoors)
    })
}

/// Shuts itself in: against enemies with the door, and at night with planks and furniture too.
pub fn fortify() -> impl Behaviour {
    let is_gap = |situation: &Situation, terrain: &Terrain| {
        terrain.walkable
            && model_of(situation, terrain).is_some_and(|ground| ground.barricades.is_some())
    };
    let board_up = Seek::terrain(is_gap).and(Barricade).within(4);
    move |situation: &mut Situation| {
        let (here, is_night) = (situation.position, is_night(situation));
        ((is_night || !situation.enemies().is_empty()) && is_indoors(situation)).then_some(())?;
        let is_opening =
            |at| ground(situation, at).is_some_and(|ground| ground.barricades.is_some());
        let floor = situation.grid.id(here.cell);
        let mut ways = Direction::ALL
            .into_iter()
            .filter(|&way| situation.grid.id(here.step(way).cell) != floor);
        let deed = ways.find_map(|way| match ground(situation, here.step(way))? {
            ground if ground.closes.is_some() => {
                (!shuts_a_friend_out(situation, way)).then(|| AnyAction::from(Close(way)))
            }
            ground
                if ground.movable && is_night && is_opening(here.step(way).step(way).step(way)) =>
            {
                Some(Push(way).into())
            }
            _ => None,
        });
        deed.and_then(|deed| situation.allowed(deed)).or_else(|| {
            (is_night && situation.enemies().is_empty()).then_some(())?;
            planks(situation.own()?, models(situation)).ok()?;
            board_up.consider(situation).filter(|deed| {
                deed.get().is_none_or(|&Barricade(way)| !shuts_a_friend_out(situation, way))
            })
        })
    }
}
