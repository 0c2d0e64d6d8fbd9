//! The player's own changes to the bindings.

use bevy::prelude::*;
use leafwing_input_manager::prelude::{Buttonlike, ButtonlikeChord, InputMap, ModifierKey};
use serde::{Deserialize, Serialize};
use troupe_referee::Seat;
use troupe_screen::KeyPress;

use crate::{Bindings, Control, Controls, Pad, Typed, label::label};

/// A key or a button as it is kept in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    /// The character that a key types.
    Typed(char),
    /// A key by its place, with the modifiers that are held.
    Key(KeyCode, Vec<ModifierKey>),
    /// A gamepad's button or stick.
    Pad(Pad),
}

impl Binding {
    /// How a press is best bound: by its character if it types one. A modifier alone gives none.
    pub(crate) fn of(press: &KeyPress) -> Option<Self> {
        use ModifierKey::*;
        let all = [Control, Alt, Super, Shift].into_iter();
        if all.clone().any(|modifier| modifier.keycodes().contains(&press.key)) {
            return None;
        }
        // The right Alt key types characters on many layouts.
        let is_down = |key: &KeyCode| *key != KeyCode::AltRight && press.modifiers.contains(key);
        let held: Vec<_> = all.filter(|modifier| modifier.keycodes().iter().any(is_down)).collect();
        let is_pad = format!("{:?}", press.key).starts_with("Numpad");
        Some(match press.typed {
            Some(character) if !is_pad && held.iter().all(|&modifier| modifier == Shift) => {
                Self::Typed(character)
            }
            _ => Self::Key(press.key, held),
        })
    }

    /// Its name, as in [`Bindings::describe`].
    pub fn label(&self) -> String {
        label(&*self.buttonlike())
    }

    fn buttonlike(&self) -> Box<dyn Buttonlike> {
        match self {
            Self::Typed(character) => Box::new(Typed(*character)),
            Self::Pad(pad) => Box::new(*pad),
            Self::Key(key, held) if held.is_empty() => Box::new(*key),
            Self::Key(key, held) => Box::new(ButtonlikeChord::new(held.iter().copied()).with(*key)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Change {
    /// The key also leaves any other control of the seat.
    Bind {
        seat: u8,
        control: String,
        key: Binding,
    },
    Unbind {
        seat: u8,
        key: String,
    },
}

/// How the player's bindings differ from the game's. [`Controls`] follows it. Only differences are
/// kept, so a control that the game gains later still has its key.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rebound(Vec<Change>);

impl Rebound {
    /// Gives a control one more key, and takes that from whatever had it.
    pub fn bind(&mut self, Seat(seat): Seat, control: &str, key: Binding) {
        self.forget(seat, &key.label());
        self.0.push(Change::Bind { seat, control: control.to_owned(), key });
    }

    /// Takes the key of this name from whatever has it.
    pub fn unbind(&mut self, Seat(seat): Seat, key: &str) {
        self.forget(seat, key);
        self.0.push(Change::Unbind { seat, key: key.to_owned() });
    }

    fn forget(&mut self, own: u8, name: &str) {
        self.0.retain(|change| match change {
            Change::Bind { seat, key, .. } => *seat != own || key.label() != name,
            Change::Unbind { seat, key } => *seat != own || key != name,
        });
    }
}

impl Bindings {
    /// The control that has the key of this name, for a warning before it is taken.
    pub(crate) fn holder_of(&self, key: &str) -> Option<&str> {
        self.describe()
            .find(|(_, keys)| keys.iter().any(|own| own == key))
            .map(|(control, _)| control)
    }

    fn has(&self, control: &str) -> bool {
        self.describe().any(|(own, _)| own == control)
    }

    fn take(&mut self, key: &str) {
        let mut kept = InputMap::default();
        for (control, keys) in self.map.iter_buttonlike() {
            keys.iter()
                .filter(|&own| label(&**own) != key)
                .for_each(|own| _ = kept.insert_boxed(control.clone(), own.clone()));
        }
        self.map = kept;
    }
}

pub(crate) fn follow_rebound(rebound: Res<Rebound>, mut controls: ResMut<Controls>) {
    for bindings in controls.iter_mut() {
        if !rebound.0.is_empty() || bindings.default_map.is_some() {
            bindings.map = bindings.default_map.get_or_insert_with(|| bindings.map.clone()).clone();
        }
    }
    for change in &rebound.0 {
        // A seat can have several sets of bindings, and the key leaves them all.
        let (Change::Bind { seat, .. } | Change::Unbind { seat, .. }) = change;
        let mut sets: Vec<_> = controls.iter_mut().filter(|set| set.seat.0 == *seat).collect();
        match change {
            Change::Unbind { key, .. } => sets.iter_mut().for_each(|set| set.take(key)),
            Change::Bind { control, key, .. } => {
                let Some(owner) = sets.iter().position(|set| set.has(control)) else {
                    warn_once!(
                        "bindings.ron: there is no control {control:?}. Spell it as the help screen does."
                    );
                    continue;
                };
                sets.iter_mut().for_each(|set| set.take(&key.label()));
                sets[owner].map.insert_boxed(Control(control.clone().into()), key.buttonlike());
            }
        }
    }
}
