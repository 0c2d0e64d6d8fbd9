//! Long walks and rests. Each is a series of ordinary actions, which any key or any danger ends.

mod route;

use std::time::Duration;

use bevy::{ecs::system::SystemState, prelude::*};
use troupe_grid::{Direction, Pathfinder, Terrain};
use troupe_levels::{Explored, Position};
use troupe_modules::KeepAwake;
use troupe_referee::{AnyAction, May, Seat, Seats, Status};

use crate::{
    Controls, PlayerNotice, Prompting,
    aim::threats,
    bindings::Effect,
    mouse::Mouse,
    presses::{Press, Presses},
    prompt::actor_of,
};

/// A threat that was in sight at the start ends an errand once it is this near.
const TOO_NEAR: u32 = 2;
/// The real time between two steps of a walk, so that the eye can follow.
const STRIDE: Duration = Duration::from_millis(45);

/// Something that takes many turns. Bind it with [`Bindings::message`](crate::Bindings::message),
/// or write it yourself. It is for the first seat that has [directions](crate::Bindings::directions).
#[derive(Message, Clone, Debug)]
pub enum Errand {
    /// Walks there over known ground, or as near as it can get, and bumps into what is there. A
    /// click on the map starts it.
    Travel(Position),
    /// Walks to whatever has not been seen, and to what [`Curiosity`] picks out.
    Explore,
    /// Walks on until the surroundings change. Shift and a direction starts it.
    Run(Direction),
    /// Does one thing until it is refused, or so many times.
    Repeat {
        /// What the screen says meanwhile, such as `Sleeping`.
        doing: &'static str,
        /// The thing.
        action: AnyAction,
        /// How often at most.
        times: u32,
    },
    /// Ends the errand, as when the hero is hurt by something unseen.
    Stop,
}

impl Errand {
    /// An [`Errand::Repeat`].
    pub fn repeat(doing: &'static str, action: impl Into<AnyAction>, times: u32) -> Self {
        Self::Repeat { doing, action: action.into(), times }
    }
}

/// Insert this to have exploring visit known places for which it holds, such as a chest or an item.
/// It is given the actor. Each is stepped on, or bumped into if it is not walkable, once in an errand.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Curiosity(pub fn(&World, Entity, Position) -> bool);

/// Insert this to have exploring and travel go round terrain for which it holds, such as a trap.
/// A click on such a cell still leads into it.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Caution(pub fn(&World, &Terrain) -> bool);

/// Insert this to have errands ignore threats that are more cells off.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Wariness(pub u32);

/// It exists while an [`Errand`] is under way.
#[derive(Resource)]
pub struct Underway {
    errand: Errand,
    known_threats: Vec<Entity>,
    visited: Vec<Position>,
    done: u32,
    /// Where and when the last action began, and how many in a row have not moved the actor.
    last: Option<(Position, Duration, u32)>,
}

impl Underway {
    /// Which.
    pub fn errand(&self) -> &Errand {
        &self.errand
    }
}

/// The key that stops an errand does nothing else, and one that is merely still down does not stop it.
pub(crate) fn interrupt_errand(
    (mouse, prompting): (Res<Mouse>, Res<Prompting>),
    mut presses: ResMut<Presses>,
    mut errands: MessageWriter<Errand>,
) {
    let is_fresh =
        |press: &Press| !press.is_repeat && (press.effect.is_some() || press.answer.is_some());
    let has_click = mouse.click.is_some() && !mouse.is_taken;
    if has_click || presses.iter().any(is_fresh) || prompting.get().is_some() {
        errands.write(Errand::Stop);
    }
    presses.retain(|press| matches!(press.effect, Some(Effect::Write(_))));
}

pub(crate) fn start_errands(
    mouse: Res<Mouse>,
    mut presses: ResMut<Presses>,
    walkers: Query<&Seat, With<Explored>>,
    mut errands: MessageWriter<Errand>,
) {
    let click = mouse.click.filter(|_| !mouse.is_taken);
    errands.write_batch(
        click
            .filter(|click| click.button == MouseButton::Left)
            .map(|click| Errand::Travel(click.position)),
    );
    let runs = presses.extract_if(.., |press| {
        press.is_shifted && press.way.is_some() && walkers.iter().any(|&seat| seat == press.seat)
    });
    errands.write_batch(
        runs.filter(|press| !press.is_repeat)
            .filter_map(|press| Direction::of(press.way?))
            .map(Errand::Run),
    );
}

pub(crate) fn follow_errand(
    world: &mut World,
    may: &mut SystemState<May>,
    mut pathfinder: Local<Pathfinder>,
) -> Result {
    let requests: Vec<_> = world.resource_mut::<Messages<Errand>>().drain().collect();
    let mut underway = world.remove_resource::<Underway>();
    let walker =
        world.resource::<Controls>().iter().position(|bindings| bindings.ways().next().is_some());
    let Some(walker) = walker else { return Ok(()) };
    let seat = world.resource::<Controls>()[walker].seat;
    let wariness = world.get_resource::<Wariness>().map_or(u32::MAX, |range| range.0);
    let Some(actor) = actor_of(world, seat) else { return Ok(()) };
    let (Some(&here), seen) = (world.get::<Position>(actor), threats(world, actor, wariness))
    else {
        return Ok(());
    };
    if let Some(errand) = requests.into_iter().next_back() {
        let known_threats = seen.iter().map(|&(threat, _)| threat).collect();
        underway =
            Some(Underway { errand, known_threats, visited: Vec::new(), done: 0, last: None });
    }
    let Some(mut underway) = underway.filter(|underway| !matches!(underway.errand, Errand::Stop))
    else {
        return Ok(());
    };
    let (status, now) = (*world.resource::<Status>(), world.resource::<Time<Real>>().elapsed());
    let is_resting = matches!(underway.errand, Errand::Repeat { .. });
    let is_early = underway.last.is_some_and(|(_, began, _)| !is_resting && now < began + STRIDE);
    if status == Status::Waiting && world.resource::<Seats>().pending(seat) == 0 && !is_early {
        let is_danger = |&(threat, at): &(Entity, Position)| {
            !underway.known_threats.contains(&threat)
                || at.cell.chebyshev_distance(here.cell) <= TOO_NEAR
        };
        // The first step of a journey may be a flight.
        let is_wary = underway.done > 0 || is_resting || matches!(underway.errand, Errand::Explore);
        let is_in_danger = is_wary && seen.iter().any(is_danger);
        let bindings = &world.resource::<Controls>()[walker];
        let next = match is_in_danger {
            true if underway.done == 0 => Err(Some("Not with an enemy so near.".to_owned())),
            true => Err(Some("You stop, for an enemy is in sight.".to_owned())),
            false => underway.next(world, (actor, here), bindings, &mut pathfinder),
        };
        let verdict = next.and_then(|action| {
            match may.get(world).map(|mut may| may.ask(actor, action.clone())) {
                Ok(Err(refusal)) => Err(Some(refusal.to_string())),
                // A run stops short of a door or a foe.
                Ok(Ok(other))
                    if other.kind() != action.kind()
                        && underway.done > 0
                        && matches!(underway.errand, Errand::Run(_)) =>
                {
                    Err(None)
                }
                _ => Ok(action),
            }
        });
        match verdict {
            Ok(action) => world.resource_mut::<Seats>().submit(seat, action),
            Err(words) => return Ok(_ = world.write_message_batch(words.map(PlayerNotice))),
        }
        let stuck = underway.last.filter(|&(at, ..)| at == here).map_or(0, |(.., stuck)| stuck + 1);
        (underway.done, underway.last) = (underway.done + 1, Some((here, now, stuck)));
    }
    if status != Status::Over {
        world.insert_resource(underway);
        world.write_message_batch((status != Status::Stopped).then_some(KeepAwake));
    }
    Ok(())
}
