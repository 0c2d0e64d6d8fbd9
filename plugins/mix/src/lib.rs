//! Real-time objects that update, meet one another, and ask for additions and removals.
//!
//! An object is an entity with one component that was [added as a kind](MixAppExt::add_kind).
//! Its behaviour is ordinary systems in the stages of [`MixSystems`], which find each other through
//! [`Touching`] and [`Watch`], and change what there is through [`Transact`].

mod age;
pub mod angle;
mod app_ext;
mod body;
mod broad_phase;
mod checks;
mod effects;
mod field;
mod finaliser;
mod kind;
mod landing;
mod poses;
mod sweep;
mod touching;
mod transact;
mod transaction;

use bevy::prelude::*;
use troupe_flow::{FlowGraph, Start, Step, StepSystems, SurveySystems, Writers};
use troupe_modules::{Preflight, PreflightSystems};
use troupe_referee::{Clock, RefereeAppExt, To, add_listener};

pub use age::{Elapsed, Lifetime, LifetimeClock};
pub use app_ext::MixAppExt;
pub use body::{Body, Push};
pub use broad_phase::BroadPhase;
pub use effects::{Adds, Clears, Effects, Removes, RemovesAny};
pub use field::Field;
pub use finaliser::Removed;
pub use kind::Watch;
pub use poses::Poses;
pub use sweep::Sweep;
pub use touching::{Party, Touch, Touching};
pub use transact::Transact;
pub use transaction::{Object, Transaction};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Adds, Body, Clears, Elapsed, Field, Lifetime, MixAppExt, MixPlugin, MixSystems, Poses,
        Push, Removed, Removes, RemovesAny, Touch, Touching, Transact, Transaction, Watch, angle,
    };
}

/// The stages of a cycle, in order. All are in [`Step`], and all but the last in its React phase.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MixSystems {
    /// Objects act on their own, and send each [`Push`] of this step.
    Update,
    /// Every [`Body`] takes its pushes and moves. The mix's own.
    Move,
    /// Interaction begins: objects reset what they are about to find out.
    Begin,
    /// Objects meet, through [`Touching`] and [`Watch`].
    Meet,
    /// Interaction is over: objects act on what they have found.
    Finish,
    /// In Commit, and at the end of [`Start`]: transactions land, and finalisers run. The mix's own.
    Land,
}

/// Adds the mix, and a fixed clock of 60 Hz unless the app has another fixed one. Adding a kind
/// adds it for you. It is no module: the game's modules rely on it.
#[derive(Default)]
pub struct MixPlugin;

troupe_modules::shared_plugin!(MixPlugin, MixCore);

struct MixCore;

impl Plugin for MixCore {
    fn build(&self, app: &mut App) {
        use MixSystems::*;
        app.init_resource::<kind::Kinds>()
            .init_resource::<finaliser::Finalisers>()
            .init_resource::<landing::Pending>()
            .init_resource::<landing::LastClear>()
            .init_resource::<Field>()
            .register_state::<Field>("troupe.field")
            .register_state::<landing::LastClear>("troupe.last_clear")
            .register_state::<Body>("troupe.body")
            .register_state::<Elapsed>("troupe.elapsed")
            .register_state::<Lifetime>("troupe.lifetime")
            .add_delayed_channel::<To<Push>>("troupe.push")
            .add_delayed_channel::<transaction::DelayedTransaction>("troupe.transaction")
            .configure_sets(
                Step,
                (Update, Move, Begin, Meet, Finish).chain().in_set(StepSystems::React),
            )
            .configure_sets(Step, Land.in_set(StepSystems::Commit))
            .configure_sets(Start, Land.in_set(StepSystems::Commit))
            .add_systems(
                Preflight,
                (
                    finaliser::take_office.in_set(PreflightSystems::Prepare),
                    (checks::check_mix, checks::check_motion, landing::refuse_strays)
                        .chain()
                        .in_set(PreflightSystems::Check)
                        .after(SurveySystems),
                ),
            )
            .add_systems(
                RunFixedMainLoop,
                landing::refuse_strays.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
            )
            .add_systems(Start, landing::land_first_objects.in_set(Land))
            .add_systems(
                Step,
                (
                    (age::advance_elapsed, landing::take_due_transactions)
                        .in_set(StepSystems::Decide),
                    body::move_bodies.in_set(Move),
                    age::end_lifetimes.in_set(Finish),
                    landing::land_transactions.in_set(Land),
                ),
            );
        kind::register::<LifetimeClock>(app, "troupe.lifetime_clock");
        add_listener(app, landing::forget_abandoned);

        let world = app.world_mut();
        // Each object may set its own.
        FlowGraph::set_writers::<Elapsed>(world, Writers::Any);
        if *world.resource::<Clock>() == Clock::Turns {
            world.insert_resource(Clock::hz(60));
        }
    }
}
