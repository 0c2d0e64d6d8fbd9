//! Finds the control that a key or a button works.

use bevy::prelude::*;
use leafwing_input_manager::{
    buttonlike::ButtonValue,
    prelude::{Buttonlike, ClashStrategy, updating::CentralInputStore},
};
use troupe_screen::{KeyPress, Keys};

use super::{Bindings, Effect, Entry, Grip};
use crate::{
    Typed,
    pad::Pads,
    presses::{Answer, Press},
};

impl Bindings {
    /// This frame's presses that mean anything.
    pub(crate) fn pressed<'a>(
        &'a self,
        keys: &'a Keys,
        pads: &'a Pads,
    ) -> impl Iterator<Item = Press> {
        let by_key = keys.iter().map(|press| {
            let is_shifted = press
                .modifiers
                .iter()
                .any(|key| matches!(key, KeyCode::ShiftLeft | KeyCode::ShiftRight));
            (self.entry_of(press), Answer::of_key(press), press.is_repeat, is_shifted)
        });
        let buttons = pads.of(self.seat).into_iter().flat_map(|pad| &pad.presses);
        let by_pad = buttons.map(|&(pad, is_repeat)| {
            (self.entry_of_button(pad), Answer::of_pad(pad), is_repeat, false)
        });
        by_key.chain(by_pad).filter_map(|(entry, answer, is_repeat, is_shifted)| {
            let entry = entry.filter(|entry| entry.repeats || !is_repeat);
            let (effect, way) =
                (entry.map(|entry| entry.effect.clone()), entry.and_then(|entry| entry.way));
            let answer = answer.filter(|_| !is_repeat);
            (effect.is_some() || answer.is_some()).then_some(Press {
                seat: self.seat,
                effect,
                way,
                answer,
                is_repeat,
                is_shifted,
            })
        })
    }

    /// Each control that can be held, and whether a key or a button of it is down.
    pub(crate) fn grips<'a>(
        &'a self,
        keys: &'a Keys,
        pads: &'a Pads,
    ) -> impl Iterator<Item = (&'a Grip, bool)> {
        let buttons = pads.of(self.seat).into_iter().flat_map(|pad| &pad.down);
        let by_key = keys.down().filter_map(|press| self.entry_of(press));
        let down = by_key.chain(buttons.filter_map(|&button| self.entry_of_button(button)));
        let down: Vec<_> = down.map(|entry| &entry.control).collect();
        self.entries.iter().filter_map(move |entry| match &entry.effect {
            Effect::Hold(grip) => Some((&**grip, down.contains(&&entry.control))),
            _ => None,
        })
    }

    fn entry_of_button(&self, button: impl Buttonlike) -> Option<&Entry> {
        let mut store = CentralInputStore::default();
        store.update_buttonlike(button, ButtonValue::from_pressed(true));
        let now = self.map.process_actions(None, &store, ClashStrategy::PressAll);
        self.entries.iter().find(|entry| now.pressed(&entry.control))
    }

    /// Leafwing's own systems see only the keys that are down when a frame ends, and so lose quick
    /// taps. This asks the same map about each press by itself.
    fn entry_of(&self, press: &KeyPress) -> Option<&Entry> {
        use KeyCode::*;
        let down = ButtonValue::from_pressed(true);
        let pressed = |store: &CentralInputStore| {
            self.map.process_actions(None, store, ClashStrategy::PrioritizeLongest)
        };
        // The right Alt key is left out: it types characters on many layouts.
        let is_shortcut = [ControlLeft, ControlRight, AltLeft, SuperLeft, SuperRight]
            .iter()
            .any(|key| press.modifiers.contains(key));
        let typed = press.typed.filter(|_| !is_shortcut).into_iter();
        let by_character = typed
            .flat_map(|c| c.to_lowercase().take(1).chain([c]).rev())
            .find_map(|character| self.entry_of_button(Typed(character)));
        by_character.or_else(|| {
            let mut store = CentralInputStore::default();
            press.modifiers.iter().for_each(|&key| store.update_buttonlike(key, down));
            let before = pressed(&store);
            store.update_buttonlike(press.key, down);
            let now = pressed(&store);
            self.entries
                .iter()
                .find(|entry| now.pressed(&entry.control) && !before.pressed(&entry.control))
        })
    }
}
