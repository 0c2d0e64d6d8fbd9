//! Walking, and everything that a step into something turns into.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::TURN,
    doors::{Bash, Open},
    furniture::Search,
    loot::Take,
    melee::Attack,
    models::{Models, is_open},
    needs::Needs,
    pack::Item,
    scenery::check_open,
};

const SCENT: u32 = 25 * TURN as u32;

pub fn plugin(app: &mut App) {
    app.add_rule("walk", can_walk, |act: Act<Walk>, mut feet: Feet| feet.step(&act, act.0))
        .add_rule("dash", can_dash, dash)
        .add_rule("sprint", allow, sprint)
        .add_rule("swap", can_swap, swap)
        .add_rule("wait", allow, |_: Act<Wait>| {})
        .add_channel::<Footprint>()
        .add_systems(Step, leave_scents);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walk(pub Direction);

/// A step in half the time, which takes stamina.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dash(pub Direction);

/// Makes each walk a dash for as long as the breath lasts, or ends that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sprint;

/// Changes places with a neighbour, so that a civilian cannot block a doorway for good.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swap(pub Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wait;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WalkRefusal {
    #[error("Nobody is there.")]
    Nobody,
    #[error("You are out of breath.")]
    Spent,
    #[error("The dead are right behind that door.")]
    Besieged,
}

fn can_walk(
    act: Act<Walk>,
    (levels, occupancy, models): (Peek<Levels>, Peek<Occupancy>, Peek<Models>),
    walkers: Query<(&Position, &Faction, Option<&Needs>)>,
    (feuds, progress): (Peek<Feuds>, Peek<Progress>),
) -> Result<(), Refusal> {
    let (way, (here, &ours, needs)) = (act.0, walkers.get(act.actor()?)?);
    let (target, is_hero) = (here.step(way), act.seat().is_some());
    let terrain = levels.terrain(target).ok_or(Blocked::Edge)?;
    if !is_open(terrain) {
        return match (models.ground(terrain), needs.is_some()) {
            (Some(ground), true) if ground.opens.is_some() => {
                let lurks = |at: Position| {
                    let other = occupancy.solid_at(at).filter(|_| !at.is_next_to(*here));
                    other
                        .and_then(|other| walkers.get(other.entity).ok())
                        .is_some_and(|it| it.2.is_none())
                };
                match !is_hero && Direction::ALL.into_iter().any(|way| lurks(target.step(way))) {
                    true => Err(WalkRefusal::Besieged.into()),
                    false => act.instead(Open(way)),
                }
            }
            (Some(ground), true) if ground.searched.is_some() => act.instead(Search(way)),
            (Some(ground), is_alive) if !ground.solid && (is_hero || !is_alive) => {
                act.instead(Bash(way))
            }
            _ => Err(Blocked::Terrain(terrain.name.clone()).into()),
        };
    }
    match occupancy.solid_at(target) {
        Some(other) if feuds.between(ours, *walkers.get(other.entity)?.1) => {
            act.instead(Attack(other.id))
        }
        Some(_) => act.instead(Swap(way)),
        None if needs
            .is_some_and(|needs| needs.is_sprinting && !needs.is_spent(progress.ticks)) =>
        {
            act.instead(Dash(way))
        }
        None => Ok(()),
    }
}

fn can_dash(
    act: Act<Dash>,
    places: Places,
    needs: Query<&Needs>,
    progress: Res<Progress>,
) -> Result<(), Refusal> {
    check_open(&places, places.of(act.actor()?)?.step(act.0))?;
    if needs.get(act.actor()?)?.is_spent(progress.ticks) {
        Err(WalkRefusal::Spent.into())
    } else {
        Ok(())
    }
}

fn dash(
    act: Act<Dash>,
    mut feet: Feet,
    mut needs: Query<&mut Needs>,
    progress: Res<Progress>,
) -> Result {
    let (mut needs, now) = (needs.get_mut(act.actor()?)?, progress.ticks);
    needs.exert(now);
    needs.is_sprinting &= !needs.is_spent(now);
    act.set_cost(Turn::COST / 2);
    feet.step(&act, act.0)
}

fn sprint(act: Act<Sprint>, mut needs: Query<&mut Needs>) -> Result {
    needs.get_mut(act.actor()?).into_iter().for_each(|mut needs| needs.is_sprinting ^= true);
    act.set_cost(0);
    Ok(())
}

fn can_swap(act: Act<Swap>, places: Places, seats: Query<(), With<Seat>>) -> Result<(), Refusal> {
    let actor = act.actor()?;
    let other = places.solid_at(places.of(actor)?.step(act.0)).ok_or(WalkRefusal::Nobody)?;
    if seats.contains(actor) { Ok(()) } else { Err(Blocked::Occupied(other).into()) }
}

fn swap(act: Act<Swap>, places: Places, mut feet: Feet) -> Result {
    let here = places.of(act.actor()?)?;
    feet.commands
        .entity(places.solid_at(here.step(act.0)).ok_or(WalkRefusal::Nobody)?.entity)
        .insert(here);
    feet.step(&act, act.0)
}

#[derive(SystemParam)]
struct Feet<'w, 's> {
    placed: Query<'w, 's, (&'static Position, Has<Needs>, Has<Item>)>,
    occupancy: Peek<'w, Occupancy>,
    footprints: MessageWriter<'w, Footprint>,
    commands: Commands<'w, 's>,
}

impl Feet<'_, '_> {
    /// The living leave a scent, and the hero picks up what it steps on.
    fn step<A: Action>(&mut self, act: &Act<A>, way: Direction) -> Result {
        let actor = act.actor()?;
        let (here, is_alive, _) = self.placed.get(actor)?;
        let there = here.step(way);
        self.commands.entity(actor).insert(there);
        if is_alive {
            self.footprints.write(Footprint(there));
        }
        if act.seat().is_some() {
            let is_item = |entity| matches!(self.placed.get(entity), Ok((.., true)));
            let things = self.occupancy.at(there).filter(|thing| is_item(thing.entity));
            things.for_each(|thing| act.then(Take { item: thing.id, only_if_wanted: true }));
        }
        Ok(())
    }
}

/// Somebody who is alive has stepped here.
#[derive(Message, Debug)]
struct Footprint(Position);

fn leave_scents(
    mut footprints: MessageReader<Footprint>,
    mut scents: ResMut<Scents>,
    progress: Res<Progress>,
) {
    scents.leave_all(footprints.read().map(|footprint| footprint.0), SCENT, &progress);
}
