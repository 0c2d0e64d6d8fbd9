//! How far each creature sees in the light that there is.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{clock::Daytime, creatures::Kind, models::Models, pack::Pack, sewers::is_underground};

pub fn plugin(app: &mut App) {
    app.add_rule("squint", allow, squint);
}

/// Fits the actor's sight to the light. With no actor, it does so for everybody.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Squint;

/// The dark halves the sight of the living, and a light gives some of it back.
pub fn sight_of(models: &Models, kind: Kind, pack: Option<&Pack>, at: Position, now: u64) -> Sight {
    let (creature, darkness) =
        (kind.of(models), if is_underground(at) { 2 } else { Daytime(now).darkness() });
    let (full, light) = (u32::from(creature.sight), pack.and_then(|pack| pack.light(models)));
    let dim = full * (4 - darkness) / 4 + light.map_or(0, u32::from);
    Sight(if creature.alive { dim.min(full) } else { full })
}

fn squint(
    act: Act<Squint>,
    models: Res<Models>,
    progress: Res<Progress>,
    mut eyes: Query<(&Kind, &Pack, &Position, &mut Sight)>,
) {
    let fit = |(&kind, pack, &at, mut sight): (&Kind, &Pack, &Position, Mut<Sight>)| {
        *sight = sight_of(&models, kind, Some(pack), at, progress.ticks);
    };
    match act.actor() {
        Ok(actor) => eyes.get_mut(actor).into_iter().for_each(fit),
        Err(_) => eyes.iter_mut().for_each(fit),
    }
}
