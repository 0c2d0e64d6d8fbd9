//! Key bindings that become a game's own actions, with no tap lost.
//!
//! Every press of a bound key submits one action, in order, at any frame rate. A held key repeats
//! at the system's rate, but only while the seat has nothing queued, so the hero stops with the key.

mod bindings;
mod checks;
mod typed;

use bevy::prelude::*;
use troupe_flow::FrameSystems;
use troupe_modules::{
    Module, ModuleAppExt, ModuleState, ModuleSwitched, Preflight, PreflightSystems,
};
use troupe_referee::{RefereePlugin, Seats};
use troupe_screen::{Keys, ScreenPlugin, ScreenSystems};

use bindings::Effect;
pub use bindings::{Bindings, Control};
pub use leafwing_input_manager;
pub use typed::Typed;

/// What most users of this crate need.
pub mod prelude {
    pub use leafwing_input_manager::prelude::ModifierKey;

    pub use crate::{Bindings, Controls, PlayerAppExt, PlayerPlugin, PlayerSystems, Typed};
}

/// Turns this frame's keys into actions, in [`FrameSystems::Input`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerSystems;

/// Adds the module `player`, and its alternative `autopilot`, which hands the seats to the game's bot.
///
/// While `player` is off or paused, keys do nothing, and none of them is kept for later.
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

fn submit_actions(keys: Res<Keys>, controls: Res<Controls>, mut seats: ResMut<Seats>) {
    for press in keys.iter() {
        for bindings in controls.iter() {
            if let Some(Effect::Submit(action)) = bindings.effect_of(press)
                && !(press.is_repeat && seats.pending(bindings.seat) > 0)
            {
                seats.submit(bindings.seat, action.clone());
            }
        }
    }
}

fn write_messages(keys: Res<Keys>, controls: Res<Controls>, mut commands: Commands) {
    for press in keys.iter() {
        for bindings in controls.iter() {
            if let Some(Effect::Write(write)) = bindings.effect_of(press) {
                write(&mut commands);
            }
        }
    }
}

fn hand_over_seats(switched: On<ModuleSwitched>, mut seats: ResMut<Seats>) {
    if switched.name == PlayerPlugin::AUTOPILOT {
        seats.set_bots(switched.to == ModuleState::On);
    }
}
