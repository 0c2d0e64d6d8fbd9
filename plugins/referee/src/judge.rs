//! Decides whether an action is allowed. The referee, brains and the UI all ask here.

#![expect(
    unsafe_code,
    reason = "a system parameter that runs other systems has to declare their access by hand"
)]

use bevy::{
    ecs::{
        change_detection::Tick,
        query::FilteredAccessSet,
        system::{
            ReadOnlySystemParam, RunSystemError, SystemAccess, SystemMeta, SystemParam,
            SystemParamValidationError,
        },
        world::unsafe_world_cell::UnsafeWorldCell,
    },
    prelude::*,
    utils::TypeIdHashMap,
};
use troupe_modules::{Faults, Findings, ModuleHandle, short_name};

use crate::{
    Act, ActMut, Action, AnyAction, Dice, RefereeRefusal, Refusal, Seat,
    act::Context,
    rulebook::{ClauseSpec, Rulebook, Stage},
};

/// How often one action may turn into another.
const MOST_REDIRECTS: usize = 16;

type Ruling = Result<Result<(), Refusal>, RunSystemError>;

/// A check, a guard or a modifier.
pub(crate) trait Clause: Send + Sync {
    fn name(&self) -> DebugName;
    fn has_deferred(&self) -> bool;
    fn initialize(&mut self, world: &mut World) -> SystemAccess;

    /// # Safety
    /// `world` must allow the access that `initialize` returned.
    unsafe fn run(
        &mut self,
        action: &mut AnyAction,
        context: &Context,
        world: UnsafeWorldCell,
    ) -> Ruling;
}

/// The two kinds of input that a clause can take.
pub(crate) trait ClauseInput: SystemInput + 'static {
    fn lend<'a>(action: &'a mut AnyAction, context: &'a Context) -> Option<Self::Inner<'a>>;
}

impl<A: Action> ClauseInput for Act<'static, A> {
    fn lend<'a>(action: &'a mut AnyAction, context: &'a Context) -> Option<Act<'a, A>> {
        action.get().map(|action| Act { action, context })
    }
}

impl<A: Action> ClauseInput for ActMut<'static, A> {
    fn lend<'a>(action: &'a mut AnyAction, context: &'a Context) -> Option<ActMut<'a, A>> {
        let actor = context.actor;
        action.get_mut().map(|action| ActMut { action, actor })
    }
}

pub(crate) struct ClauseSystem<S: System> {
    pub(crate) system: S,
    pub(crate) verdict: fn(S::Out) -> Result<(), Refusal>,
}

impl<S: ReadOnlySystem<In: ClauseInput>> Clause for ClauseSystem<S> {
    fn name(&self) -> DebugName {
        self.system.name()
    }

    fn has_deferred(&self) -> bool {
        self.system.has_deferred()
    }

    fn initialize(&mut self, world: &mut World) -> SystemAccess {
        self.system.initialize(world)
    }

    unsafe fn run(
        &mut self,
        action: &mut AnyAction,
        context: &Context,
        world: UnsafeWorldCell,
    ) -> Ruling {
        let Some(input) = S::In::lend(action, context) else {
            return Ok(Ok(()));
        };
        // SAFETY: the caller vouches for the access.
        unsafe { self.system.run_unsafe(input, world) }.map(self.verdict)
    }
}

#[derive(Default)]
struct Bench {
    rule: Option<(usize, Option<ModuleHandle>)>,
    clauses: Vec<(Option<ModuleHandle>, Box<dyn Clause>)>,
}

/// One reader's own instances of every check, guard and modifier.
pub struct Judge {
    benches: TypeIdHashMap<Bench>,
    pub(crate) faults: Faults,
    /// What all of them read, and `Dice`, `Findings` and `Seat`.
    pub(crate) access: FilteredAccessSet,
}

impl Judge {
    pub(crate) fn new(world: &mut World) -> Self {
        let mut access = FilteredAccessSet::new();
        access.add_resource_read(world.register_component::<Dice>());
        access.add_resource_read(world.register_component::<Findings>());
        access.add(world.query::<&Seat>().component_access().clone());
        let mut benches = TypeIdHashMap::<Bench>::default();

        let faults = world.resource::<Faults>().clone();
        let mut book = world.resource_mut::<Rulebook>();
        if std::mem::replace(&mut book.is_lent, true) {
            world.resource::<Findings>().error(
                "a check, guard or modifier has a `May` parameter, so it would have to run itself",
                "Redirect with `Act::instead`, or call a function that both checks share.",
            );
            return Self { benches, faults, access };
        }
        for (index, rule) in book.rules.iter().enumerate() {
            benches.entry(rule.kind).or_default().rule = Some((index, rule.module.clone()));
        }
        let mut specs = book.clauses.clone();
        specs.sort_by(|a, b| rank(a).cmp(&rank(b)));
        for spec in specs {
            let mut clause = (spec.make)();
            if benches.get(&spec.kind).is_none_or(|bench| bench.rule.is_none()) {
                world.resource::<Findings>().warning(
                    format!(
                        "`{}` guards or modifies the action `{}`, which has no rule",
                        short_name(&clause.name()),
                        short_name(spec.action)
                    ),
                    "Add the plugin that has the rule, or remove this.",
                );
            }
            access.extend(clause.initialize(world).to_filtered_access_set().into_owned());
            if clause.has_deferred() {
                world.resource::<Findings>().error(
                    format!(
                        "`{}` takes `Commands`, but it only judges the action `{}`",
                        short_name(&clause.name()),
                        short_name(spec.action)
                    ),
                    "Checks, guards and modifiers may only read. Make changes in the rule's apply.",
                );
            }
            benches.entry(spec.kind).or_default().clauses.push((spec.module, clause));
        }
        world.resource_mut::<Rulebook>().is_lent = false;
        Self { benches, faults, access }
    }

    /// Modifies, checks and redirects `action` in place, and returns the index of its rule.
    pub(crate) fn judge(
        &mut self,
        action: &mut AnyAction,
        context: &Context,
        world: &World,
    ) -> Result<usize, Refusal> {
        // SAFETY: every clause is a read-only system, and `&World` allows all reads.
        unsafe { self.judge_in(action, context, world.as_unsafe_world_cell_readonly()) }
    }

    /// # Safety
    /// `world` must allow `self.access`.
    unsafe fn judge_in(
        &mut self,
        action: &mut AnyAction,
        context: &Context,
        world: UnsafeWorldCell,
    ) -> Result<usize, Refusal> {
        let broken = |problem: String, cure: &str| {
            // SAFETY: `self.access` has this resource.
            if let Some(findings) = unsafe { world.get_resource::<Findings>() } {
                findings.error(problem.clone(), cure);
            }
            Refusal::from(RefereeRefusal::Broken(problem))
        };
        let mut trail = Vec::new();
        'redirected: for _ in 0..=MOST_REDIRECTS {
            let bench = self.benches.get_mut(&action.kind());
            let Some(Bench { rule: Some((index, owner)), clauses }) = bench else {
                let problem = format!("the action `{}` has no rule", action.type_name());
                return Err(broken(problem, "Register one with `app.add_rule`."));
            };
            if let Some(owner) = owner.as_ref().filter(|owner| !owner.is_running()) {
                return Err(RefereeRefusal::ModuleStopped(owner.name().to_owned()).into());
            }
            for (module, clause) in clauses {
                if module.as_ref().is_some_and(|module| !module.is_running()) {
                    continue;
                }
                // SAFETY: `self.access` includes every clause's.
                let error = match Faults::catch(|| unsafe { clause.run(action, context, world) }) {
                    Ok(Ok(verdict)) => verdict.map(|()| None)?,
                    Ok(Err(RunSystemError::Skipped(_))) => {
                        return Err(RefereeRefusal::NotNow.into());
                    }
                    Ok(Err(RunSystemError::Failed(error))) => Some(error.to_string()),
                    Err(panic) => Some(panic),
                };
                if let Some(error) = error {
                    self.faults.add(module.as_ref(), &clause.name(), &error);
                    return Err(RefereeRefusal::Broken(format!(
                        "`{}` has failed",
                        short_name(&clause.name())
                    ))
                    .into());
                }
                if !context.consequences.borrow().is_empty() {
                    context.consequences.take();
                    let problem = format!("`{}` queues a consequence", short_name(&clause.name()));
                    return Err(broken(problem, "Only a rule's apply can call `Act::then`."));
                }
                if let Some(other) = context.redirect.take() {
                    trail.push(std::mem::replace(action, other));
                    continue 'redirected;
                }
            }
            context.cost.set(crate::Turn::COST);
            return Ok(*index);
        }
        let trail: Vec<_> = trail.iter().map(AnyAction::type_name).collect();
        let problem = format!("redirects go round in a circle: {}", trail.join(" -> "));
        Err(broken(problem, "Let one of these checks accept or refuse the action."))
    }
}

/// Not the order of registration, which would follow the order of plugins.
fn rank(spec: &ClauseSpec) -> (Stage, Option<&str>) {
    (spec.stage, spec.module.as_ref().map(ModuleHandle::name))
}

/// Asks "may I?" without acting. Brains, rules' applies and any system can take it.
///
/// It reads whatever the game's checks read, so a system that has it cannot also write those things.
pub struct May<'w, 's> {
    judge: &'s mut Judge,
    world: UnsafeWorldCell<'w>,
}

impl May<'_, '_> {
    /// What the referee would apply if `actor` did this now, after modifiers and redirects, or why
    /// it would refuse. Whose turn it is plays no part.
    pub fn ask(
        &mut self,
        actor: impl Into<Option<Entity>>,
        action: impl Into<AnyAction>,
    ) -> Result<AnyAction, Refusal> {
        let mut action = action.into();
        // SAFETY: `init_access` declared `judge.access`, which has this resource.
        let dice = unsafe { self.world.get_resource::<Dice>() }.copied().unwrap_or_default();
        let actor = actor.into();
        // SAFETY: `judge.access` has this component too.
        let seat =
            actor.and_then(|actor| unsafe { self.world.get_entity(actor).ok()?.get::<Seat>() });
        let context = Context::new(actor, seat.copied(), dice, [0; 3]);
        // SAFETY: `init_access` declared `judge.access`.
        unsafe { self.judge.judge_in(&mut action, &context, self.world) }?;
        Ok(action)
    }
}

// SAFETY: `init_access` declares all that the judge reads, and panics on a conflict as Bevy's own
// parameters do.
unsafe impl SystemParam for May<'_, '_> {
    type State = Judge;
    type Item<'w, 's> = May<'w, 's>;

    fn init_state(world: &mut World) -> Judge {
        Judge::new(world)
    }

    fn init_access(
        judge: &Judge,
        system: &mut SystemMeta,
        declared: &mut SystemAccess,
        _: &mut World,
    ) {
        let declared = declared.require_shared_access::<Self>(system);
        assert!(
            declared.is_compatible(&judge.access),
            "`{}` takes `May` and also writes something that a check reads. Put the two \
             parameters into a `ParamSet`.",
            system.name()
        );
        declared.extend(judge.access.clone());
    }

    unsafe fn get_param<'w, 's>(
        judge: &'s mut Judge,
        _: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Result<May<'w, 's>, SystemParamValidationError> {
        Ok(May { judge, world })
    }
}

// SAFETY: every clause is a read-only system.
unsafe impl ReadOnlySystemParam for May<'_, '_> {}
