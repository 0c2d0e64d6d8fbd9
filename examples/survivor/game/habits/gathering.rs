use bevy_troupe::{levels::Occupant, prelude::*};

use super::{
    super::{
        clock::Daytime,
        furniture::Search,
        loot::{Discard, Take},
        pack::{Item, Pack},
        sewers::{Climb, is_underground},
    },
    ground, model_of, models,
};

const RANGE: u32 = 6;
/// The townsfolk make do with so many things, which leaves something for the hero.
const FEW: usize = 2;

/// Picks up what it wants. It looks round once in `every` turns, and remembers what it has seen.
pub fn loot(every: u32) -> impl Behaviour {
    move |situation: &mut Situation| {
        let (pack, here) = (situation.own::<Pack>()?, situation.position);
        let world = situation.world;
        let is_short =
            |&item: &Item| pack.count(item.kind) < FEW && pack.wants(item, world.resource());
        let is_wanted =
            |thing: Occupant| !thing.is_solid && world.get(thing.entity).is_some_and(is_short);
        let errand = situation.memory.errand.filter(|at| at.level == here.level);
        let thing = match errand
            .and_then(|at| situation.places.occupancy.at(at).find(|&thing| is_wanted(thing)))
        {
            Some(thing) => thing,
            None if situation.dice.random_ratio(1, every.max(1)) => {
                *situation.in_sight(RANGE, is_wanted).first()?
            }
            None => return None,
        };
        let action = match thing.cell == here.cell {
            true => situation.allowed(Take { item: thing.id, only_if_wanted: true }),
            false if situation.places.solid_at(here.level.at(thing.cell)).is_some() => None,
            false => situation.step_towards(thing.cell),
        };
        situation.memory.errand = action.is_some().then_some(here.level.at(thing.cell));
        action
    }
}

pub fn search(every: u32) -> impl Behaviour {
    let is_stocked = |situation: &Situation, terrain: &Terrain| {
        !terrain.walkable
            && model_of(situation, terrain).is_some_and(|ground| ground.searched.is_some())
    };
    let seek = Seek::terrain(is_stocked).and(Search).within(RANGE).every(every);
    move |situation: &mut Situation| {
        situation.own::<Pack>().filter(|pack| {
            pack.len() < FEW
                || (situation.own::<Seat>().is_some() && !pack.is_full(models(situation)))
        })?;
        seek.consider(situation)
    }
}

/// With a full pack, drops equipment that it does not use.
pub fn tidy(situation: &mut Situation) -> Option<AnyAction> {
    let models = models(situation);
    let pack = situation.own::<Pack>().filter(|pack| pack.is_full(models))?;
    let spare = pack.iter().position(|item| !item.is_in_use && item.does(models).is_equipment())?;
    // Only once in a long while, since it would pick that up again at once.
    situation.dice.random_ratio(1, 20).then(|| Discard(spare).into())
}

/// Goes down into the sewers at that hour, and comes up again two hours later.
pub fn delve(hour: u64) -> impl Behaviour {
    move |situation: &mut Situation| {
        let is_time = (Daytime(situation.now).hour() + 24 - hour % 24) % 24 < 2;
        (is_time != is_underground(situation.position)).then_some(())?;
        if ground(situation, situation.position)?.ladder {
            return situation.allowed(Climb);
        }
        let (models, grid) = (models(situation), situation.grid);
        let is_ladder = |at: Position| {
            grid.get(at.cell)
                .and_then(|terrain| models.ground(terrain))
                .is_some_and(|ground| ground.ladder)
        };
        situation.step_to_nearest(40, is_ladder)
    }
}
