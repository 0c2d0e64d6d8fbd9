//! Saves, replays, undo and crash recovery for any game on the referee.
//!
//! A game that registers its state and rules needs no further code. Write a [`HistoryRequest`], or
//! call [`HistoryWorldExt`] for the result at once.

mod app_ext;
mod autosave;
mod edition;
mod error;
mod format;
mod kept;
mod recorder;
mod replay;
mod requests;
mod storage;
mod tape;
mod timeline;
#[cfg(feature = "draw")]
mod ui;
mod verify;
mod world_ext;

use bevy::prelude::*;
use troupe_flow::{EndFrame, FrameSystems};
use troupe_modules::{Preflight, PreflightSystems};
use troupe_referee::{RefereeSystems, add_listener};

use crate::autosave::journal;

pub use app_ext::HistoryAppExt;
pub use autosave::{Autosave, AutosaveMode, ContinueOffer, Demo};
pub use edition::GameIdentity;
pub use error::{Divergence, FileError, HistoryError};
pub use format::{FORMAT_VERSION, LARGEST_FILE};
pub use replay::Replay;
pub use requests::{HistoryNotice, HistoryRequest};
pub use storage::{FileSystem, Sink, Storage, Store};
pub use timeline::History;
pub use world_ext::{HistoryWorldExt, Loaded};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Autosave, Demo, History, HistoryAppExt, HistoryNotice, HistoryPlugin, HistoryRequest,
        HistoryWorldExt,
    };
}

/// Where the history plugin's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HistorySystems {
    /// In `Preflight`, once the first game has started and before autosave does. It is empty: put
    /// a system here that loads a save, or starts a replay or a recording.
    Open,
    /// In `RunFixedMainLoop`, after the frame's steps: answers each [`HistoryRequest`].
    Requests,
}

/// Keeps the game's past. It is no module, since a gap would make the rest worthless.
#[derive(Default)]
pub struct HistoryPlugin;

troupe_modules::shared_plugin!(HistoryPlugin, HistoryCore);

struct HistoryCore;

impl Plugin for HistoryCore {
    fn build(&self, app: &mut App) {
        add_listener(app, timeline::listen);
        app.init_resource::<History>()
            .init_resource::<timeline::Shortcuts>()
            .init_resource::<Store>()
            .init_resource::<edition::Edition>()
            .add_message::<HistoryRequest>()
            .add_message::<HistoryNotice>()
            .configure_sets(
                Preflight,
                HistorySystems::Open.in_set(PreflightSystems::Begin).after(RefereeSystems::Begin),
            )
            .add_systems(
                Preflight,
                autosave::open_at_start.in_set(PreflightSystems::Begin).after(HistorySystems::Open),
            )
            .add_systems(Preflight, edition::check_migrations.in_set(PreflightSystems::Check))
            .add_systems(
                RunFixedMainLoop,
                (
                    replay::play
                        .before(FrameSystems::Process)
                        .after(RunFixedMainLoopSystems::FixedMainLoop)
                        .run_if(resource_exists::<Replay>),
                    requests::answer
                        .in_set(HistorySystems::Requests)
                        .after(FrameSystems::Process)
                        .run_if(on_message::<HistoryRequest>),
                ),
            )
            .add_systems(
                EndFrame,
                (
                    recorder::flush.run_if(resource_exists::<recorder::Recorder>),
                    journal::finish_rewrite.run_if(resource_exists::<journal::Journal>),
                    (recorder::close_on_exit, journal::close).run_if(on_message::<AppExit>),
                )
                    .chain(),
            );
        #[cfg(feature = "draw")]
        app.add_plugins(ui::plugin);
    }
}
