//! Turns what happens into lines of the log.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    creatures::Kind,
    loot::Item,
    news::{News, What},
    score::{SUPPLIES_POINTS, Score},
};

pub const PLAIN: Color = Color::srgb_u8(214, 218, 226);
pub const FAINT: Color = Color::srgb_u8(146, 153, 168);
pub const GOOD: Color = Color::srgb_u8(140, 216, 130);
pub const BAD: Color = Color::srgb_u8(255, 118, 108);
pub const ALARM: Color = Color::srgb_u8(240, 190, 100);

pub fn plugin(app: &mut App) {
    app.add_log_lines((greet, mark_jumps, tell_news, explain_refusals).chain());
}

fn greet(mut started: MessageReader<GameStarted>, mut log: ResMut<MessageLog>) {
    if started.read().count() > 0 {
        log.clear();
        log.add(ALARM, "The dead are walking. Gather supplies, and stay alive.");
        log.add(PLAIN, "Walk with the arrow keys. Press ? for help, and F12 to switch modules.");
    }
}

/// The log is no game state, so after an undo or a load it still has the lines from before.
fn mark_jumps(
    mut restored: MessageReader<Restored>,
    score: Res<Score>,
    mut log: ResMut<MessageLog>,
) {
    if restored.read().count() > 0 {
        log.add(ALARM, format!("It is now turn {}.", score.turns));
    }
}

fn tell_news(
    mut news: MessageReader<News>,
    hero: Single<&InView, With<Seat>>,
    mut log: ResMut<MessageLog>,
) {
    for News { at, what } in news.read() {
        let (color, line, is_ours) = describe(what);
        if is_ours || hero.contains(*at) {
            log.add(color, line);
        }
    }
}

/// The line's colour and words, and whether the hero had a part in it.
fn describe(what: &What) -> (Color, String, bool) {
    let blow = |attacker: &Kind,
                target: &Kind,
                [verb, verbs]: [&str; 2],
                rest: &str,
                [ours, theirs, others]: [Color; 3]| {
        match (attacker.is_hero(), target.is_hero()) {
            (true, _) => (ours, format!("You {verb} the {}{rest}.", target.0), true),
            (_, true) => (theirs, format!("The {} {verbs} you{rest}.", attacker.0), true),
            _ => (others, format!("A {} {verbs} a {}.", attacker.0, target.0), false),
        }
    };
    match what {
        What::Missed { attacker, target } => {
            blow(attacker, target, ["miss", "misses"], "", [FAINT; 3])
        }
        What::Hit { attacker, target, damage } => {
            blow(attacker, target, ["hit", "hits"], &format!(" for {damage}"), [PLAIN, BAD, FAINT])
        }
        What::Killed { attacker, target } => {
            blow(attacker, target, ["kill", "kills"], "", [GOOD, BAD, ALARM])
        }
        What::DoorBashed(kind) => (ALARM, format!("A {} pounds on a door.", kind.0), false),
        What::DoorBroken(kind) => (BAD, format!("A {} breaks down a door!", kind.0), false),
        What::Found(Item::Supplies) => {
            (GOOD, format!("You find supplies, worth {SUPPLIES_POINTS} points."), true)
        }
        What::Found(Item::FirstAid) => (GOOD, "You dress your wounds.".to_owned(), true),
        What::Found(Item::Crowbar) => {
            (GOOD, "You pick up a crowbar. Your blows are harder.".to_owned(), true)
        }
        What::Found(Item::Jacket) => {
            (GOOD, "You put on a leather jacket. It softens bites.".to_owned(), true)
        }
        What::WentDown => (PLAIN, "You go down into the dark.".to_owned(), true),
        What::WentUp => (PLAIN, "You climb back into the light.".to_owned(), true),
    }
}

fn explain_refusals(
    mut refusals: MessageReader<Refused>,
    hero: Single<&Id, With<Seat>>,
    mut log: ResMut<MessageLog>,
) {
    for refused in refusals.read().filter(|refused| refused.actor == Some(**hero)) {
        log.add(FAINT, refused.reason.to_string());
    }
}
