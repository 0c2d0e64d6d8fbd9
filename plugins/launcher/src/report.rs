use std::collections::BTreeMap;

use bevy::prelude::*;
use serde_json::json;
use troupe_modules::Modules;
use troupe_referee::{Dice, GameWorldExt, Ids, Outcome, Progress, Seats, StateError, StepTimed};

use crate::exit::Run;

/// Step times in milliseconds, in buckets under 1% wide, so that a long soak takes no more memory.
#[derive(Resource, Default)]
pub(crate) struct StepTimes {
    /// Counts by the upper half of an `f32`'s bits, which sort as the numbers do.
    buckets: BTreeMap<u32, u64>,
    max: f64,
    total: f64,
}

impl StepTimes {
    fn percentile(&self, percent: u64) -> f64 {
        let rank = (self.buckets.values().sum::<u64>() * percent).div_ceil(100);
        let mut counted = 0;
        let bucket = self.buckets.iter().find(|&(_, count)| {
            counted += count;
            counted >= rank
        });
        bucket.map_or(0.0, |(&bits, _)| f32::from_bits(bits << 16).into())
    }
}

pub(crate) fn time_steps(mut steps: MessageReader<StepTimed>, mut times: ResMut<StepTimes>) {
    for StepTimed(took) in steps.read() {
        let millis = took.as_secs_f64() * 1000.0;
        *times.buckets.entry((millis as f32).to_bits() >> 16).or_default() += 1;
        times.max = times.max.max(millis);
        times.total += millis;
    }
}

pub(crate) fn to_json(world: &World) -> Result<String, StateError> {
    let progress = world.resource::<Progress>();
    let times = world.resource::<StepTimes>();
    let rounded = |millis: f64| (millis * 10_000.0).round() / 10_000.0;
    let modules = world.resource::<Modules>().iter();
    let report = json!({
        "game": world.resource::<Run>().game,
        "seed": (!world.resource::<Seats>().is_guest()).then(|| world.resource::<Dice>().seed()),
        "steps": progress.steps,
        "ticks": progress.ticks,
        "actions": progress.actions,
        "inputs": progress.inputs,
        "entities": world.resource::<Ids>().count(),
        "checksum": world.snapshot()?.checksum().to_string(),
        "outcome": world.get_resource::<Outcome>(),
        "modules": modules.map(|module| (module.name(), module.state())).collect::<BTreeMap<_, _>>(),
        "step_ms": {
            "p50": rounded(times.percentile(50)),
            "p99": rounded(times.percentile(99)),
            "max": rounded(times.max),
            "total": rounded(times.total),
        },
    });
    Ok(report.to_string())
}
