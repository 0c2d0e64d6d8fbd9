use std::{collections::BTreeMap, ops::AddAssign};

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{Id, Ids};

/// A message for one entity. Add its channel with `app.add_channel::<To<M>>()`.
#[derive(Message, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct To<M: Send + Sync + 'static>(pub Id, pub M);

/// Reads [`To<M>`] messages summed up for each entity, so that many systems can push one thing
/// while only one writes it.
#[derive(SystemParam)]
pub struct Totals<'w, 's, M: Send + Sync + 'static> {
    messages: MessageReader<'w, 's, To<M>>,
    ids: Res<'w, Ids>,
}

impl<M: AddAssign + Clone + Send + Sync + 'static> Totals<'_, '_, M> {
    /// Each addressee that still exists, in the order of ids, with the sum of its messages.
    pub fn read(&mut self) -> impl Iterator<Item = (Entity, M)> {
        let mut totals = BTreeMap::new();
        for To(id, part) in self.messages.read() {
            totals
                .entry(*id)
                .and_modify(|sum| *sum += part.clone())
                .or_insert_with(|| part.clone());
        }
        totals.into_iter().filter_map(|(id, total)| Some((self.ids.entity(id)?, total)))
    }
}
