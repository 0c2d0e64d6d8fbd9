//! Where objects are, and the one system that moves them.

use std::{f32::consts::TAU, ops::AddAssign};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_modules::Findings;
use troupe_referee::Totals;

use crate::Field;

/// An object's place, size and motion. Only the mix writes it: send a [`Push`] to change it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where it is.
    pub center: Vec2,
    /// It touches whatever this circle touches.
    pub radius: f32,
    /// How far it moves in a second.
    pub velocity: Vec2,
    /// Where it points, as an [angle](crate::angle).
    pub angle: f32,
    /// How far it turns in a second.
    pub spin: f32,
}

impl Body {
    /// A circle at rest.
    pub fn new(center: Vec2, radius: f32) -> Self {
        Self { center, radius, ..default() }
    }

    /// The same with this velocity.
    pub fn moving(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }
}

/// A change to a [`Body`], sent as `To(id, Push { .. })`. Those of one step add up.
///
/// Write it no later than [`MixSystems::Update`](crate::MixSystems::Update). From a later stage,
/// as for a bounce, send it to the next step with `Later::write_after(0, ..)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Push {
    /// Is added to its velocity.
    pub velocity: Vec2,
    /// Is added to its spin.
    pub spin: f32,
    /// Is added to its centre, as a jump that touches nothing on the way.
    pub shift: Vec2,
}

impl AddAssign for Push {
    fn add_assign(&mut self, other: Self) {
        self.velocity += other.velocity;
        self.spin += other.spin;
        self.shift += other.shift;
    }
}

pub(crate) fn move_bodies(
    mut pushes: Totals<Push>,
    mut bodies: Query<&mut Body>,
    field: Res<Field>,
    time: Res<Time>,
    findings: Res<Findings>,
) {
    for (entity, push) in pushes.read() {
        if let Ok(mut body) = bodies.get_mut(entity) {
            body.velocity += push.velocity;
            body.spin += push.spin;
            body.center += push.shift;
        }
    }
    let (field, secs, mut are_finite) = (*field, time.delta_secs(), true);
    bodies.iter_mut().for_each(|body| {
        let body = body.into_inner();
        body.center = field.wrap(body.center + body.velocity * secs);
        body.angle += body.spin * secs;
        are_finite &= (body.center.element_sum() + body.angle + body.radius).is_finite();
        // A large angle would lose its fine digits.
        if body.angle.abs() > TAU {
            body.angle = unwound(body.angle);
        }
    });
    if !are_finite {
        findings.error(
            "a body's place, angle or radius is not a finite number",
            "Check each new `Body` and each `Push`. `normalize` of a zero vector is the usual cause.",
        );
    }
}

/// Out of line, or the compiler works the slow remainder out for every body.
#[cold]
#[inline(never)]
fn unwound(angle: f32) -> f32 {
    angle % TAU
}
