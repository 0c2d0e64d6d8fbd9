//! The running game's past: kept for undo, and passed on to whatever writes it down.

use std::{ops::RangeInclusive, sync::Arc, time::Duration};

use bevy::{platform::time::Instant, prelude::*};
use troupe_modules::{Findings, ModuleHandle, Shortcut};
use troupe_referee::{
    Applied, GameEvent, GameWorldExt, Ids, Outcome, Progress, SeatInput, StateError,
};

use crate::{
    HistoryError,
    autosave::journal::{self, Journal},
    edition::Edition,
    recorder::{self, Recorder},
    tape::{Keyframe, StepRecord, Switches, Tape, pulse, set_switches},
    verify::{self, Verifier},
};

/// A keyframe is taken after a multiple of this many steps, ...
const STRIDE: u64 = 32;
/// ... once this many times what the last one took has passed, which keeps them under 2% of a run, ...
const REST: u32 = 60;
/// ... and at least this long, since nobody notices a rewind that repeats so little.
const SHORTEST_REST: Duration = Duration::from_millis(10);

/// The steps that the game can go back to.
#[derive(Resource)]
pub struct History {
    /// How many bytes of snapshots and inputs are kept. It is 64 MiB by default.
    pub budget: usize,
    /// Whether undo, redo and rewind are allowed. Loading always is.
    pub allows_undo: bool,
    /// Takes checksums every so many steps, and not as often as is cheap. With 1, a replay names
    /// the very step in which it begins to differ.
    pub checksum_every: Option<u64>,
    /// Whether notices, the offer to continue and the replay bar are drawn. Clear it to draw your own.
    pub shows_ui: bool,
    tape: Option<Tape>,
    /// The last step that holds a final action.
    floor: u64,
    /// Set while steps are being run again, which is nothing new.
    pub(crate) is_repeating: bool,
    last_keyframe: (u64, Instant, Duration),
}

impl Default for History {
    fn default() -> Self {
        Self {
            budget: 64 << 20,
            allows_undo: true,
            checksum_every: None,
            shows_ui: true,
            tape: None,
            floor: 0,
            is_repeating: false,
            last_keyframe: (0, Instant::now(), Duration::ZERO),
        }
    }
}

/// What has just happened, for a file.
#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    /// The game has started, or jumped.
    Cut(&'a Arc<Keyframe>),
    Step(&'a StepRecord),
    /// A keyframe of the step that was just entered, and what taking one costs.
    Keyframe(&'a Arc<Keyframe>, Duration),
}

impl History {
    /// The steps that rewind can reach. The end is past the present one after an undo.
    pub fn reach(&self) -> RangeInclusive<u64> {
        self.tape.as_ref().map_or(0..=0, |tape| tape.first().max(self.floor)..=tape.last())
    }

    /// Whether the running step is one that a rewind is repeating.
    pub fn is_repeating(&self) -> bool {
        self.is_repeating
    }

    /// How many bytes are in use.
    pub fn size(&self) -> usize {
        self.tape.as_ref().map_or(0, Tape::size)
    }

    /// The steps, in order, in which a human did something.
    pub(crate) fn moves(&self, steps: RangeInclusive<u64>) -> impl DoubleEndedIterator<Item = u64> {
        let is_move = |record: &StepRecord| record.inputs.iter().any(|input| !input.is_by_bot);
        steps.filter(move |&step| {
            self.tape.as_ref().and_then(|tape| tape.get(step)).is_some_and(is_move)
        })
    }

    pub(crate) fn switches(world: &World) -> Switches {
        world.resource::<Self>().switches_of(&Edition::roster(world).modules)
    }

    /// Steps share one list for as long as nothing is switched.
    fn switches_of(&self, modules: &[ModuleHandle]) -> Switches {
        let known = self.tape.as_ref().map(Tape::latest_switches).filter(|known| {
            modules.iter().map(ModuleHandle::state).eq(known.iter().map(|&(_, state)| state))
        });
        known.cloned().unwrap_or_else(|| {
            modules.iter().map(|module| (module.name().to_owned(), module.state())).collect()
        })
    }

    pub(crate) fn keyframe(world: &mut World) -> Result<Arc<Keyframe>, StateError> {
        Ok(Arc::new(Keyframe {
            step: world.resource::<Progress>().steps,
            is_over: world.contains_resource::<Outcome>(),
            switches: Self::switches(world),
            snapshot: world.snapshot()?,
        }))
    }

    pub(crate) fn unrecorded<R>(world: &mut World, repeat: impl FnOnce(&mut World) -> R) -> R {
        let was_repeating = std::mem::replace(&mut world.resource_mut::<Self>().is_repeating, true);
        let result = repeat(world);
        world.resource_mut::<Self>().is_repeating = was_repeating;
        result
    }

    pub(crate) fn rewind(world: &mut World, step: u64) -> Result<(), HistoryError> {
        let mut history = world.resource_mut::<Self>();
        let (first, last) = history.reach().into_inner();
        if history.is_repeating {
            return Err(HistoryError::NotPlaying);
        } else if !history.allows_undo {
            return Err(HistoryError::Forbidden);
        } else if step < history.floor {
            return Err(HistoryError::Final);
        }
        let tape = history.tape.take_if(|_| (first..=last).contains(&step));
        let mut tape = tape.ok_or(HistoryError::OutOfReach(first, last))?;
        let sought = tape.seek(world, step);
        world.resource_mut::<Self>().tape = Some(tape);
        sought?;
        let keyframe = Self::keyframe(world)?;
        world.resource_mut::<Self>().last_keyframe.0 = step;
        pass_on(world, Entry::Cut(&keyframe));
        Ok(())
    }

    /// Starts the history afresh from the present state.
    pub(crate) fn cut(world: &mut World) {
        with_keyframe(world, |world, keyframe| {
            let mut history = world.resource_mut::<Self>();
            (history.tape, history.floor) = (Some(Tape::new(keyframe.clone())), 0);
            pass_on(world, Entry::Cut(keyframe));
        });
    }
}

pub(crate) fn listen(world: &mut World, event: GameEvent) {
    let at = *world.resource::<Shortcuts>();
    match event {
        GameEvent::Started if world.contains_resource::<crate::Replay>() => {
            crate::replay::stop(world)
        }
        GameEvent::Stepped(inputs) => note_step(world, &at, inputs),
        _ if world.resource::<History>().is_repeating
            || world.resource::<troupe_referee::Seats>().is_guest() => {}
        GameEvent::Started | GameEvent::Restored => History::cut(world),
        GameEvent::Abandoned => take_back_step(world),
    }
    if at.verifier.get(world).is_some() {
        verify::listen(world, event);
    }
}

fn take_back_step(world: &mut World) {
    let (completed, switches) = (world.resource::<Progress>().steps - 1, History::switches(world));
    let mut tape = world.resource_mut::<History>().tape.take();
    // If this fails the state stays spoiled, which the referee reports.
    let _ = tape.as_mut().map(|tape| tape.seek(world, completed));
    world.resource_mut::<History>().tape = tape;
    set_switches(world, &switches);
}

/// What it takes to note a step.
#[derive(Resource, Clone, Copy, FromWorld)]
pub(crate) struct Shortcuts {
    history: Shortcut<History>,
    edition: Shortcut<Edition>,
    progress: Shortcut<Progress>,
    ids: Shortcut<Ids>,
    outcome: Shortcut<Outcome>,
    recorder: Shortcut<Recorder>,
    journal: Shortcut<Journal>,
    verifier: Shortcut<Verifier>,
}

fn note_step(world: &mut World, at: &Shortcuts, inputs: &Arc<[SeatInput]>) {
    let history = at.history.read(world);
    if history.is_repeating {
        return;
    }
    let (progress, edition) = (at.progress.read(world), at.edition.read(world));
    let record = StepRecord {
        inputs: inputs.clone(),
        switches: history.switches_of(&edition.roster_in(world).modules),
        pulse: pulse(progress, at.ids.read(world)),
    };
    let (step, finals) = (progress.steps, &edition.final_actions);
    let applied = || world.resource::<Messages<Applied>>().iter_current_update_messages();
    let is_final =
        !finals.is_empty() && applied().any(|applied| finals.contains(&applied.action.kind()));
    if at.recorder.get(world).is_some() || at.journal.get(world).is_some() {
        pass_on(world, Entry::Step(&record));
    }
    let is_over = at.outcome.get(world).is_some();

    let history = at.history.write(world).into_inner();
    history.floor = if is_final { step } else { history.floor };
    // After an undo, what was undone stays until the game goes another way.
    if let Some(tape) = history.tape.as_mut().filter(|tape| tape.get(step) != Some(&record)) {
        tape.truncate(step - 1);
        tape.push(record);
    }
    let (last_step, last_time, cost) = history.last_keyframe;
    let is_due = match history.checksum_every {
        Some(every) => step.is_multiple_of(every),
        None => {
            step.saturating_sub(last_step).is_multiple_of(STRIDE)
                && last_time.elapsed() >= SHORTEST_REST.max(cost * REST)
        }
    };
    if is_due || is_over {
        with_keyframe(world, |world, keyframe| {
            let history = world.resource_mut::<History>().into_inner();
            if let Some(tape) = &mut history.tape {
                tape.keep(keyframe.clone());
                tape.shrink_to(history.budget, step);
            }
            pass_on(world, Entry::Keyframe(keyframe, cost));
        });
    }
}

fn with_keyframe(world: &mut World, use_it: impl FnOnce(&mut World, &Arc<Keyframe>)) {
    let began = Instant::now();
    let keyframe = History::keyframe(world);
    let cost = began.elapsed();
    match keyframe {
        Ok(keyframe) => use_it(world, &keyframe),
        Err(error) => world.resource::<Findings>().error(
            format!("the game cannot be saved or undone: {error}"),
            "Use serde's plain derives on that type.",
        ),
    }
    world.resource_mut::<History>().last_keyframe =
        (world.resource::<Progress>().steps, Instant::now(), cost);
}

fn pass_on(world: &mut World, entry: Entry) {
    recorder::note(world, entry);
    journal::note(world, entry);
}
