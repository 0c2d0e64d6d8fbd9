//! Proves, step by step, that the registered state is all that the game depends on.

use bevy::prelude::*;
use troupe_flow::clear_channels;
use troupe_modules::Findings;
use troupe_referee::{
    GameEvent, GameWorldExt, Id, Pace, Progress, SeatInput, Snapshot, repeat_step,
};

use crate::{History, tape::set_switches};

/// A twin that has run for long has built up the same hidden state as the game, so it is replaced.
const LONGEST_LIFE: u64 = 64;

type FreshApp = Box<dyn Fn() -> Result<App, String> + Send + Sync>;

#[derive(Resource)]
pub(crate) struct Verifier {
    fresh_app: FreshApp,
    /// A second game in the same state, and the steps that it has left.
    twin: Option<(World, u64)>,
    /// How many steps the last twin got. It doubles, so that short runs see several.
    life: u64,
}

/// Adding this moves an entity to the end of another table.
#[derive(Component)]
struct Reordered;

impl Verifier {
    pub(crate) fn new(fresh_app: FreshApp) -> Self {
        Self { fresh_app, twin: None, life: 1 }
    }

    fn follow(&mut self, world: &mut World, event: GameEvent) -> Result<(), String> {
        let snapshot = world.snapshot().map_err(|error| error.to_string())?;
        if let (GameEvent::Stepped(inputs), Some((mut twin, left))) = (event, self.twin.take()) {
            compare(world, &mut twin, inputs, &snapshot)?;
            self.twin = (left > 1).then_some((twin, left - 1));
        }
        if self.twin.is_none() {
            self.life = (self.life * 2).min(LONGEST_LIFE);
            let twin = self
                .make_twin(&snapshot)
                .map_err(|error| format!("a second app cannot be started: {error}"))?;
            self.twin = Some((twin, self.life));
        }
        Ok(())
    }

    fn make_twin(&self, snapshot: &Snapshot) -> Result<World, String> {
        let mut app = (self.fresh_app)()?;
        app.add_plugins(crate::HistoryPlugin).world().resource::<Findings>().silence();
        app.world_mut().remove_resource::<crate::Autosave>();
        app.world_mut().resource_mut::<Pace>().paused = true;
        app.world_mut().resource_mut::<History>().is_repeating = true;
        app.finish();
        app.cleanup();
        app.update();
        let mut twin = std::mem::take(app.world_mut());
        if twin.resource::<Findings>().has_errors() {
            return Err("its checks fail".to_owned());
        }
        twin.restore(snapshot).map_err(|error| error.to_string())?;
        // A load can put queries in any order, so this tries the one that is least like the usual.
        let mut query = twin.query::<(Entity, &Id)>();
        let entities: Vec<_> =
            query.iter(&twin).sort::<&Id>().rev().map(|(entity, _)| entity).collect();
        entities.into_iter().for_each(|entity| _ = twin.entity_mut(entity).insert(Reordered));
        Ok(twin)
    }
}

fn compare(
    world: &mut World,
    twin: &mut World,
    inputs: &[SeatInput],
    expected: &Snapshot,
) -> Result<(), String> {
    let step = world.resource::<Progress>().steps;
    let problem = |what: String| format!("step {step} does not repeat from a snapshot: {what}");
    set_switches(twin, &History::switches(world));
    clear_channels(twin);
    repeat_step(twin, inputs).map_err(|stalled| problem(stalled.to_string()))?;
    let differences = twin.snapshot().map_err(|error| error.to_string())?.differences(expected);
    let names: Vec<_> = differences.iter().map(|name| format!("{name:?}")).collect();
    if names.is_empty() {
        Ok(())
    } else {
        Err(problem(format!("this state differs: {}", names.join(", "))))
    }
}

pub(crate) fn listen(world: &mut World, event: GameEvent) {
    if matches!(event, GameEvent::Abandoned) {
        return;
    }
    let Some(mut verifier) = world.remove_resource::<Verifier>() else { return };
    match verifier.follow(world, event) {
        Ok(()) => world.insert_resource(verifier),
        Err(problem) => world.resource::<Findings>().error(
            problem,
            "Whatever writes that state depends on something else too: a `Local`, a resource or \
             component that is not registered, the order of a query or a `HashMap`, or the wall clock. Register \
             it, sort by `Id`, or use `Res<Time>` and `Dice`.",
        ),
    }
}
