//! What happens to a running game when its models change.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    super::{
        creatures::{Health, Kind},
        eyes::sight_of,
        melee::Remains,
        pack::{Item, Pack},
    },
    Models,
};

pub fn keep_what_is_in_use(
    act: Act<Reload<Models>>,
    (old, levels): (Res<Models>, Res<Levels>),
    (kinds, remains): (Query<&Kind>, Query<&Remains>),
    (items, packs): (Query<&Item>, Query<&Pack>),
) -> Result<(), Refusal> {
    let new = &act.0;
    let is_alive =
        |models: &Models, kind: &Symbol| models.creatures.get(kind).map(|creature| creature.alive);
    let creatures = kinds.iter().map(|kind| kind.0).chain(remains.iter().map(|remains| remains.of));
    let creatures = creatures.filter(|kind| is_alive(&old, kind) != is_alive(new, kind));
    let items = items.iter().chain(packs.iter().flat_map(|pack| pack.iter())).map(|item| item.kind);
    let items = items.filter(|kind| new.items.get(kind).is_none());
    let is_laid = |name: &str| {
        levels
            .iter()
            .flat_map(|(_, level)| level.grid.palette())
            .any(|terrain| terrain.name == name)
    };
    let is_alike =
        |name: Symbol| new.terrain.get(&name).is_some() && old.lay(&name) == new.lay(&name);
    let terrain =
        old.terrain.iter().map(|(name, _)| name).filter(|&name| is_laid(&name) && !is_alike(name));
    match creatures.chain(items).chain(terrain).min() {
        Some(name) => Err(Refusal::new(format!(
            "It has {name:?}, which is gone or of another nature now. Start a new game for that."
        ))),
        None => Ok(()),
    }
}

pub fn adapt(
    (models, progress): (Res<Models>, Res<Progress>),
    creatures: Query<(Entity, &Kind, &Position, Option<&Pack>, &mut Health, &mut Turn)>,
    minds: Query<(&Kind, &mut Mind), Without<Leader>>,
    mut feuds: ResMut<Feuds>,
    mut commands: Commands,
) {
    *feuds = models.feuds();
    for (entity, kind, &at, pack, mut health, mut turn) in creatures {
        let creature = kind.of(&models);
        (health.0, turn.speed) = (health.0.min(creature.health.into()), creature.speed.into());
        let sight = sight_of(&models, *kind, pack, at, progress.ticks);
        commands.entity(entity).insert((sight, Faction(creature.faction)));
    }
    for (kind, mut mind) in minds {
        *mind = Mind(kind.of(&models).mind);
    }
}
