//! Grid levels as game state: positions, occupancy and explored cells.

mod asset;
mod block;
mod freezing;
mod level;
mod occupancy;
mod pointing;
mod position;
mod senses;
mod vision;

use bevy::prelude::*;
use troupe_flow::{FlowAppExt, Start, Step, StepSystems};
use troupe_referee::{RefereeAppExt, Restored};

pub use asset::{MapAsset, MapAssetPlugin};
pub use level::{Level, LevelId, Levels};
pub use occupancy::{Occupancy, Occupant};
pub use pointing::{Cursor, Hovered, MapClick, Threat};
pub use position::{Blocked, Places, Position, Solid};
pub use senses::{Heard, Hearing, Scents, Sound};
pub use vision::{Explored, InView, Sight};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Blocked, Explored, Hearing, InView, LevelId, Levels, LevelsPlugin, LevelsSystems,
        Occupancy, Places, Position, Scents, Sight, Solid, Sound, Threat,
    };
}

/// Brings [`InView`], [`Explored`], [`Hearing`] and frozen actors up to date. It runs in
/// [`StepSystems::Commit`], and at the end of [`Start`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LevelsSystems;

/// Makes levels and positions game state. It is no module: the others rely on it.
#[derive(Default)]
pub struct LevelsPlugin;

troupe_modules::shared_plugin!(LevelsPlugin, LevelsCore);

struct LevelsCore;

impl Plugin for LevelsCore {
    fn build(&self, app: &mut App) {
        let refresh = || {
            (freezing::freeze_actors, vision::look, vision::remember).chain().in_set(LevelsSystems)
        };
        troupe_referee::add_prefetch(app, position::prefetch_surroundings);
        app.init_resource::<Levels>()
            .init_resource::<Occupancy>()
            .init_resource::<Scents>()
            .init_resource::<Hovered>()
            .init_resource::<Cursor>()
            .add_message::<MapClick>()
            .add_announcement::<Sound>()
            .register_state::<Scents>("troupe.scents")
            .register_state::<Hearing>("troupe.hearing")
            .register_state::<Levels>("troupe.levels")
            .register_state::<Position>("troupe.position")
            .register_state::<Solid>("troupe.solid")
            .register_state::<Sight>("troupe.sight")
            .register_state::<freezing::FrozenWithLevel>("troupe.frozen_with_level")
            .register_state::<Explored>("troupe.explored")
            .configure_sets(Step, LevelsSystems.in_set(StepSystems::Commit))
            .configure_sets(Start, LevelsSystems.in_set(StepSystems::Commit))
            .add_systems(Step, (refresh(), senses::hear.in_set(LevelsSystems)))
            .add_systems(Start, refresh())
            .add_observer(|_: On<Restored>, mut commands: Commands| {
                commands.run_system_cached(vision::look);
            });
    }
}
