//! Has modules follow Bevy's states.

use bevy::prelude::*;
use bevy_state::state::{State, StateTransition, StateTransitionSystems, States};

use crate::{Findings, ModuleState, Modules, startup, switch};

#[derive(Resource, Default)]
pub(crate) struct Ties(Vec<Tie>);

struct Tie {
    module: &'static str,
    is_in_state: Box<dyn Fn(&World) -> bool + Send + Sync>,
    was_in_state: bool,
}

impl Ties {
    pub(crate) fn add<S: States>(&mut self, module: &'static str, state: S) {
        let is_in_state = Box::new(move |world: &World| {
            world.get_resource::<State<S>>().is_some_and(|now| *now.get() == state)
        });
        self.0.push(Tie { module, is_in_state, was_in_state: false });
    }

    pub(crate) fn modules(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|tie| tie.module)
    }
}

/// This waits for start-up, as `StatesPlugin` does not set up a schedule that is there already.
pub(crate) fn install(
    ties: Res<Ties>,
    modules: Res<Modules>,
    findings: Res<Findings>,
    mut schedules: ResMut<Schedules>,
) {
    for name in ties.modules() {
        if let Err(unknown) = modules.index(name) {
            let problem = format!("a state is tied to `{name}`, which is not in the app");
            findings.error(problem, unknown.hint());
        }
    }
    use StateTransitionSystems::{EnterSchedules, TransitionSchedules};
    match schedules.get_mut(StateTransition) {
        _ if ties.0.is_empty() => {}
        // Between the two, so that the module's own `OnExit` and `OnEnter` systems both run.
        Some(schedule) => {
            schedule.add_systems(follow.after(TransitionSchedules).before(EnterSchedules));
        }
        None => findings.error(
            "a module is tied to a state, but the app has no states",
            "Add `StatesPlugin`, and call `init_state`.",
        ),
    }
}

fn follow(world: &mut World) {
    let mut changes = Vec::new();
    world.resource_scope(|world, mut ties: Mut<Ties>| {
        for tie in &mut ties.0 {
            let is_in_state = (tie.is_in_state)(world);
            if std::mem::replace(&mut tie.was_in_state, is_in_state) != is_in_state {
                changes.push((is_in_state, tie.module));
            }
        }
    });
    if changes.is_empty() {
        return;
    }
    // Off first, so that a module which is tied to both the old state and the new one stays on.
    changes.sort_by_key(|&(is_on, _)| is_on);
    let modules = world.resource_mut::<Modules>().into_inner();
    for (is_on, name) in changes {
        if let Some(index) = modules.find(name) {
            modules.want(index, if is_on { ModuleState::On } else { ModuleState::Off });
        }
    }
    if modules.has_announced { switch::announce(world) } else { startup::settle(modules) }
}
