//! Which objects of two kinds have touched in this step.

use std::any::TypeId;

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemParam},
    prelude::*,
};
use troupe_referee::{Id, To};

use crate::{Body, BroadPhase, Field, Push, Sweep};

/// One of two objects that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Party {
    /// To remove it or to address it.
    pub id: Id,
    /// To look it up in a query.
    pub entity: Entity,
    /// Its body at the end of this step's motion.
    pub body: Body,
}

/// Two objects have touched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// The one of the first type.
    pub a: Party,
    /// The one of the second type.
    pub b: Party,
    /// When they first did, from 0 at the start of the step to 1 at its end.
    pub time: f32,
    /// The direction from `a` to `b` at that time. It is zero if their centres were the same.
    pub normal: Vec2,
    /// The seconds of the step that were left then.
    rest: f32,
}

impl Touch {
    /// What takes `a` back to where they met, and reflects it off `b` as off a wall. It is `None`
    /// if the two were parting already. Send it with `Later::write_after(0, ..)`.
    pub fn bounce(&self) -> Option<To<Push>> {
        let approach = self.a.body.velocity - self.b.body.velocity;
        let speed = approach.dot(self.normal);
        let push = Push {
            velocity: -2.0 * speed * self.normal,
            shift: -approach * self.rest,
            ..default()
        };
        (speed > 0.0).then_some(To(self.a.id, push))
    }
}

/// The pairs of an `A` and a `B` whose bodies have touched anywhere on their way in this step, so
/// that no shot is too fast to hit. Use it in [`MixSystems::Meet`](crate::MixSystems::Meet).
///
/// Each type is a kind, or a marker that several kinds have. Only these two types are searched,
/// and only when asked.
#[derive(SystemParam)]
pub struct Touching<'w, 's, A: Component, B: Component> {
    a: Query<'w, 's, (Entity, &'static Id, &'static Body), With<A>>,
    b: Query<'w, 's, (Entity, &'static Id, &'static Body), With<B>>,
    field: Res<'w, Field>,
    time: Res<'w, Time>,
    scratch: Local<'s, Scratch>,
}

#[derive(Default)]
struct Scratch {
    broad_phase: BroadPhase,
    entities: Vec<Entity>,
    sweeps: Vec<Sweep>,
    touches: Vec<Touch>,
    taken: EntityHashSet,
}

impl<A: Component, B: Component> Touching<'_, '_, A, B> {
    /// Each pair once: the earliest first, and then by id. Of two that could each be `a`, that is
    /// the one with the lower id.
    pub fn all(&mut self) -> impl Iterator<Item = Touch> {
        self.search();
        self.scratch.touches.iter().copied()
    }

    /// The same, but each object is in its first touch only: one shot breaks one rock.
    pub fn firsts(&mut self) -> impl Iterator<Item = Touch> {
        self.search();
        let Scratch { touches, taken, .. } = &mut *self.scratch;
        taken.clear();
        touches.iter().copied().filter(|Touch { a, b, .. }| {
            !taken.contains(&b.entity) && taken.insert(a.entity) && taken.insert(b.entity)
        })
    }

    fn search(&mut self) {
        let Scratch { broad_phase, entities, sweeps, touches, .. } = &mut *self.scratch;
        touches.clear();
        if self.a.is_empty() || self.b.is_empty() {
            return;
        }
        entities.clear();
        sweeps.clear();
        let (secs, is_one_type) = (self.time.delta_secs(), TypeId::of::<A>() == TypeId::of::<B>());
        let mut gather = |(entity, _, body): (Entity, &Id, &Body)| {
            entities.push(entity);
            sweeps.push(Sweep {
                center: body.center,
                travel: body.velocity * secs,
                radius: body.radius,
            });
        };
        self.a.iter().for_each(&mut gather);
        if !is_one_type {
            self.b.iter().for_each(gather);
        }
        let party = |(entity, &id, &body): (Entity, &Id, &Body)| Party { id, entity, body };
        let touch = |a: Party, b: Party, time: f32| {
            let rest = (1.0 - time) * secs;
            let [from, to] = [a.body, b.body].map(|body| body.center - body.velocity * rest);
            Touch { a, b, time, normal: self.field.offset(from, to).normalize_or_zero(), rest }
        };
        let found = |a: usize, b: usize, time| {
            let (Ok(a), Ok(b)) = (self.a.get(entities[a]), self.b.get(entities[b])) else { return };
            let (a, b) = (party(a), party(b));
            if is_one_type && b.id < a.id {
                touches.push(touch(b, a, time));
            } else if a.id < b.id || !(self.a.contains(b.entity) && self.b.contains(a.entity)) {
                touches.push(touch(a, b, time));
            }
        };
        if is_one_type {
            broad_phase.among(sweeps, *self.field, found);
        } else {
            broad_phase.between(sweeps, self.a.count(), *self.field, found);
        }
        // No time is negative, so their bits sort as they do.
        touches.sort_unstable_by_key(|touch| (touch.time.abs().to_bits(), touch.a.id, touch.b.id));
    }
}
