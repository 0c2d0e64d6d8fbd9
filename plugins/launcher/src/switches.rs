//! `--modules`, `--chain`, `--on`, `--off` and `--bot`.

use bevy::prelude::*;
use troupe_content::text;
use troupe_modules::{Chains, ModuleState, Modules};
use troupe_referee::Seats;

use crate::{LaunchError, Options};

/// The module that `--bot` switches on, if the game has it.
const AUTOPILOT: &str = "autopilot";

pub(crate) fn start_chain(world: &mut World, options: &Options) -> Result<(), LaunchError> {
    let Options { modules: file, chain: name, .. } = options;
    if let Some(path) = file {
        let chains = Chains::parse(&path.display().to_string(), &text::read(path, "chains")?)?;
        chains.check(world.resource())?;
        world.insert_resource(chains);
    }
    let chains = world.resource::<Chains>();
    let chain = match name {
        Some(name) => Some(
            chains.get(name).map_err(|error| LaunchError::usage(format!("--chain: {error}")))?,
        ),
        None => chains.iter().next().filter(|_| file.is_some()),
    };
    Ok(chain
        .cloned()
        .map_or(Ok(()), |chain| world.resource_mut::<Modules>().start_chain(&chain))?)
}

pub(crate) fn switch_modules(world: &mut World, options: &Options) -> Result<(), LaunchError> {
    let Options { off, on, bot, .. } = options;
    if let Some(name) = off.iter().find(|&name| on.contains(name)) {
        return Err(LaunchError::usage(format!(
            "{name:?} is given to both --on and --off. Keep one."
        )));
    }
    let modules = world.resource::<Modules>();
    let wanted: Vec<_> = on
        .iter()
        .map(String::as_str)
        .chain(bot.then_some(AUTOPILOT))
        .filter_map(|name| modules.get(name))
        .collect();
    let mut pairs = wanted.iter().flat_map(|a| wanted.iter().map(move |b| (a, b)));
    if let Some((a, b)) = pairs.find(|(a, b)| a.name() < b.name() && a.family() == b.family()) {
        return Err(LaunchError::usage(format!(
            "{:?} and {:?} are alternatives, and cannot both be on. Keep one.",
            a.name(),
            b.name()
        )));
    } else if *bot && off.iter().any(|name| name == AUTOPILOT) {
        return Err(LaunchError::usage("--bot needs the autopilot on. Leave out one of the two."));
    }
    let has_autopilot =
        *bot && world.resource_mut::<Modules>().switch(AUTOPILOT, ModuleState::On).is_ok();
    if *bot && !has_autopilot {
        world.resource_mut::<Seats>().set_bots(true);
    }
    for (names, state) in [(off, ModuleState::Off), (on, ModuleState::On)] {
        for name in names {
            let switched = world.resource_mut::<Modules>().switch(name, state);
            switched.map_err(|error| LaunchError::usage(format!("--{state}: {error}")))?;
        }
    }
    Ok(())
}
