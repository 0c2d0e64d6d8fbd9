//! A help screen that is made from the live bindings, and on which they are changed.

use bevy::prelude::*;
use troupe_modules::{Module, ModuleAppExt, ModuleState, Modules};
use troupe_referee::Seat;
use troupe_screen::{Capture, Icon, Keys, ScreenSystems};

use crate::{Binding, Controls, PlayerSystems, Rebound, pad::Pads, presses::Answer};

/// Adds the module `help`, which starts off. With the `history` feature, what the player rebinds
/// is kept as `bindings.ron` in the autosave folder.
#[derive(Default)]
pub struct HelpPlugin;

impl HelpPlugin {
    /// The module's name.
    pub const NAME: &str = "help";
}

/// Opens the help screen.
#[derive(Message, Clone, Copy, Debug)]
pub struct ShowHelp;

/// The state of the help screen, and the game's own pages on it.
#[derive(Resource, Default)]
pub struct Help {
    /// Each page's title, and its lines.
    pub pages: Vec<(String, Vec<HelpLine>)>,
    /// The control that the next key is for.
    pub listening: Option<(Seat, String)>,
    /// A key that another control has, with that control's name. Enter takes it.
    pub conflict: Option<(Binding, String)>,
    /// The page that shows. The one after the game's has the keys.
    pub page: usize,
}

/// One line of a page of [`Help`].
#[derive(Clone, Debug, PartialEq)]
pub struct HelpLine {
    /// What it looks like.
    pub icon: Option<Icon>,
    /// The key word's colour.
    pub color: Color,
    /// The key word.
    pub word: String,
    /// What to say of it.
    pub text: String,
}

impl HelpLine {
    /// A line that starts with a key word.
    pub fn new(color: impl Into<Color>, word: impl Into<String>, text: impl Into<String>) -> Self {
        Self { icon: None, color: color.into(), word: word.into(), text: text.into() }
    }

    /// A line about something on the map, which it shows as the map does.
    pub fn showing(
        icon: impl Into<Icon>,
        name: impl Into<String>,
        text: impl Into<String>,
    ) -> Self {
        let icon = icon.into();
        Self { icon: Some(icon), ..Self::new(icon.color, name, text) }
    }
}

impl Plugin for HelpPlugin {
    fn build(&self, app: &mut App) {
        let module = Module::new(Self::NAME).about("Shows and changes keys");
        app.add_shared(crate::PlayerCore)
            .init_resource::<Help>()
            .add_message::<ShowHelp>()
            .add_systems(Update, open.run_if(on_message::<ShowHelp>))
            .add_module(module.starting(ModuleState::Off), |app: &mut App| {
                app.add_systems(
                    PreUpdate,
                    answer.after(ScreenSystems).after(crate::pad::read_pads).before(PlayerSystems),
                )
                .add_systems(Update, |mut capture: ResMut<Capture>| capture.keyboard());
                #[cfg(feature = "draw")]
                app.add_systems(troupe_screen::EguiPrimaryContextPass, crate::draw::help::show);
            });
        #[cfg(feature = "history")]
        troupe_history::HistoryAppExt::keep::<Rebound>(app, "bindings");
    }
}

fn open(
    mut modules: ResMut<Modules>,
    mut help: ResMut<Help>,
    mut capture: ResMut<Capture>,
) -> Result {
    (help.listening, help.conflict) = (None, None);
    capture.keyboard();
    Ok(modules.switch(HelpPlugin::NAME, ModuleState::On)?)
}

fn answer(
    keys: Res<Keys>,
    mut pads: ResMut<Pads>,
    controls: Res<Controls>,
    mut help: ResMut<Help>,
    mut rebound: ResMut<Rebound>,
    mut modules: ResMut<Modules>,
) -> Result {
    let by_key = keys.captured().iter().filter(|press| !press.is_repeat);
    let by_key = by_key.filter_map(|press| Some((Binding::of(press)?, Answer::of_key(press))));
    let by_pad =
        pads.take_presses().into_iter().map(|pad| (Binding::Pad(pad), Answer::of_pad(pad)));
    for (key, answer) in by_key.chain(by_pad) {
        let Some((seat, control)) = help.listening.take() else {
            let turn = match key {
                Binding::Key(KeyCode::ArrowLeft, _) => help.pages.len(),
                Binding::Key(KeyCode::ArrowRight, _) => 1,
                _ if answer == Some(Answer::Next) => 1,
                _ => return Ok(modules.switch(HelpPlugin::NAME, ModuleState::Off)?),
            };
            help.page = (help.page + turn) % (help.pages.len() + 1);
            continue;
        };
        let own = controls.iter().filter(|bindings| bindings.seat == seat);
        let holder = own
            .filter_map(|bindings| bindings.holder_of(&key.label()))
            .find(|&holder| holder != control);
        match (help.conflict.take(), holder) {
            (Some((key, _)), _) if answer == Some(Answer::Confirm) => {
                rebound.bind(seat, &control, key)
            }
            (Some(_), _) => {}
            _ if key == Binding::Key(KeyCode::Escape, Vec::new()) => {}
            (None, Some(holder)) => {
                (help.conflict, help.listening) =
                    (Some((key, holder.to_owned())), Some((seat, control)))
            }
            (None, None) => rebound.bind(seat, &control, key),
        }
    }
    Ok(())
}
