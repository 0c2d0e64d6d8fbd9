use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Act, Id, Ids, Refusal, StateRegistry, StoredState};

/// Replaces one value of game state, as an inspector does. Every game has this rule, so a recording
/// with an edit replays anywhere. No actor can do it: submit it with [`Seats::intervene`](crate::Seats::intervene).
#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    /// Whose component it is. A resource is nobody's.
    pub entity: Option<Id>,
    /// The new value.
    pub value: StoredState,
}

impl Edit {
    pub(crate) const RULE: &str = "troupe.edit";
}

impl std::fmt::Debug for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Edit({}", self.value.name)?;
        self.entity.iter().try_for_each(|id| write!(f, " of {id}"))?;
        f.write_str(")")
    }
}

pub(crate) fn can_edit(
    act: Act<Edit>,
    ids: Res<Ids>,
    registry: Res<StateRegistry>,
) -> Result<(), Refusal> {
    act.entity.map(|id| ids.get(id)).transpose()?;
    match registry.0.get(&*act.value.name) {
        _ if act.actor().is_ok() => Err(Refusal::new("Nobody in the game can do that.")),
        // The history counts by it.
        _ if act.value.name == "troupe.progress" => {
            Err(Refusal::new("The count of steps cannot be edited."))
        }
        Some(state) if state.is_resource == act.entity.is_none() => Ok(()),
        _ => Err(Refusal::new("There is no such state.")),
    }
}

pub(crate) fn edit(act: Act<Edit>, mut commands: Commands) {
    let Edit { entity, value } = act.clone();
    commands.queue(move |world: &mut World| -> Result {
        let holder = match entity {
            Some(id) => world.resource::<Ids>().entity(id),
            None => world
                .resource_entities()
                .get(world.resource::<StateRegistry>().0[&*value.name].component),
        };
        Ok(holder.map_or(Ok(()), |holder| value.insert_into(&mut world.entity_mut(holder)))?)
    });
}
