//! Items, on the ground and in a pack.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::models::{Does, Models};

/// On the ground it is an entity's component, and in a pack a plain value.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub kind: Symbol,
    /// The same wherever it goes.
    pub serial: Id,
    pub charges: u16,
    pub is_in_use: bool,
}

impl Item {
    pub fn does(self, models: &Models) -> Does {
        models.items[&self.kind].does
    }

    pub fn label(self, models: &Models) -> String {
        Stack { place: 0, items: &[self] }.label(models)
    }
}

/// The items that share a slot.
#[derive(Deref)]
pub struct Stack<'a> {
    /// Where in the pack the first is.
    pub place: usize,
    #[deref]
    items: &'a [Item],
}

impl Stack<'_> {
    pub fn label(&self, models: &Models) -> String {
        let (kind, charges) = (self[0].kind, self.iter().map(|item| u32::from(item.charges)));
        match (models.items[&kind].charges, self.len()) {
            (0, 1) => kind.to_string(),
            (0, count) => format!("{kind} ×{count}"),
            _ => format!("{kind} ({})", charges.sum::<u32>()),
        }
    }
}

/// Only those with hands have one.
#[derive(
    Component, Clone, Debug, Default, PartialEq, Eq, Deref, DerefMut, Serialize, Deserialize,
)]
pub struct Pack(Vec<Item>);

impl Pack {
    pub const SLOTS: usize = 10;
    /// What is used up shares a slot with its like, up to so many.
    pub const STACK: usize = 4;

    /// What is in each slot.
    pub fn stacks(&self, models: &Models) -> impl Iterator<Item = Stack<'_>> {
        let kinds = self.chunk_by(|a, b| a.kind == b.kind && !a.does(models).is_equipment());
        kinds.flat_map(|kind| kind.chunks(Self::STACK)).scan(0, |end, items| {
            Some(Stack { place: std::mem::replace(end, *end + items.len()), items })
        })
    }

    pub fn is_full(&self, models: &Models) -> bool {
        self.len() >= Self::SLOTS && self.stacks(models).count() >= Self::SLOTS
    }

    pub fn has_room_for(&self, item: Item, models: &Models) -> bool {
        let joins_a_stack = || {
            !self.count(item.kind).is_multiple_of(Self::STACK) && !item.does(models).is_equipment()
        };
        !self.is_full(models) || joins_a_stack()
    }

    pub fn count(&self, kind: Symbol) -> usize {
        self.iter().filter(|own| own.kind == kind).count()
    }

    /// The place of the first item of which `read` makes something, with that.
    pub fn find<T>(&self, models: &Models, read: impl Fn(Does) -> Option<T>) -> Option<(usize, T)> {
        self.iter().enumerate().find_map(|(place, item)| Some((place, read(item.does(models))?)))
    }

    /// The same among the equipment that is in use.
    pub fn in_use<T>(
        &self,
        models: &Models,
        read: impl Fn(Does) -> Option<T>,
    ) -> Option<(usize, T)> {
        let used = self.iter().enumerate().filter(|(_, item)| item.is_in_use);
        used.into_iter().find_map(|(place, item)| Some((place, read(item.does(models))?)))
    }

    /// How much further the light in use lets its bearer see.
    pub fn light(&self, models: &Models) -> Option<u8> {
        let shine = |does| if let Does::Shine(reach) = does { Some(reach) } else { None };
        self.in_use(models, shine).map(|(_, reach)| reach)
    }

    /// The place of what is in use of the same sort.
    pub fn rival(&self, models: &Models, of: Does) -> Option<usize> {
        let is_alike =
            |does| (std::mem::discriminant(&does) == std::mem::discriminant(&of)).then_some(());
        self.in_use(models, is_alike).map(|(place, ())| place)
    }

    /// Equipment goes into use if nothing of its sort is, or if it is plainly better.
    pub fn stow(&mut self, item: Item, models: &Models) {
        let does = item.does(models);
        let rival = self.rival(models, does);
        let is_in_use = match (rival.map(|place| self[place].does(models)), does) {
            (Some(Does::Strike(old)), Does::Strike(new))
            | (Some(Does::Protect(old)), Does::Protect(new)) => new > old,
            (rival, _) => rival.is_none() && does.is_equipment(),
        };
        rival.into_iter().for_each(|place| self[place].is_in_use = !is_in_use);
        let last_alike = self.iter().rposition(|own| own.kind == item.kind);
        let place = last_alike.map_or(self.len(), |place| place + 1);
        self.insert(place, Item { is_in_use, ..item });
    }

    /// Whether it has room for the item, and not enough of its kind yet.
    pub fn wants(&self, item: Item, models: &Models) -> bool {
        let enough = if item.does(models).is_equipment() { 1 } else { Self::STACK };
        self.count(item.kind) < enough && self.has_room_for(item, models)
    }
}
