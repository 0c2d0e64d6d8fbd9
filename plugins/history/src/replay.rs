use std::path::{Path, PathBuf};

use bevy::{platform::time::Instant, prelude::*};
use troupe_modules::{KeepAwake, Modules};
use troupe_referee::{Clock, Pace, Progress, Status, StepTimed};

use crate::{
    FileError, History, HistoryError, HistoryNotice, autosave, format, recorder,
    tape::Tape,
    world_ext::{in_file, with_path},
};

/// A turn is a second of game time, which is slow to watch.
const TURN_BASED_SPEED: f64 = 6.0;

/// A recording is being shown. The resource exists until it is stopped or a game is started.
///
/// A position counts the recorded steps, so it goes on rising across the player's undos and restarts.
#[derive(Resource)]
pub struct Replay {
    /// Whether it stands still.
    pub paused: bool,
    /// How fast it runs; 1 is the usual pace. With `Pace::flat_out` it runs as fast as it can.
    pub speed: f64,
    path: PathBuf,
    tapes: Vec<Tape>,
    current: usize,
    /// The step at which the game was last taken from a snapshot.
    known_good: u64,
    position: u64,
    /// Game time, in seconds, that is due to be played.
    credit: f64,
    is_repeatable: bool,
    failure: Option<String>,
}

impl Replay {
    /// How many of the recorded steps lie behind.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// How many steps are recorded.
    pub fn length(&self) -> u64 {
        self.tapes.iter().map(length).sum()
    }

    /// Whether it was made under this build's rules and content. If not, it does not play, and
    /// seeking goes to its snapshots.
    pub fn is_repeatable(&self) -> bool {
        self.is_repeatable
    }

    /// Why it has stopped before its end.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    fn seek(&mut self, world: &mut World, position: u64) -> Result<(), HistoryError> {
        let (mut index, mut before) = (0, 0);
        while index + 1 < self.tapes.len() && position > before + length(&self.tapes[index]) {
            before += length(&self.tapes[index]);
            index += 1;
        }
        let tape = &mut self.tapes[index];
        let step = tape.first().saturating_add(position - before).min(tape.last());
        let known_good = tape.keyframe_before(step);
        let step = if self.is_repeatable { step } else { known_good };
        tape.seek(world, step).map_err(|error| in_file(error, &self.path))?;
        (self.current, self.known_good, self.position) =
            (index, known_good, before + step - tape.first());
        self.failure = (!self.is_repeatable).then(|| with_path(&self.path, OTHER_RULES));
        Ok(())
    }

    /// Plays the next step or jump, and says whether there was one.
    fn advance(&mut self, world: &mut World) -> Result<bool, HistoryError> {
        let tape = &self.tapes[self.current];
        if world.resource::<Progress>().steps < tape.last() {
            let began = Instant::now();
            tape.repeat_next(world, self.known_good)?;
            self.position += 1;
            world.write_message(StepTimed(began.elapsed()));
        } else if let Some(next) = self.tapes.get_mut(self.current + 1) {
            next.seek(world, next.first())?;
            (self.current, self.known_good) = (self.current + 1, next.first());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn play(&mut self, world: &mut World) -> Result<Status, HistoryError> {
        let (pace, clock, began) =
            (world.resource::<Pace>().clone(), *world.resource::<Clock>(), Instant::now());
        let usual = if clock == Clock::Turns { TURN_BASED_SPEED } else { 1.0 };
        // Time that could not be played is not saved up.
        self.credit = self.credit.min(0.0)
            + world.resource::<Time<Virtual>>().delta_secs_f64() * self.speed * usual;
        for played in 0..pace.steps_per_frame {
            let Progress { steps, ticks, .. } = *world.resource();
            if pace.stop_at.is_some_and(|last| steps >= last) {
                return Ok(Status::Stopped);
            } else if (self.credit <= 0.0 && !pace.flat_out)
                || (played > 0 && began.elapsed() >= pace.budget)
            {
                break;
            }
            let tape = self.current;
            if !self.advance(world)? {
                return Ok(Status::Stopped);
            } else if tape == self.current {
                self.credit -=
                    clock.duration(world.resource::<Progress>().ticks - ticks).as_secs_f64();
            }
        }
        let ahead = -self.credit / clock.duration(1).as_secs_f64();
        if clock != Clock::Turns && !pace.flat_out {
            world.resource_mut::<Pace>().step_shown = (1.0 - ahead as f32).clamp(0.0, 1.0);
        }
        Ok(Status::Running)
    }
}

pub(crate) const OTHER_RULES: &str =
    "it was recorded under other rules or content, so only its snapshots can be opened.";

fn length(tape: &Tape) -> u64 {
    tape.last() - tape.first()
}

pub(crate) fn start(world: &mut World, path: &Path) -> Result<(), HistoryError> {
    let contents = format::read(world, path).map_err(|problem: FileError| problem.at(path))?;
    let mut tapes = contents.earlier;
    tapes.push(contents.last);
    let mut replay = Replay {
        paused: false,
        speed: 1.0,
        path: path.to_owned(),
        tapes,
        current: 0,
        known_good: 0,
        position: 0,
        credit: 0.0,
        is_repeatable: contents.is_repeatable,
        failure: None,
    };
    recorder::stop(world)?;
    replay.seek(world, 0)?;
    if !contents.is_whole {
        let cut_off = format!(
            "it was never closed. It ends after {} steps, and the last few have no checksum.",
            replay.length()
        );
        HistoryNotice::warning(world, with_path(path, &cut_off));
    }
    world.insert_resource(replay);
    world.resource_mut::<History>().is_repeating = true;
    world.resource_mut::<Pace>().scripted = true;
    Ok(())
}

pub(crate) fn seek(world: &mut World, position: u64) -> Result<(), HistoryError> {
    let sought =
        world.try_resource_scope(|world, mut replay: Mut<Replay>| replay.seek(world, position));
    sought.unwrap_or(Err(HistoryError::NotPlaying))
}

/// Ends any replay, and begins the history anew with the game as it is.
pub(crate) fn stop(world: &mut World) {
    let was_replaying = world.remove_resource::<Replay>().is_some();
    world.resource_mut::<History>().is_repeating = false;
    world.resource_mut::<Pace>().scripted = false;
    History::cut(world);
    autosave::discard(world);
    if was_replaying {
        autosave::open(world, false);
    }
}

pub(crate) fn play(world: &mut World) {
    let status = world.resource_scope(|world, mut replay: Mut<Replay>| {
        let is_paused = replay.paused
            || world.resource::<Pace>().paused
            || world.resource::<Modules>().is_game_paused();
        world.resource_mut::<Pace>().step_shown = 1.0;
        if is_paused || replay.failure.is_some() {
            return Status::Stopped;
        }
        replay.play(world).unwrap_or_else(|error| {
            replay.failure = Some(in_file(error, &replay.path).to_string());
            Status::Stopped
        })
    });
    if world.resource_mut::<Status>().set_if_neq(status) || status == Status::Running {
        world.write_message(KeepAwake);
    }
}
