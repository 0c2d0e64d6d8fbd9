//! Declares what the stats displays show.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    clock::{Daytime, HOUR, TURN},
    creatures::{Health, Kind},
    errands::is_asleep,
    followers::following,
    infection::{COURSE, Infection},
    looks::{as_follower, color, glyph},
    models::Models,
    needs::{BREATH, FULL, LOW, Needs, RESTED},
    pack::Pack,
    scenery::Scenery,
    score::Score,
    style::{ALARM, FAINT, GOOD, PLAIN},
};

pub fn plugin(app: &mut App) {
    app.add_stats((show_hero, show_sleep.run_if(is_asleep), show_pack, show_surroundings).chain());
}

fn show_hero(
    hero: Single<(&Id, &Health, &Kind, &Needs, Option<&Infection>), With<Seat>>,
    leaders: Query<&Leader>,
    (models, progress, score): (Res<Models>, Res<Progress>, Res<Score>),
    mut sheet: ResMut<StatSheet>,
) {
    let ((&id, health, kind, needs, infection), now) = (*hero, progress.ticks);
    let (full, hours) =
        (u32::from(kind.of(&models).health), |ticks: u64| ticks.div_ceil(HOUR) as u32);
    let health_color = color([0xba3434, 0xb07e28, 0x3a864a][(health.0 * 3 / full).min(2) as usize]);
    sheet
        .heading("Survivor")
        .value("Time", Daytime(now))
        .value("Score", score.points())
        .bar("Health", health.0, full, health_color)
        .bar("Stamina", (needs.stamina(now) / TURN) as u32, (BREATH / TURN) as u32, color(0x3c7a96))
        .bar("Food, hours", hours(needs.food(now)), hours(FULL), color(0x96702e))
        .bar("Rest, hours", hours(needs.rest(now)), hours(RESTED), color(0x6458a0));
    for (left, low, none) in
        [(needs.food(now), "Hungry", "Starving"), (needs.rest(now), "Tired", "Exhausted")]
    {
        match left {
            0 => _ = sheet.warning(none),
            1..LOW => _ = sheet.status(ALARM, low),
            _ => {}
        }
    }
    infection.inspect(|infection| {
        _ = sheet.warning(format!("Infected: {} h left", COURSE.saturating_sub(infection.0)))
    });
    let followers = following(id, &leaders);
    let statuses = [
        (needs.is_spent(now) && needs.rest(now) > 0, ALARM, "Winded".to_owned()),
        (needs.is_sprinting, PLAIN, "Sprinting".to_owned()),
        (followers > 0, GOOD, format!("Leading {followers}")),
    ];
    statuses
        .into_iter()
        .filter(|&(holds, ..)| holds)
        .for_each(|(_, color, word)| _ = sheet.status(color, word));
}

fn show_sleep(mut sheet: ResMut<StatSheet>) {
    sheet.status(color(0xb4a8f0), "Asleep");
}

fn show_pack(pack: Single<&Pack, With<Seat>>, models: Res<Models>, mut sheet: ResMut<StatSheet>) {
    sheet.heading(format!("Pack, {} of {}", pack.stacks(&models).count(), Pack::SLOTS));
    for stack in pack.stacks(&models) {
        let words = stack.label(&models) + if stack[0].is_in_use { " •" } else { "" };
        sheet.entry(glyph(models.items[&stack[0].kind].look), words);
    }
}

fn show_surroundings(
    hero: Single<(&Position, &InView, &Sight), With<Seat>>,
    others: Query<(&Kind, Has<Leader>), Without<Seat>>,
    scenery: Scenery,
    mut sheet: ResMut<StatSheet>,
) {
    let ((&here, in_view, sight), places) = (*hero, &scenery.places);
    let mut counts = BTreeMap::new();
    let seen = places
        .occupancy
        .near(here, sight.0)
        .filter(|other| in_view.contains(here.level.at(other.cell)));
    seen.filter_map(|other| others.get(other.entity).ok())
        .for_each(|(kind, follows)| *counts.entry((!follows, kind.0)).or_insert(0) += 1);
    sheet.heading(places.levels.get(here.level).map_or("", |level| &level.name));
    let around = || Direction::ALL.into_iter().filter_map(|way| scenery.at(here.step(way)));
    let hints = [
        (scenery.at(here).is_some_and(|ground| ground.ladder), "Press > to climb."),
        (
            scenery.at(here).is_some_and(|ground| ground.bed) && counts.is_empty(),
            "Press S to sleep.",
        ),
        (around().any(|ground| ground.shock > 0), "That door is electrified."),
        (around().any(|ground| ground.searched.is_some()), "Bump things to search."),
        (
            around().any(|ground| ground.closes.and(ground.barricades).is_some()),
            "c closes the door, and B barricades it.",
        ),
        (around().any(|ground| ground.closes.is_some()), "c closes the door."),
    ];
    hints.into_iter().find(|&(holds, _)| holds).inspect(|&(_, hint)| _ = sheet.note(PLAIN, hint));
    if counts.is_empty() {
        sheet.note(FAINT, "Nobody is in sight.");
    }
    for ((is_stranger, name), count) in counts {
        let (look, plural) =
            (scenery.models.creatures[&name].look, if count > 1 { "s" } else { "" });
        match is_stranger {
            true => sheet.entry(glyph(look), format!("{count} {name}{plural}")),
            false => sheet.entry(glyph(as_follower(look)), format!("{count} follower{plural}")),
        };
    }
}
