//! Declares what the stats displays show.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    creatures::{Health, Kind},
    log::{FAINT, PLAIN},
    looks::glyph_of_kind,
    loot::Gear,
    score::Score,
    terrain::{STAIRS_DOWN, STAIRS_UP},
};

pub fn plugin(app: &mut App) {
    app.add_stats((show_hero, show_score, show_surroundings).chain());
}

fn show_hero(hero: Single<(&Health, &Kind, &Gear), With<Seat>>, mut sheet: ResMut<StatSheet>) {
    let (health, kind, gear) = *hero;
    let full = kind.creature().health;
    let color = match health.0 * 3 / full {
        0 => Color::srgb_u8(186, 52, 52),
        1 => Color::srgb_u8(176, 126, 40),
        _ => Color::srgb_u8(58, 134, 74),
    };
    sheet
        .heading("Survivor")
        .bar("Health", health.0, full, color)
        .value("Weapon", if gear.crowbar { "crowbar" } else { "fists" })
        .value("Armour", if gear.jacket { "jacket" } else { "none" });
}

fn show_score(score: Res<Score>, dice: Res<Dice>, mut sheet: ResMut<StatSheet>) {
    sheet
        .heading("Score")
        .value("Points", score.points())
        .value("Turns", score.turns)
        .value("Kills", score.kills)
        .value("Supplies", score.supplies)
        .value("Seed", dice.seed());
}

fn show_surroundings(
    hero: Single<(&Position, &InView, &Sight), With<Seat>>,
    others: Query<&Kind, Without<Seat>>,
    places: Places,
    mut sheet: ResMut<StatSheet>,
) {
    let (&here, in_view, sight) = *hero;
    let mut counts = BTreeMap::new();
    let seen = places
        .occupancy
        .near(here, sight.0)
        .filter(|other| in_view.contains(here.level.at(other.cell)));
    for kind in seen.filter_map(|other| others.get(other.entity).ok()) {
        counts.entry(&kind.0).or_insert((glyph_of_kind(kind), 0)).1 += 1;
    }
    sheet.heading(places.levels.get(here.level).map_or("", |level| &level.name));
    if counts.is_empty() {
        sheet.note(FAINT, "Nobody is in sight.");
    }
    for (name, (glyph, count)) in counts {
        sheet.note(
            glyph.color,
            format!("{} {count} {name}{}", glyph.glyph, if count > 1 { "s" } else { "" }),
        );
    }
    if places.levels.is(here, &STAIRS_DOWN) {
        sheet.note(PLAIN, "Press > to go down.");
    } else if places.levels.is(here, &STAIRS_UP) {
        sheet.note(PLAIN, "Press < to go up.");
    }
}
