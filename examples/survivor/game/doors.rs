use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    creatures::Kind,
    news::{News, What},
    terrain::{BROKEN_DOOR, CLOSED_DOOR, OPEN_DOOR},
};

/// A door gives way to one in this many points of a basher's greatest damage.
const DOOR_STRENGTH: u32 = 20;

pub fn plugin(app: &mut App) {
    app.add_rule("open", can_open, open)
        .add_rule("bash", can_bash, bash)
        .add_rule("close", can_close, close);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Open(pub Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bash(pub Direction);

/// Closes an open door next to the actor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Close;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DoorRefusal {
    #[error("There is no closed door there.")]
    NoClosedDoor,
    #[error("There is no open door next to you.")]
    NoOpenDoor,
    #[error("Something is in the doorway.")]
    Blocked,
}

fn closed_door(actor: Entity, direction: Direction, places: &Places) -> Result<(), Refusal> {
    let is_there = places.levels.is(places.of(actor)?.step(direction), &CLOSED_DOOR);
    Ok(is_there.then_some(()).ok_or(DoorRefusal::NoClosedDoor)?)
}

fn can_open(act: Act<Open>, places: Places) -> Result<(), Refusal> {
    closed_door(act.actor()?, act.0, &places)
}

fn open(act: Act<Open>, positions: Query<&Position>, mut levels: ResMut<Levels>) -> Result {
    Ok(levels.set(positions.get(act.actor()?)?.step(act.0), &OPEN_DOOR)?)
}

fn can_bash(act: Act<Bash>, places: Places) -> Result<(), Refusal> {
    closed_door(act.actor()?, act.0, &places)
}

fn bash(
    act: Act<Bash>,
    actors: Query<(&Position, &Kind)>,
    mut levels: ResMut<Levels>,
    mut news: MessageWriter<News>,
) -> Result {
    let (position, kind) = actors.get(act.actor()?)?;
    let at = position.step(act.0);
    if act.dice("bash").random_range(0..DOOR_STRENGTH) < kind.creature().damage.1 {
        levels.set(at, &BROKEN_DOOR)?;
        news.write(News { at, what: What::DoorBroken(kind.clone()) });
    } else {
        news.write(News { at, what: What::DoorBashed(kind.clone()) });
    }
    Ok(())
}

fn door_to_close(actor: Entity, places: &Places) -> Result<Position, DoorRefusal> {
    let here = places.of(actor).map_err(|_| DoorRefusal::NoOpenDoor)?;
    let around = Direction::ALL.into_iter().map(|direction| here.step(direction));
    let mut doors = around.filter(|&door| places.levels.is(door, &OPEN_DOOR)).peekable();
    doors.peek().ok_or(DoorRefusal::NoOpenDoor)?;
    doors.find(|&door| places.solid_at(door).is_none()).ok_or(DoorRefusal::Blocked)
}

fn can_close(act: Act<Close>, places: Places) -> Result<(), Refusal> {
    door_to_close(act.actor()?, &places)?;
    Ok(())
}

fn close(act: Act<Close>, mut world: ParamSet<(Places, ResMut<Levels>)>) -> Result {
    let door = door_to_close(act.actor()?, &world.p0())?;
    Ok(world.p1().set(door, &CLOSED_DOOR)?)
}
