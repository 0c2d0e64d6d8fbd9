//! A stretch of play with no jump in it, and how to run it again.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*};
use troupe_flow::clear_channels;
use troupe_modules::{ModuleState, switch_now};
use troupe_referee::{
    Checksum, GameWorldExt, Ids, Progress, Restored, SeatInput, Snapshot, StateError, repeat_step,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Divergence, History, HistoryError};

/// Steps that take less than this to run again are not worth a keyframe.
const LONG_WAY: Duration = Duration::from_millis(20);

/// The states of the modules that take part in steps.
pub(crate) type Switches = Arc<[(String, ModuleState)]>;
pub(crate) type Checksums = Vec<(String, Checksum)>;

/// Everything from outside that went into one step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StepRecord {
    pub(crate) inputs: Arc<[SeatInput]>,
    pub(crate) switches: Switches,
    /// A hash of the counters after it. It costs nothing, and shows most divergences at once.
    pub(crate) pulse: u16,
}

impl StepRecord {
    fn size(&self) -> usize {
        let action_size =
            |input: &SeatInput| input.action.as_ref().map_or(0, |action| action.bytes.len());
        size_of::<Self>()
            + self
                .inputs
                .iter()
                .map(|input| size_of::<SeatInput>() + action_size(input))
                .sum::<usize>()
    }
}

pub(crate) fn pulse(&Progress { ticks, actions, inputs, .. }: &Progress, ids: &Ids) -> u16 {
    let counters = [ticks, actions, inputs, ids.count() as u64];
    xxh3_64(counters.map(u64::to_le_bytes).as_flattened()) as u16
}

pub(crate) fn set_switches(world: &mut World, switches: &Switches) {
    switch_now(world, switches.iter().map(|(name, state)| (name.as_str(), *state)));
}

/// The whole game after a step.
pub(crate) struct Keyframe {
    pub(crate) step: u64,
    pub(crate) is_over: bool,
    pub(crate) switches: Switches,
    pub(crate) snapshot: Snapshot,
}

pub(crate) struct Tape {
    /// The steps after the first keyframe.
    steps: VecDeque<StepRecord>,
    /// By step. There is always one.
    pub(crate) keyframes: BTreeMap<u64, Arc<Keyframe>>,
    pub(crate) checks: BTreeMap<u64, Checksums>,
    /// The state whose type has changed since, so that its checksums say nothing.
    reshaped: BTreeSet<String>,
    first: u64,
    step_bytes: usize,
    keyframe_bytes: usize,
}

impl Tape {
    pub(crate) fn new(start: Arc<Keyframe>) -> Self {
        let mut tape = Self {
            steps: default(),
            keyframes: default(),
            checks: default(),
            reshaped: default(),
            first: start.step,
            step_bytes: 0,
            keyframe_bytes: 0,
        };
        tape.keep(start);
        tape
    }

    pub(crate) fn first(&self) -> u64 {
        self.first
    }

    pub(crate) fn last(&self) -> u64 {
        self.first + self.steps.len() as u64
    }

    pub(crate) fn size(&self) -> usize {
        self.step_bytes + self.keyframe_bytes
    }

    pub(crate) fn get(&self, step: u64) -> Option<&StepRecord> {
        self.steps.get(usize::try_from(step.checked_sub(self.first + 1)?).ok()?)
    }

    pub(crate) fn latest_switches(&self) -> &Switches {
        self.steps
            .back()
            .map_or_else(|| &self.keyframes[&self.first].switches, |last| &last.switches)
    }

    /// The step of the latest keyframe that is not after `step`.
    pub(crate) fn keyframe_before(&self, step: u64) -> u64 {
        self.keyframes.range(..=step).next_back().map_or(self.first, |(&step, _)| step)
    }

    pub(crate) fn push(&mut self, record: StepRecord) {
        self.step_bytes += record.size();
        self.steps.push_back(record);
    }

    pub(crate) fn keep(&mut self, keyframe: Arc<Keyframe>) {
        self.forget_keyframe(keyframe.step);
        self.keyframe_bytes += keyframe.snapshot.size();
        self.keyframes.insert(keyframe.step, keyframe);
    }

    fn forget_keyframe(&mut self, step: u64) {
        self.keyframe_bytes -= self.keyframes.remove(&step).map_or(0, |old| old.snapshot.size());
    }

    /// Forgets all that came after a step.
    pub(crate) fn truncate(&mut self, last: u64) {
        while self.last() > last.max(self.first) {
            self.forget_keyframe(self.last());
            self.step_bytes -= self.steps.pop_back().map_or(0, |record| record.size());
        }
    }

    /// Thins out old keyframes, which only makes going back slower. If that is not enough, forgets
    /// the oldest steps. It always keeps what leads to `now`.
    pub(crate) fn shrink_to(&mut self, budget: usize, now: u64) {
        while self.size() > budget {
            let steps: Vec<u64> = self.keyframes.keys().copied().collect();
            if steps.len() > 4 && self.step_bytes < budget / 2 {
                steps[1..steps.len() * 3 / 4]
                    .iter()
                    .step_by(2)
                    .for_each(|&step| self.forget_keyframe(step));
            } else if let Some(&second) = steps.get(1).filter(|&&second| second <= now) {
                self.forget_keyframe(self.first);
                let old = self.steps.drain(..(second - self.first) as usize);
                self.step_bytes -= old.map(|record| record.size()).sum::<usize>();
                self.first = second;
            } else {
                break;
            }
        }
    }

    /// Takes the game to a step of this tape, unheard by Output. After an error it is as it was.
    pub(crate) fn seek(&mut self, world: &mut World, target: u64) -> Result<(), HistoryError> {
        // A spoiled state cannot be kept, and there is nothing in it to go back to.
        let before = History::keyframe(world).ok();
        let from = self.keyframe_before(target);
        let sought = History::unrecorded(world, |world| {
            restore(world, &self.keyframes[&from])?;
            if !self.checks.is_empty() {
                self.reshaped
                    .extend(world.snapshot()?.differences(&self.keyframes[&from].snapshot));
            }
            let replayed = if world.resource::<Progress>().steps == from {
                self.repeat(world, from, target)
            } else {
                let reason = format!("it is not that of step {from}");
                Err(StateError::Format { name: "troupe.progress".to_owned(), reason }.into())
            };
            replayed.or_else(|error| {
                before
                    .map_or(Ok(()), |before| restore(world, &before))
                    .map_err(HistoryError::from)
                    .and(Err(error))
            })
        });
        if from < target {
            clear_channels(world);
            world.write_message(Restored);
        }
        sought
    }

    /// Runs the steps from a keyframe. On a long way it keeps others, for the next undo or seek.
    fn repeat(&mut self, world: &mut World, from: u64, target: u64) -> Result<(), HistoryError> {
        let mut last_kept = Instant::now();
        for step in from + 1..=target {
            clear_channels(world);
            self.repeat_next(world, from)?;
            // Of a recording, only a step with checksums is known to be right.
            let is_worth_it = match self.checks.is_empty() {
                true => (target - step).is_power_of_two() && target - step >= 4,
                false => self.checks.contains_key(&step),
            };
            if is_worth_it
                && last_kept.elapsed() >= LONG_WAY
                && self.size() < world.resource::<History>().budget
            {
                self.keep(History::keyframe(world)?);
                last_kept = Instant::now();
            }
        }
        Ok(())
    }

    /// Runs the step after the present one, and compares it with the record. The game is known to
    /// have been right after the step `known_good`.
    pub(crate) fn repeat_next(
        &self,
        world: &mut World,
        known_good: u64,
    ) -> Result<(), HistoryError> {
        let differs_at = world.resource::<Progress>().steps + 1;
        let checked = self.checks.range(..differs_at).next_back().map_or(0, |(&step, _)| step);
        let mut divergence = Divergence {
            same_until: checked.max(known_good),
            differs_at,
            states: Vec::new(),
            stalled: None,
        };
        // Past a wrong pulse, it goes on to the next checksums, which say what differs.
        for step in differs_at..=self.last() {
            let Some(record) = self.get(step) else { break };
            set_switches(world, &record.switches);
            divergence.stalled = repeat_step(world, &record.inputs).err();
            if divergence.stalled.is_some() {
                break;
            }
            let check = self.checks.get(&step);
            if let Some(expected) = check {
                let expected = expected.iter().map(|(name, checksum)| (name.as_str(), *checksum));
                divergence.states = Checksum::differences(world.snapshot()?.checksums(), expected);
                divergence.states.retain(|name| !self.reshaped.contains(name));
            }
            if step == differs_at
                && divergence.states.is_empty()
                && pulse(world.resource(), world.resource()) == record.pulse
            {
                return Ok(());
            } else if check.is_some() || self.checks.range(step..).next().is_none() {
                break;
            }
        }
        Err(divergence.into())
    }
}

fn restore(world: &mut World, keyframe: &Keyframe) -> Result<(), StateError> {
    world.restore(&keyframe.snapshot)?;
    set_switches(world, &keyframe.switches);
    Ok(())
}
