//! Pilots outlive their ships, so they are not in the mix. A human's has a seat, and a robot's a brain.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Side, guns::Fire, hyperspace::Jump, ship::Ship, view::FAINT};

pub fn plugin(app: &mut App) {
    app.add_held::<Helm>("helm");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Helm {
    Left,
    Right,
    Thrust,
}

/// The memory of a pilot that the game flies itself. It needs none.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Robot;

pub fn hire(commands: &mut Commands, side: Side, is_human: bool) {
    let pilot = (side, Held::<Helm>::default());
    if is_human {
        commands.spawn((pilot, Seat(side.0)));
    } else {
        commands.spawn((pilot, Robot));
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("There is no ship to fly.")]
pub struct NoShip;

#[derive(SystemParam)]
pub struct Fleet<'w, 's> {
    sides: Query<'w, 's, &'static Side>,
    ships: Query<'w, 's, (Entity, &'static Side), With<Ship>>,
}

impl Fleet<'_, '_> {
    pub fn ship_of(&self, pilot: Entity) -> Result<(Entity, Side), NoShip> {
        let side = *self.sides.get(pilot).map_err(|_| NoShip)?;
        let ship = self.ships.iter().find(|&(_, &other)| other == side);
        ship.map(|(ship, _)| (ship, side)).ok_or(NoShip)
    }
}

/// A side's gamepad, and each set of its keys for left, right, thrust, fire and hyperspace.
pub fn bindings(side: Side, key_sets: &[[KeyCode; 5]]) -> Bindings {
    use GamepadButton::*;
    let bind = |bindings: Bindings, control: usize, pads: &[Pad]| {
        let bindings = key_sets.iter().fold(bindings, |bindings, keys| bindings.key(keys[control]));
        pads.iter().copied().fold(bindings, Bindings::key)
    };
    let (stick, button) = (GamepadAxis::LeftStickX, Pad::Button);
    let all = Bindings::for_seat(Seat(side.0));
    let all = bind(all.hold("Turn left", Helm::Left), 0, &[button(DPadLeft), Pad::Minus(stick)]);
    let all = bind(all.hold("Turn right", Helm::Right), 1, &[button(DPadRight), Pad::Plus(stick)]);
    let all = bind(all.hold("Thrust", Helm::Thrust), 2, &[button(RightTrigger2), button(East)]);
    let all = bind(all.action("Fire", Fire).once(), 3, &[button(South)]);
    bind(all.action("Hyperspace", Jump).once(), 4, &[button(North)])
}

/// Lists each control with its first key.
pub fn list_keys(sheet: &mut StatSheet, bindings: &Bindings) {
    for (name, keys) in bindings.describe() {
        sheet.note(FAINT, format!("{name:<16}{:>9}", keys.first().map_or("", String::as_str)));
    }
}
