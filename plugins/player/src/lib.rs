//! Key bindings that become a game's own actions, with no tap lost.
//!
//! Every press of a bound key submits one action, in order, at any frame rate. A held key repeats
//! at the system's rate, but only while the seat has nothing queued, so the hero stops with the key.

#[cfg(feature = "levels")]
mod aim;
mod bindings;
mod checks;
#[cfg(feature = "draw")]
mod draw;
#[cfg(feature = "levels")]
mod errand;
mod help;
mod holding;
mod label;
#[cfg(feature = "levels")]
mod mouse;
mod pad;
mod presses;
mod prompt;
mod rebind;
mod typed;

use bevy::{input::gamepad::GamepadButtonStateChangedEvent, prelude::*};
use troupe_flow::FrameSystems;
use troupe_modules::{
    Module, ModuleAppExt, ModuleState, ModuleSwitched, OnModule, Preflight, PreflightSystems,
    module_has_input,
};
use troupe_referee::{GameStarted, RefereePlugin, Restored, Seats};
use troupe_screen::{ScreenPlugin, ScreenSystems};

#[cfg(feature = "levels")]
pub use aim::Aim;
pub use bindings::{Bindings, Control};
#[cfg(feature = "levels")]
pub use errand::{Caution, Curiosity, Errand, Underway, Wariness};
pub use help::{Help, HelpLine, HelpPlugin, ShowHelp};
pub use leafwing_input_manager;
pub use pad::Pad;
pub use prompt::{Choice, Menu, Prompt, Prompting};
pub use rebind::{Binding, Rebound};
pub use typed::Typed;

/// What most users of this crate need.
pub mod prelude {
    pub use leafwing_input_manager::prelude::ModifierKey;

    #[cfg(feature = "levels")]
    pub use crate::{Aim, Caution, Curiosity, Errand, Wariness};
    pub use crate::{
        Bindings, Controls, Help, HelpLine, HelpPlugin, Menu, Pad, PlayerAppExt, PlayerNotice,
        PlayerPlugin, PlayerSystems, Prompt, ShowHelp, Typed,
    };
}

/// Words for the player that come from no rule, such as why a walk has ended. Put them in your log.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct PlayerNotice(pub String);

/// Turns this frame's keys into actions, in [`FrameSystems::Input`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerSystems;

/// Adds the module `player`, and its alternative `autopilot`, which hands the seats to the game's bot.
///
/// While `player` is off or paused, keys do nothing, none of them is kept for later, and what was
/// held is let go. Under the autopilot, the controls that only write a message still work.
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
        app.add_shared(PlayerCore)
            // Outside the module, since what is held has to be let go when that goes off.
            .add_systems(
                PreUpdate,
                module_has_input(Self::NAME)
                    .pipe(holding::follow_held_keys)
                    .after(pad::read_pads)
                    .before(PlayerSystems),
            )
            .add_module(player, |app: &mut App| {
                let is_elsewhere = on_message::<Restored>.or_eager(on_message::<GameStarted>);
                let (first, last) =
                    (presses::collect, (presses::submit_actions, presses::write_messages));
                let prompts = prompt::work_prompts.run_if(prompt::is_needed);
                #[cfg(feature = "levels")]
                let prompts = {
                    let has_map = resource_exists::<troupe_levels::Cursor>;
                    let has_errand = resource_exists::<Underway>.or_eager(on_message::<Errand>);
                    app.init_resource::<mouse::Mouse>();
                    let before = (
                        mouse::read_mouse,
                        errand::interrupt_errand.run_if(resource_exists::<Underway>),
                    );
                    let after = (
                        aim::show_cursor,
                        errand::start_errands.run_if(not(resource_exists::<Underway>)),
                        errand::follow_errand.run_if(has_errand),
                    );
                    (before.chain().run_if(has_map), prompts, after.chain().run_if(has_map)).chain()
                };
                app.add_systems(PreUpdate, (first, prompts, last).chain().in_set(PlayerSystems))
                    .add_systems(Update, drop_unfinished.run_if(is_elsewhere))
                    .add_systems(OnModule::off(Self::NAME), drop_unfinished);
                #[cfg(feature = "draw")]
                app.add_systems(troupe_screen::EguiPrimaryContextPass, draw::show_prompt);
                #[cfg(all(feature = "draw", feature = "levels"))]
                app.add_systems(
                    troupe_screen::EguiPrimaryContextPass,
                    draw::show_errand.run_if(resource_exists::<Underway>),
                );
            })
            .add_module(autopilot, |app: &mut App| {
                app.add_observer(hand_over_seats).add_systems(
                    PreUpdate,
                    (presses::collect, presses::write_messages).chain().in_set(PlayerSystems),
                );
            });
    }
}

/// What a game's bindings and its help need, whether or not anything reads the keys.
struct PlayerCore;

impl Plugin for PlayerCore {
    fn build(&self, app: &mut App) {
        app.add_plugins((RefereePlugin, ScreenPlugin))
            .init_resource::<Controls>()
            .init_resource::<Rebound>()
            .init_resource::<Prompting>()
            .init_resource::<presses::Presses>()
            .init_resource::<pad::Pads>()
            .add_message::<PlayerNotice>()
            .add_message::<GamepadButtonStateChangedEvent>()
            .add_systems(
                PreUpdate,
                (rebind::follow_rebound.run_if(resource_changed::<Rebound>), pad::read_pads)
                    .after(ScreenSystems)
                    .before(PlayerSystems),
            )
            .configure_sets(
                PreUpdate,
                PlayerSystems.in_set(FrameSystems::Input).after(ScreenSystems),
            )
            .add_systems(Preflight, checks::check_bindings.in_set(PreflightSystems::Check));
        #[cfg(feature = "levels")]
        app.add_message::<Errand>();
    }
}

/// A prompt or an errand is about the game as it was.
#[cfg_attr(not(feature = "levels"), expect(unused))]
fn drop_unfinished(mut prompting: ResMut<Prompting>, mut commands: Commands) {
    *prompting = default();
    #[cfg(feature = "levels")]
    commands.queue(|world: &mut World| {
        world.remove_resource::<Underway>();
        if let Some(mut cursor) = world.get_resource_mut::<troupe_levels::Cursor>() {
            *cursor = default();
        }
    });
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
        self.add_shared(PlayerCore).world_mut().resource_mut::<Controls>().push(bindings);
        self
    }
}

fn hand_over_seats(switched: On<ModuleSwitched>, mut seats: ResMut<Seats>) {
    if switched.name == PlayerPlugin::AUTOPILOT {
        seats.set_bots(switched.to == ModuleState::On);
    }
}
