//! Deterministic steps, game state, turns and one path for every action, for Bevy.
//!
//! A game's state is a function of its setup, its seed and the actions of its seats. Register that
//! state with [`RefereeAppExt::register_state`], give each action a rule with
//! [`RefereeAppExt::add_rule`], and set the game up in the [`Start`](troupe_flow::Start) schedule.

mod act;
mod action;
mod addressed;
mod agenda;
mod app_ext;
mod brain;
mod clerk;
mod clock;
mod codec;
mod dice;
mod edit;
mod game;
mod held;
mod id;
#[cfg(feature = "inspect")]
mod inspect;
mod judge;
mod moment;
mod prefetch;
mod refusal;
mod resolve;
mod rulebook;
mod script;
mod seats;
mod shortcuts;
mod snapshot;
mod state;
mod stepper;
mod stint;
mod stored;
mod symbol;
mod table;
mod think;
mod turn;
mod usher;
mod verdict;

use bevy::{prelude::*, time::TimePlugin};
use troupe_flow::{FlowAppExt, FlowPlugin, FrameSystems, Step, StepSystems, Writers};
use troupe_modules::{ModuleAppExt, Preflight, PreflightSystems};

pub use act::{Act, ActMut, allow};
pub use action::{Action, AnyAction};
pub use addressed::{To, Totals};
pub use agenda::{Agenda, Later, Ticket};
pub use app_ext::{Reader, RefereeAppExt};
pub use clock::{Clock, Pace, Progress, Status};
pub use dice::{Dice, Stream};
pub use edit::Edit;
pub use game::{Endless, GameCommandsExt, GameStarted, NewGame, NextGame, NextSetup, Outcome};
pub use held::{Held, Hold};
pub use id::{Id, Ids};
#[cfg(feature = "inspect")]
pub use inspect::{Change, Changes, Comparer};
pub use judge::May;
pub use prefetch::add_prefetch;
pub use rand;
pub use refusal::{RefereeRefusal, Refusal};
pub use rulebook::StoredAction;
pub use script::{GameEvent, Roster, SeatInput, Stalled, add_listener, repeat_step};
pub use seats::{Company, Seat, Seats};
pub use snapshot::{Checksum, GameWorldExt, Restored, Snapshot, StateError};
pub use state::{GameState, StateRegistry};
pub use stepper::StepTimed;
pub use stored::StoredState;
pub use symbol::Symbol;
pub use think::{Crowd, Decision, Think};
pub use turn::{Frozen, Turn};
pub use verdict::{Applied, Audit, Refused, Verdict};

/// What most users of this crate need.
pub mod prelude {
    pub use rand::{RngExt as _, seq::IndexedRandom as _};

    pub use crate::{
        Act, ActMut, Action, AnyAction, Applied, Clock, Crowd, Decision, Dice, Endless, Frozen,
        GameCommandsExt, GameStarted, GameWorldExt, Held, Hold, Id, Ids, Later, May, NewGame,
        NextGame, NextSetup, Outcome, Pace, Progress, RefereeAppExt, RefereePlugin, RefereeSystems,
        Refusal, Refused, Restored, Seat, Seats, Status, Stream, Symbol, Think, To, Totals, Turn,
        allow,
    };
}

/// The referee's own systems.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RefereeSystems {
    /// In `Preflight`: starts the first game.
    Begin,
    /// In [`StepSystems::Decide`]: asks the brains that are due. Go before it to prepare something
    /// that they all read, such as a distance map.
    Decide,
    /// In [`StepSystems::Resolve`]: checks and applies the step's actions.
    Resolve,
}

/// Runs the game's steps. Registering state or a rule adds it for you.
#[derive(Default)]
pub struct RefereePlugin;

troupe_modules::shared_plugin!(RefereePlugin, RefereeCore);

struct RefereeCore;

impl Plugin for RefereeCore {
    fn build(&self, app: &mut App) {
        app.add_plugins(FlowPlugin)
            .contain_faults(Step)
            .init_resource::<state::StateRegistry>()
            .init_resource::<rulebook::Rulebook>()
            .init_resource::<brain::Brains>()
            .init_resource::<agenda::Postbox>()
            .init_resource::<game::Setups>()
            .init_resource::<moment::Moment>()
            .init_resource::<script::Listeners>()
            .init_resource::<prefetch::Prefetch>()
            .init_resource::<Audit>()
            .init_resource::<Clock>()
            .init_resource::<Pace>()
            .init_resource::<Status>()
            .init_resource::<Seats>()
            .init_resource::<NextGame>()
            .init_resource::<Ids>()
            .init_resource::<Agenda>()
            .init_resource::<Progress>()
            .init_resource::<Dice>()
            .init_resource::<Endless>()
            .register_state::<Progress>("troupe.progress")
            .register_state::<Dice>(StateRegistry::SECRET)
            .register_state::<Endless>("troupe.endless")
            .register_state::<Outcome>("troupe.outcome")
            .register_state::<Seat>("troupe.seat")
            .register_state::<Turn>("troupe.turn")
            .register_state::<Frozen>("troupe.frozen")
            .add_announcement::<Applied>()
            .add_announcement::<Refused>()
            .add_report::<GameStarted>()
            .add_report::<Restored>()
            .add_message::<NewGame>()
            .add_message::<StepTimed>()
            .add_rule(Edit::RULE, edit::can_edit, edit::edit)
            .add_systems(
                Preflight,
                (
                    (clock::set_timestep, resolve::take_office).in_set(PreflightSystems::Prepare),
                    game::start_first_game.in_set(RefereeSystems::Begin),
                ),
            )
            .configure_sets(Preflight, RefereeSystems::Begin.in_set(PreflightSystems::Begin))
            .add_systems(FixedUpdate, clock::count_fixed_tick)
            .add_systems(RunFixedMainLoop, stepper::run_steps.in_set(FrameSystems::Process))
            .configure_sets(
                Step,
                (
                    RefereeSystems::Decide.in_set(StepSystems::Decide),
                    RefereeSystems::Resolve.in_set(StepSystems::Resolve),
                ),
            )
            .add_systems(Step, resolve::apply_actions.in_set(RefereeSystems::Resolve));
        state::register::<Agenda>(app, "troupe.agenda", Writers::Any);
        id::guard(app);
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<TimePlugin>() {
            app.world().resource::<troupe_modules::Findings>().error(
                "the referee needs Bevy's `TimePlugin`",
                "Add `DefaultPlugins` or `MinimalPlugins`.",
            );
        }
    }
}
