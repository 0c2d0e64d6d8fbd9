//! What the map's tooltip adds about a creature or a barrier.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    creatures::{Health, Kind},
    models::{Does, Ground, Models},
    pack::Pack,
    scenery::Scenery,
    style::FAINT,
};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (describe_creatures, describe_barriers).chain().in_set(MapViewSystems::Describe),
    );
}

fn describe_creatures(
    creatures: Query<(&Kind, &Health, Option<&Memory>, Option<&Pack>)>,
    models: Res<Models>,
    mut tooltip: ResMut<MapTooltip>,
) {
    let top = tooltip.lines.first().and_then(|&(.., entity)| creatures.get(entity?).ok());
    let Some((kind, health, memory, pack)) = top else { return };
    let doing = memory.and_then(|memory| memory.doing).and_then(|habit| as_it_looks(&habit));
    let doing = doing.map_or_default(|doing| format!(", {doing}"));
    let state = format!("health {} of {}{doing}", health.0, kind.of(&models).health);
    let weapons = pack.into_iter().flat_map(|pack| pack.iter()).filter(|item| {
        item.is_in_use && matches!(item.does(&models), Does::Strike(_) | Does::Shoot { .. })
    });
    let weapons: Vec<_> = weapons.map(|item| item.kind.as_str()).collect();
    let arms = (!weapons.is_empty()).then(|| format!("armed: {}", weapons.join(", ")));
    tooltip.lines.splice(1..1, [state].into_iter().chain(arms).map(|line| (FAINT, line, None)));
}

fn describe_barriers(
    scenery: Scenery,
    in_view: Single<&InView, With<Seat>>,
    mut tooltip: ResMut<MapTooltip>,
) {
    let seen = tooltip.position.filter(|&at| in_view.contains(at));
    let Some(terrain) = seen.and_then(|at| scenery.places.terrain(at)) else { return };
    let Some(Ground { breaks: Some((strength, _)), barricades, .. }) =
        scenery.models.ground(terrain)
    else {
        return;
    };
    let makes_it = |(_, other): (_, &Ground)| other.barricades.as_deref() == Some(&terrain.name);
    let is_finished = barricades.is_none() && scenery.models.terrain.iter().any(makes_it);
    let words = format!(
        "strength {strength}{}",
        if is_finished { ", the most that it can have" } else { "" }
    );
    tooltip.lines.push((FAINT, words, None));
}

fn as_it_looks(habit: &str) -> Option<&'static str> {
    Some(match habit {
        "hunt" | "smash" => "hunting",
        "fight" | "shoot" | "throw" => "fighting",
        "flee" | "hide" => "fleeing",
        "listen" => "drawn by a noise",
        "sniff" => "following a scent",
        "follow" => "keeping up",
        "heal" | "cure" => "taking medicine",
        "eat" => "eating",
        "sleep" => "asleep",
        "rest" => "catching breath",
        "shelter" => "taking shelter",
        "fortify" => "shutting the way in",
        "loot" | "search" => "scavenging",
        "wander" | "explore" | "delve" => "roaming",
        _ => return None,
    })
}
