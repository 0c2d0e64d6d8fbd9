//! Key bindings that become a game's own actions, with no tap lost.
//!
//! Every press of a bound key submits one action, in order, at any frame rate. A held key repeats
//! at the system's rate, but only while the seat has nothing queued, so the hero stops with the key.

mod bindings;
mod checks;
mod pad;
mod typed;

use bevy::{ecs::resource::IsResource, input::gamepad::GamepadButtonStateChangedEvent, prelude::*};
use troupe_flow::FrameSystems;
use troupe_modules::{
    Findings, Module, ModuleAppExt, ModuleState, ModuleSwitched, Preflight, PreflightSystems,
    module_has_input,
};
use troupe_referee::{RefereePlugin, Seat, Seats};
use troupe_screen::{Keys, ScreenPlugin, ScreenSystems};

use bindings::Effect;
pub use bindings::{Bindings, Control};
pub use leafwing_input_manager;
pub use pad::Pad;
use pad::Pads;
pub use typed::Typed;

/// What most users of this crate need.
pub mod prelude {
    pub use leafwing_input_manager::prelude::ModifierKey;

    pub use crate::{Bindings, Controls, Pad, PlayerAppExt, PlayerPlugin, PlayerSystems, Typed};
}

/// Turns this frame's keys into actions, in [`FrameSystems::Input`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerSystems;

/// Adds the module `player`, and its alternative `autopilot`, which hands the seats to the game's bot.
///
/// While `player` is off or paused, keys do nothing, none of them is kept for later, and what was
/// held is let go.
/// Under the autopilot, the controls that only write a message still work.
#[derive(Default)]
pub struct PlayerPlugin;

impl PlayerPlugin {
    /// The name of the module that reads the keys.
    pub const NAME: &str = "player";
    /// The name of the module that lets the bot play.
    pub const AUTOPILOT: &str = "autopilot";
}

impl Plugin for PlayerPlugin {
    fn build(&self, app: &mut App) {
        let player = Module::new(Self::NAME).about("Turns keys into actions");
        let autopilot =
            Module::new(Self::AUTOPILOT).about("Lets the bot play").alternative_to(Self::NAME);
        app.add_plugins((RefereePlugin, ScreenPlugin))
            .init_resource::<Controls>()
            .init_resource::<Pads>()
            .add_message::<GamepadButtonStateChangedEvent>()
            // Outside the module, since what is held has to be let go when that goes off.
            .add_systems(
                PreUpdate,
                (pad::read_pads, module_has_input(Self::NAME).pipe(follow_held_keys))
                    .chain()
                    .after(ScreenSystems)
                    .before(PlayerSystems),
            )
            .configure_sets(
                PreUpdate,
                PlayerSystems.in_set(FrameSystems::Input).after(ScreenSystems),
            )
            .add_systems(Preflight, checks::check_bindings.in_set(PreflightSystems::Check))
            .add_module(player, |app: &mut App| {
                app.add_systems(PreUpdate, (submit_actions, write_messages).in_set(PlayerSystems));
            })
            .add_module(autopilot, |app: &mut App| {
                app.add_observer(hand_over_seats)
                    .add_systems(PreUpdate, write_messages.in_set(PlayerSystems));
            });
    }
}

/// Every seat's [`Bindings`]. They can be changed while the game runs.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Controls(pub Vec<Bindings>);

/// Gives the player plugin its bindings.
pub trait PlayerAppExt {
    /// Adds one seat's bindings. Without [`PlayerPlugin`] they do nothing.
    fn add_bindings(&mut self, bindings: Bindings) -> &mut Self;
}

impl PlayerAppExt for App {
    fn add_bindings(&mut self, bindings: Bindings) -> &mut Self {
        self.world_mut().get_resource_or_init::<Controls>().push(bindings);
        self
    }
}

fn submit_actions(
    keys: Res<Keys>,
    pads: Res<Pads>,
    controls: Res<Controls>,
    mut seats: ResMut<Seats>,
) {
    for bindings in controls.iter() {
        for (effect, is_repeat) in bindings.pressed(&keys, &pads) {
            match effect {
                Effect::Submit(action) if !is_repeat || seats.pending(bindings.seat) == 0 => {
                    seats.submit(bindings.seat, action.clone())
                }
                Effect::Hold(grip) => seats.submit(bindings.seat, grip.press.clone()),
                _ => {}
            }
        }
    }
}

/// Compares the keys with the game's own state, so that a load, a pause or a lost focus cannot
/// leave a control stuck.
fn follow_held_keys(
    In(has_input): In<bool>,
    keys: Res<Keys>,
    pads: Res<Pads>,
    controls: Res<Controls>,
    actors: Query<(&Seat, EntityRef), Without<IsResource>>,
    findings: Res<Findings>,
    mut seats: ResMut<Seats>,
) {
    for bindings in controls.iter() {
        // Waiting for the queue also makes the shortest tap last for a step.
        if seats.is_bot(bindings.seat) || seats.pending(bindings.seat) > 0 {
            continue;
        }
        let is_new = |grip| {
            let mut pressed = bindings.pressed(&keys, &pads);
            pressed
                .any(|(effect, _)| matches!(effect, Effect::Hold(new) if std::ptr::eq(new, grip)))
        };
        for (grip, is_down) in bindings.grips(&keys, &pads) {
            let mut ours = actors.iter().filter(|&(&seat, _)| seat == bindings.seat);
            match (ours.find_map(|(_, actor)| (grip.is_held)(actor)), is_down && has_input) {
                (Some(false), true) if !is_new(grip) => {
                    seats.submit(bindings.seat, grip.press.clone())
                }
                (None, true) if actors.iter().any(|(&seat, _)| seat == bindings.seat) => findings
                    .error(
                        format!(
                            "seat {} has a key for `{:?}`, but nothing to hold it with",
                            bindings.seat.0, grip.press
                        ),
                        "Give the seat's entity a `Held` of that type.",
                    ),
                (Some(true), false) => seats.submit(bindings.seat, grip.release.clone()),
                _ => {}
            }
        }
    }
}

fn write_messages(
    keys: Res<Keys>,
    pads: Res<Pads>,
    controls: Res<Controls>,
    mut commands: Commands,
) {
    for (effect, _) in controls.iter().flat_map(|bindings| bindings.pressed(&keys, &pads)) {
        if let Effect::Write(write) = effect {
            write(&mut commands);
        }
    }
}

fn hand_over_seats(switched: On<ModuleSwitched>, mut seats: ResMut<Seats>) {
    if switched.name == PlayerPlugin::AUTOPILOT {
        seats.set_bots(switched.to == ModuleState::On);
    }
}
