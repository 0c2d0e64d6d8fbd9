use std::{any::TypeId, fmt::Debug, sync::Arc};

use bevy::{ecs::component::Mutable, prelude::*};
use serde::{Serialize, de::DeserializeOwned};
use troupe_flow::{FlowAppExt, FlowGraph, Writers};
use troupe_modules::{Findings, ModuleAppExt, short_name};

use crate::{
    Act, ActMut, Action, AnyAction, Crowd, Decision, GameState, Held, Hold, NextSetup, RefereeCore,
    Refusal, Think,
    agenda::{self, Postbox},
    brain::{self, BrainSpec, Brains, HasBrain, Thinker},
    game::Setups,
    held,
    judge::{ClauseInput, ClauseSystem},
    rulebook::{ApplySystem, ClauseSpec, Rule, Rulebook, Stage},
    state,
};

/// A function that only reads the world. Every thread gets a copy of its own.
pub trait Reader<I: SystemInput, O, M>:
    IntoSystem<I, O, M, System: ReadOnlySystem> + Clone + Send + Sync + 'static
{
}

impl<I: SystemInput, O, M, F> Reader<I, O, M> for F where
    F: IntoSystem<I, O, M, System: ReadOnlySystem> + Clone + Send + Sync + 'static
{
}

/// Registers a game's state, rules and brains.
///
/// The names given here identify things in snapshots, so keep them when you rename a type.
/// Rules, guards, modifiers and brains belong to the module that adds them, and stop with it.
pub trait RefereeAppExt {
    /// Makes a component or resource game state: guarded, copied into snapshots and checksummed.
    ///
    /// A restart puts a resource back to the value that it had before the first game.
    fn register_state<T: GameState>(&mut self, name: &'static str) -> &mut Self;

    /// Gives the game options. They can be changed at any time in [`NextSetup<S>`], and each game
    /// gets the copy that was there at its start, as the state resource `S`.
    fn add_setup<S: GameState + Resource + Clone>(
        &mut self,
        name: &'static str,
        setup: S,
    ) -> &mut Self;

    /// Gives the action `A` its rule. `check` only reads, and returns `Result<(), impl Error>` or
    /// `Result<(), Refusal>`. `apply` is an ordinary system, and takes full effect, its `Commands`
    /// included, before the next action is checked.
    fn add_rule<A: Action, R: Into<Refusal> + 'static, M1, M2>(
        &mut self,
        name: &'static str,
        check: impl Reader<Act<'static, A>, Result<(), R>, M1>,
        apply: impl IntoSystem<Act<'static, A>, (), M2>,
    ) -> &mut Self;

    /// Registers [`Held<C>`] as state and [`Hold<C>`] as a rule, both under this name. `C` names
    /// the controls, and is mostly an enum.
    fn add_held<C: Action + PartialEq>(&mut self, name: &'static str) -> &mut Self;

    /// Adds a further check to the rule for `A`. Guards run after the rule's own check, in the
    /// order of their modules' names.
    fn add_guard<A: Action, R: Into<Refusal> + 'static, M>(
        &mut self,
        guard: impl Reader<Act<'static, A>, Result<(), R>, M>,
    ) -> &mut Self;

    /// Lets a function change each `A` before it is checked. Modifiers run in the order of their
    /// modules' names.
    fn add_modifier<A: Action, M>(
        &mut self,
        modifier: impl Reader<ActMut<'static, A>, (), M>,
    ) -> &mut Self;

    /// Has `brain` decide for every actor that has the component `Memory` and no seat, and
    /// registers that component as state.
    ///
    /// Brains that are due together decide in parallel, and are resolved in the order of their
    /// ids. One that is refused is asked again at once, twice at most, and then waits.
    fn add_brain<Memory: GameState<Mutability = Mutable>, M>(
        &mut self,
        name: &'static str,
        brain: impl Reader<Think<'static, Memory>, Decision<Memory>, M>,
    ) -> &mut Self;

    /// The same for a brain that thousands follow. It is given many actors at a time, so its other
    /// parameters are fetched once for all of them.
    fn add_crowd_brain<Memory: GameState<Mutability = Mutable>, M>(
        &mut self,
        name: &'static str,
        brain: impl Reader<Crowd<'static, Memory>, (), M>,
    ) -> &mut Self;

    /// Sets what plays the seats after [`Seats::set_bots`](crate::Seats::set_bots). It has no
    /// memory, so the game cannot tell it from a human who makes the same moves.
    fn add_bot<M>(&mut self, bot: impl Reader<Think<'static>, Option<AnyAction>, M>) -> &mut Self;

    /// Adds a channel whose messages can also be sent with [`Later::write_after`](crate::Later::write_after).
    fn add_delayed_channel<M: Message + Debug + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self;

    /// Adds a channel that is read one step after it is written. This is how to close a loop of
    /// messages on purpose. The messages under way are game state.
    fn add_next_step_channel<M: Message + Debug + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self;
}

impl RefereeAppExt for App {
    fn register_state<T: GameState>(&mut self, name: &'static str) -> &mut Self {
        state::register::<T>(self.add_shared(RefereeCore), name, Writers::One);
        self
    }

    fn add_setup<S: GameState + Resource + Clone>(
        &mut self,
        name: &'static str,
        setup: S,
    ) -> &mut Self {
        self.register_state::<S>(name).insert_resource(NextSetup(setup));
        self.world_mut().resource_mut::<Setups>().0.push(|world| {
            world.insert_resource(world.resource::<NextSetup<S>>().0.clone());
        });
        self
    }

    fn add_rule<A: Action, R: Into<Refusal> + 'static, M1, M2>(
        &mut self,
        name: &'static str,
        check: impl Reader<Act<'static, A>, Result<(), R>, M1>,
        apply: impl IntoSystem<Act<'static, A>, (), M2>,
    ) -> &mut Self {
        let rule = Rule {
            kind: TypeId::of::<A>(),
            name,
            module: self.current_module(),
            decode: |bytes| crate::codec::decode::<A>(bytes).ok().map(AnyAction::from),
            #[cfg(feature = "inspect")]
            parse: crate::inspect::parse_action::<A>,
            apply: Some(Box::new(ApplySystem(IntoSystem::into_system(apply)))),
        };
        if Rulebook::add(self.add_shared(RefereeCore).world_mut(), rule, std::any::type_name::<A>())
        {
            add_clause::<A, _, _, _>(self, Stage::Check, check, |verdict| verdict.map_err(R::into));
        }
        self
    }

    fn add_held<C: Action + PartialEq>(&mut self, name: &'static str) -> &mut Self {
        self.register_state::<Held<C>>(name).add_rule::<Hold<C>, _, _, _>(
            name,
            held::can_hold::<C>,
            held::hold::<C>,
        )
    }

    fn add_guard<A: Action, R: Into<Refusal> + 'static, M>(
        &mut self,
        guard: impl Reader<Act<'static, A>, Result<(), R>, M>,
    ) -> &mut Self {
        add_clause::<A, _, _, _>(self, Stage::Guard, guard, |verdict| verdict.map_err(R::into))
    }

    fn add_modifier<A: Action, M>(
        &mut self,
        modifier: impl Reader<ActMut<'static, A>, (), M>,
    ) -> &mut Self {
        add_clause::<A, _, _, _>(self, Stage::Modifier, modifier, Ok)
    }

    fn add_brain<Memory: GameState<Mutability = Mutable>, M>(
        &mut self,
        name: &'static str,
        brain: impl Reader<Think<'static, Memory>, Decision<Memory>, M>,
    ) -> &mut Self {
        add_thinker::<Memory>(self, name, move || {
            brain::single(IntoSystem::into_system(brain.clone()))
        })
    }

    fn add_crowd_brain<Memory: GameState<Mutability = Mutable>, M>(
        &mut self,
        name: &'static str,
        brain: impl Reader<Crowd<'static, Memory>, (), M>,
    ) -> &mut Self {
        add_thinker::<Memory>(self, name, move || {
            brain::crowd(IntoSystem::into_system(brain.clone()))
        })
    }

    fn add_bot<M>(&mut self, bot: impl Reader<Think<'static>, Option<AnyAction>, M>) -> &mut Self {
        let module = self.current_module();
        let mut brains = self.add_shared(RefereeCore).world_mut().resource_mut::<Brains>();
        brains.bot.0 = vec![(module, brain::bot(IntoSystem::into_system(bot)))];
        self
    }

    fn add_delayed_channel<M: Message + Debug + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        Postbox::register::<M>(self.add_shared(RefereeCore).world_mut(), name);
        self.add_announcement::<M>()
    }

    fn add_next_step_channel<M: Message + Debug + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        Postbox::register::<M>(self.add_shared(RefereeCore).world_mut(), name);
        FlowGraph::add_postponed_channel::<M>(self, agenda::postpone);
        self
    }
}

fn add_clause<A: Action, I: ClauseInput, O: 'static, M>(
    app: &mut App,
    stage: Stage,
    reader: impl Reader<I, O, M>,
    verdict: fn(O) -> Result<(), Refusal>,
) -> &mut App {
    let spec = ClauseSpec {
        kind: TypeId::of::<A>(),
        action: std::any::type_name::<A>(),
        stage,
        module: app.current_module(),
        make: Arc::new(move || {
            let system = IntoSystem::into_system(reader.clone());
            Box::new(ClauseSystem { system, verdict })
        }),
    };
    app.add_shared(RefereeCore).world_mut().resource_mut::<Rulebook>().clauses.push(spec);
    app
}

fn add_thinker<'a, Memory: GameState>(
    app: &'a mut App,
    name: &'static str,
    make: impl Fn() -> Box<dyn Thinker> + Send + Sync + 'static,
) -> &'a mut App {
    let module = app.current_module();
    let world = app.register_state::<Memory>(name).world_mut();
    if world.try_register_required_components::<Memory, HasBrain>().is_err() {
        world.resource::<Findings>().error(
            format!(
                "`{}` is the memory of two brains",
                short_name(std::any::type_name::<Memory>())
            ),
            "Give each brain a memory type of its own, and add it before any actor is spawned.",
        );
    }
    let spec = BrainSpec {
        name,
        memory: world.register_component::<Memory>(),
        module,
        make: Arc::new(make),
    };
    world.resource_mut::<Brains>().specs.push(spec);
    app.add_shared(brain::Asker)
}
