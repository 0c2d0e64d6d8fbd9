//! Writes each step's inputs down for the listeners.

use std::{any::TypeId, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};
use troupe_modules::Findings;

use crate::{
    AnyAction, SeatInput,
    codec::{Shorthand, put_number},
    moment::Input,
    rulebook::Rulebook,
};

/// How many notes are kept for use again, and the most bytes that tell one from another.
const MOST_NOTES: usize = 4096;
const LONGEST_KEY: usize = 64;

/// Players repeat themselves, so steps with the same inputs share one note. That spares most steps
/// the work of describing their actions' shapes, and a history the memory.
#[derive(Default)]
pub(crate) struct Clerk {
    notes: HashMap<Vec<u8>, Arc<[SeatInput]>>,
    unshared: Option<Arc<[SeatInput]>>,
    shorthands: Vec<(TypeId, Shorthand)>,
    key: Vec<u8>,
}

impl Clerk {
    pub(crate) fn note(&mut self, world: &World, inputs: &[Input]) -> &Arc<[SeatInput]> {
        self.key.clear();
        let write = || inputs.iter().map(|input| write_out(world, input)).collect();
        if !inputs.iter().all(|input| self.add_to_key(input)) {
            return self.unshared.insert(write());
        } else if self.notes.len() == MOST_NOTES {
            self.notes.clear();
        }
        self.notes.entry_ref(&self.key[..]).or_insert_with(write)
    }

    /// Says whether the key is still of use.
    fn add_to_key(&mut self, Input { id, action, is_by_bot, .. }: &Input) -> bool {
        put_number(&mut self.key, id.0);
        self.key.extend([u8::from(*is_by_bot), u8::from(action.is_some())]);
        action.as_ref().is_none_or(|action| {
            let kind = action.kind();
            let known = self.shorthands.iter().position(|&(other, _)| other == kind);
            let index = known.unwrap_or_else(|| {
                self.shorthands.push((kind, default()));
                self.shorthands.len() - 1
            });
            put_number(&mut self.key, index as u64);
            action.jot(&mut self.shorthands[index].1, &mut self.key).is_ok()
        }) && self.key.len() <= LONGEST_KEY
    }
}

fn write_out(world: &World, input: &Input) -> SeatInput {
    let store = |action: &AnyAction| {
        world.resource::<Rulebook>().store(action).or_else(|| {
            let problem = format!("the action `{}` cannot be recorded", action.type_name());
            world
                .resource::<Findings>()
                .error(problem, "Give it a rule, and serde's plain derives.");
            None
        })
    };
    let action = input.action.as_ref().and_then(store);
    SeatInput { actor: input.id, action, is_by_bot: input.is_by_bot }
}
