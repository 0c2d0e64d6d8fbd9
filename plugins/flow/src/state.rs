use bevy::ecs::{component::ComponentId, query::FilteredAccess};

/// How many systems of a step may write a piece of game state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writers {
    /// One. All rules count as one writer.
    One,
    /// Several, if the game states their order.
    Ordered,
    /// Any. This is for bookkeeping that is only ever appended to.
    Any,
}

/// A component or resource that only steps may change.
#[derive(Clone, Debug)]
pub struct StateInfo {
    /// The type's short name.
    pub name: String,
    /// How many systems may write it.
    pub writers: Writers,
    /// A write to it on the entities where it is game state.
    pub(crate) probe: FilteredAccess,
}

impl StateInfo {
    pub(crate) fn new(
        name: String,
        writers: Writers,
        id: ComponentId,
        marker: Option<ComponentId>,
    ) -> Self {
        let mut probe = FilteredAccess::matches_everything();
        probe.add_write(id);
        if let Some(marker) = marker {
            probe.and_with(marker);
        }
        Self { name, writers, probe }
    }
}
