//! Trigonometry that gives the same bits on every platform.
//!
//! `f32::sin` and `Vec2::from_angle` call the system's maths library, so a step that uses them can
//! come out differently on another machine. Angles are in radians, from the x axis towards the y axis.

use std::f32::consts::{PI, TAU};

use bevy::math::Vec2;

/// The vector of length 1 at an angle.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// The angle of a vector, from -π to π.
pub fn of(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}

/// The shortest turn from one angle to another, from -π to π.
pub fn turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}
