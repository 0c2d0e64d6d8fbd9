mod matching;

use std::{borrow::Cow, sync::Arc};

use bevy::prelude::*;
use leafwing_input_manager::{
    InputControlKind,
    prelude::{Actionlike, Buttonlike, InputMap},
};
use troupe_referee::{Action, AnyAction, Held, Hold, Seat};

use crate::{Pad, Prompt, Typed, label::label};

/// Each direction with its name, its offset with `y` down, and its keys.
const DIRECTIONS: [(&str, [i32; 2], char, KeyCode, KeyCode); 8] = {
    use KeyCode::*;
    [
        ("north", [0, -1], 'k', Numpad8, ArrowUp),
        ("south", [0, 1], 'j', Numpad2, ArrowDown),
        ("west", [-1, 0], 'h', Numpad4, ArrowLeft),
        ("east", [1, 0], 'l', Numpad6, ArrowRight),
        ("north-west", [-1, -1], 'y', Numpad7, Home),
        ("north-east", [1, -1], 'u', Numpad9, PageUp),
        ("south-west", [-1, 1], 'b', Numpad1, End),
        ("south-east", [1, 1], 'n', Numpad3, PageDown),
    ]
};

/// Something that the player can do, by the name shown in help. Leafwing binds keys to these.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Reflect)]
pub struct Control(pub Cow<'static, str>);

impl Actionlike for Control {
    fn input_control_kind(&self) -> InputControlKind {
        InputControlKind::Button
    }
}

#[derive(Clone)]
pub(crate) enum Effect {
    Submit(AnyAction),
    Hold(Arc<Grip>),
    Write(Arc<dyn Fn(&mut Commands) + Send + Sync>),
    Ask(Arc<dyn Fn(&World, Entity) -> Result<Prompt, String> + Send + Sync>),
}

/// A control that is down for as long as one of its keys is.
#[derive(Clone)]
pub(crate) struct Grip {
    pub(crate) press: AnyAction,
    pub(crate) release: AnyAction,
    /// Whether the game has it down for an actor, if that can hold it at all.
    pub(crate) is_held: Arc<dyn Fn(EntityRef) -> Option<bool> + Send + Sync>,
}

#[derive(Clone)]
struct Entry {
    control: Control,
    effect: Effect,
    repeats: bool,
    way: Option<IVec2>,
}

/// One seat's keys. Name a control, then give it its keys:
///
/// ```
/// # use bevy::prelude::*;
/// # use troupe_player::prelude::*;
/// # #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
/// # struct Walk(IVec2);
/// # #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
/// # struct Rest;
/// let bindings = Bindings::default()
///     .directions("Walk", |offset| Some(Walk(offset)))
///     .action("Rest", Rest)
///     .key(Typed('.'))
///     .key(ModifierKey::Control.with(KeyCode::KeyR));
/// assert_eq!(bindings.describe().count(), 9);
/// ```
///
/// One press works one control. The typed character is tried first, and then the key together
/// with the modifier keys that are down.
#[derive(Clone, Default)]
pub struct Bindings {
    /// The seat that the actions are submitted for.
    pub seat: Seat,
    /// Which keys work which control. Change this to rebind.
    pub map: InputMap<Control>,
    /// The map as it was before the player changed it.
    pub(crate) default_map: Option<InputMap<Control>>,
    entries: Vec<Entry>,
}

impl Bindings {
    /// No bindings yet, for a seat other than the first.
    pub fn for_seat(seat: Seat) -> Self {
        Self { seat, ..default() }
    }

    /// Adds a control that submits an action. It repeats while its key is held.
    pub fn action(self, name: impl Into<Cow<'static, str>>, action: impl Into<AnyAction>) -> Self {
        self.control(name.into(), Effect::Submit(action.into()), true)
    }

    /// Adds a control that keeps `control` in the seat's [`Held`] while its key is down, and for at
    /// least one step. The game registers the type with `add_held`.
    pub fn hold<C: Action + PartialEq>(
        self,
        name: impl Into<Cow<'static, str>>,
        control: C,
    ) -> Self {
        let grip = Grip {
            press: Hold(control.clone(), true).into(),
            release: Hold(control.clone(), false).into(),
            is_held: Arc::new(move |actor| Some(actor.get::<Held<C>>()?.has(control.clone()))),
        };
        self.control(name.into(), Effect::Hold(Arc::new(grip)), false)
    }

    /// Adds a control that writes a message, for what is no move in the game, such as opening a menu.
    pub fn message<M: Message + Clone>(
        self,
        name: impl Into<Cow<'static, str>>,
        message: M,
    ) -> Self {
        let write = move |commands: &mut Commands| _ = commands.write_message(message.clone());
        self.control(name.into(), Effect::Write(Arc::new(write)), false)
    }

    /// Adds a control that asks the player something first. `ask` gets the seat's entity, and gives
    /// the [`Prompt`], or else words for a [`PlayerNotice`](crate::PlayerNotice).
    pub fn prompt(
        self,
        name: impl Into<Cow<'static, str>>,
        ask: impl Fn(&World, Entity) -> Result<Prompt, String> + Send + Sync + 'static,
    ) -> Self {
        self.control(name.into(), Effect::Ask(Arc::new(ask)), false)
    }

    /// Binds a key, a [`Typed`] character, a chord with modifier keys or a [`Pad`] to the last
    /// control added.
    pub fn key(mut self, key: impl Buttonlike) -> Self {
        if let Some(entry) = self.entries.last() {
            self.map.insert(entry.control.clone(), key);
        }
        self
    }

    /// Keeps the last control added from repeating while its key is held.
    pub fn once(mut self) -> Self {
        if let Some(entry) = self.entries.last_mut() {
            entry.repeats = false;
        }
        self
    }

    /// Binds the arrows (with Home, End, Page Up and Page Down for diagonals), the number pad,
    /// the vi keys and a gamepad's left stick and cross. `action` gets each of the eight offsets,
    /// with `y` down, and gives `None` for those that the game does not have.
    pub fn directions<A: Into<AnyAction>>(
        mut self,
        verb: &str,
        action: impl Fn(IVec2) -> Option<A>,
    ) -> Self {
        for (name, offset, letter, pad, arrow) in DIRECTIONS {
            if let Some(action) = action(offset.into()) {
                self = self
                    .action(format!("{verb} {name}"), action)
                    .key(arrow)
                    .key(pad)
                    .key(Typed(letter))
                    .key(Pad::Stick(offset[0] as i8, offset[1] as i8));
                if let Some(entry) = self.entries.last_mut() {
                    entry.way = Some(offset.into());
                }
            }
        }
        self
    }

    /// The same for the steps of a `Movement`, as in `.steps("Walk", Movement::Straight, Walk)`.
    #[cfg(feature = "levels")]
    pub fn steps<A: Into<AnyAction>>(
        self,
        verb: &str,
        movement: troupe_grid::Movement,
        action: impl Fn(troupe_grid::Direction) -> A,
    ) -> Self {
        let way = |offset| movement.directions().iter().copied().find(|way| way.offset() == offset);
        self.directions(verb, |offset| way(offset).map(&action))
    }

    /// Each control's name with the names of its keys as they are bound now, for a help screen.
    pub fn describe(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        self.entries.iter().map(|Entry { control, .. }| {
            let keys = self.map.get_buttonlike(control).into_iter().flatten();
            (&*control.0, keys.map(|key| label(key.as_ref())).collect())
        })
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = (&str, &AnyAction)> {
        self.entries.iter().filter_map(|entry| match &entry.effect {
            Effect::Submit(action) => Some((&*entry.control.0, action)),
            Effect::Hold(grip) => Some((&*entry.control.0, &grip.press)),
            Effect::Write(_) | Effect::Ask(_) => None,
        })
    }

    fn control(mut self, name: Cow<'static, str>, effect: Effect, repeats: bool) -> Self {
        self.entries.retain(|entry| entry.control.0 != name);
        self.entries.push(Entry { control: Control(name), effect, repeats, way: None });
        self
    }

    /// Each direction with its action.
    #[cfg(feature = "levels")]
    pub(crate) fn ways(&self) -> impl Iterator<Item = (IVec2, &AnyAction)> {
        self.entries.iter().filter_map(|entry| match &entry.effect {
            Effect::Submit(action) => Some((entry.way?, action)),
            _ => None,
        })
    }
}
