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
        match models.items[&self.kind].charges {
            0 => self.kind.to_string(),
            _ => format!("{} ({})", self.kind, self.charges),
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

    pub fn is_full(&self) -> bool {
        self.len() >= Self::SLOTS
    }

    /// The slot of the first item of which `read` makes something, with that.
    pub fn find<T>(&self, models: &Models, read: impl Fn(Does) -> Option<T>) -> Option<(usize, T)> {
        self.iter().enumerate().find_map(|(slot, item)| Some((slot, read(item.does(models))?)))
    }

    /// The same among the equipment that is in use.
    pub fn in_use<T>(
        &self,
        models: &Models,
        read: impl Fn(Does) -> Option<T>,
    ) -> Option<(usize, T)> {
        let used = self.iter().enumerate().filter(|(_, item)| item.is_in_use);
        used.into_iter().find_map(|(slot, item)| Some((slot, read(item.does(models))?)))
    }

    /// How much further the light in use lets its bearer see.
    pub fn light(&self, models: &Models) -> Option<u8> {
        let shine = |does| if let Does::Shine(reach) = does { Some(reach) } else { None };
        self.in_use(models, shine).map(|(_, reach)| reach)
    }

    /// The slot of what is in use of the same sort.
    pub fn rival(&self, models: &Models, of: Does) -> Option<usize> {
        let is_alike =
            |does| (std::mem::discriminant(&does) == std::mem::discriminant(&of)).then_some(());
        self.in_use(models, is_alike).map(|(slot, ())| slot)
    }

    /// Equipment goes into use if nothing of its sort is, or if it is plainly better.
    pub fn stow(&mut self, item: Item, models: &Models) {
        let does = item.does(models);
        let rival = self.rival(models, does);
        let is_in_use = match (rival.map(|slot| self[slot].does(models)), does) {
            (Some(Does::Strike(old)), Does::Strike(new))
            | (Some(Does::Protect(old)), Does::Protect(new)) => new > old,
            (rival, _) => rival.is_none() && does.is_equipment(),
        };
        rival.into_iter().for_each(|slot| self[slot].is_in_use = !is_in_use);
        self.push(Item { is_in_use, ..item });
    }

    /// Whether it has room for the item, and not enough of its kind yet.
    pub fn wants(&self, item: Item, models: &Models) -> bool {
        let enough = if item.does(models).is_equipment() { 1 } else { 2 };
        !self.is_full() && self.iter().filter(|own| own.kind == item.kind).count() < enough
    }
}
