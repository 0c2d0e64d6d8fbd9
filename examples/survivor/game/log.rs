//! Turns what the hero has noticed into lines of the log.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    clock::Daytime,
    creatures::Kind,
    errands::is_asleep,
    melee::Cause,
    news::{Noticed, What},
    style::{ALARM, BAD, FAINT, GOOD, PLAIN},
};

const NEARBY: u32 = 4;

pub fn plugin(app: &mut App) {
    app.add_log_lines(
        (keep_time, greet, mark_jumps, tell_news, is_asleep.pipe(mark_sleep), pass_on_notices)
            .chain(),
    );
}

fn keep_time(progress: Res<Progress>, mut log: ResMut<MessageLog>) {
    if progress.is_changed() {
        log.set_time(progress.steps);
    }
}

fn greet(mut started: MessageReader<GameStarted>, mut log: ResMut<MessageLog>) {
    if started.read().count() > 0 {
        log.clear();
        log.add(
            ALARM,
            "The dead are walking. Find food, a weapon and planks, and be indoors by nightfall.",
        );
        log.add(PLAIN, "Walk with the arrow keys or a click. Walk into things to search or fight them. ? is help.");
    }
}

fn mark_jumps(
    mut restored: MessageReader<Restored>,
    progress: Res<Progress>,
    mut log: ResMut<MessageLog>,
) {
    if restored.read().count() > 0 {
        log.take_back_if(|last| last.topic == "time");
        log.add_about("time", ALARM, format!("It is now {}.", Daytime(progress.ticks)));
    }
}

fn mark_sleep(
    In(is_asleep): In<bool>,
    progress: Res<Progress>,
    mut was_asleep: Local<bool>,
    mut log: ResMut<MessageLog>,
) {
    match (std::mem::replace(&mut *was_asleep, is_asleep), is_asleep) {
        (false, true) => log.add(PLAIN, "You fall asleep."),
        (true, false) => log.add(PLAIN, format!("You wake up. It is {}.", Daytime(progress.ticks))),
        _ => {}
    }
}

fn tell_news(
    mut noticed: MessageReader<Noticed>,
    hero: Single<&Position, With<Seat>>,
    mut log: ResMut<MessageLog>,
) {
    // Doors swing all over the town, and only those nearby may let something in.
    let is_idle = |Noticed { news, .. }: &Noticed| {
        matches!(news.what, What::Swung { .. })
            && news.at.is_some_and(|at| at.cell.chebyshev_distance(hero.cell) > NEARBY)
    };
    for Noticed { news, heard_from } in noticed.read().filter(|noticed| !is_idle(noticed)) {
        let line = match heard_from {
            Some(offset) => Some(describe_sound(&news.what, *offset)),
            None => describe(&news.what),
        };
        line.into_iter().for_each(|(topic, color, words)| log.add_about(topic, color, words));
    }
}

fn pass_on_notices(
    mut refusals: MessageReader<Refused>,
    (mut player, mut content): (MessageReader<PlayerNotice>, MessageReader<ContentNotice>),
    hero: Single<&Id, With<Seat>>,
    mut log: ResMut<MessageLog>,
) {
    // Of the consequences that are refused, only an item that is left lying is worth a line.
    let is_told = |refused: &&Refused| {
        refused.seat.is_some() || refused.action.get::<super::loot::Take>().is_some()
    };
    let own = refusals.read().filter(|refused| refused.actor == Some(**hero)).filter(is_told);
    own.for_each(|refused| log.add(FAINT, refused.reason.to_string()));
    player.read().for_each(|PlayerNotice(words)| log.add(FAINT, words));
    content
        .read()
        .for_each(|notice| log.add(if notice.is_problem { BAD } else { GOOD }, &notice.text));
}

/// Its topic, colour and words.
type Line = (&'static str, Color, String);

/// The nearest of the eight points of the compass.
pub fn compass(offset: IVec2) -> String {
    let part = |own: i32, other: i32, names: [&'static str; 2]| {
        if 2 * own.abs() > other.abs() { names[usize::from(own > 0)] } else { "" }
    };
    [part(offset.y, offset.x, ["north", "south"]), part(offset.x, offset.y, ["west", "east"])]
        .concat()
}

fn describe_sound(what: &What, offset: IVec2) -> Line {
    let way = compass(offset);
    let sound = match what {
        What::SupplyDrop => {
            return (
                "events",
                GOOD,
                format!(
                    "A plane drops supplies, some {} steps to the {way}.",
                    offset.abs().max_element()
                ),
            );
        }
        What::Fired { .. } => "gunfire",
        What::Exploded { .. } => "an explosion",
        What::Barricaded { .. } => "hammering",
        What::Bashed { gives_way: true, .. } => "something give way",
        What::Bashed { .. } => "pounding",
        What::Shocked(_) => "crackling",
        _ => "scraping",
    };
    ("sounds", FAINT, format!("You hear {sound} to the {way}."))
}

/// As in `You take` or `The guard takes`.
fn does(who: impl Into<Cause>, verb: &str) -> String {
    match who.into() {
        Cause::Creature(kind) if kind.is_hero() => format!("You {verb}"),
        other => format!(
            "{} {} {verb}{}",
            if matches!(other, Cause::Follower(_)) { "Your" } else { "The" },
            other.name(),
            if verb.ends_with(['s', 'h']) { "es" } else { "s" }
        ),
    }
}

impl From<Kind> for Cause {
    fn from(kind: Kind) -> Self {
        Self::Creature(kind)
    }
}

fn the(who: Kind) -> String {
    if who.is_hero() { "you".to_owned() } else { format!("the {}", who.0) }
}

/// What others do in sight shows on the map, so only the more telling of it gets a line.
fn describe(what: &What) -> Option<Line> {
    let is_hero = |by: Cause| matches!(by, Cause::Creature(kind) if kind.is_hero());
    let victim = |by, target: Kind| match is_hero(by) && target.is_hero() {
        true => "yourself".into(),
        false => the(target),
    };
    Some(match *what {
        What::Missed { by, target } if by.is_hero() || target.is_hero() => {
            ("combat", FAINT, format!("{} {}.", does(by, "miss"), the(target)))
        }
        What::Hurt { by, target, damage } if is_hero(by) || target.is_hero() => {
            let verb = if by.kind().is_some() { "hit" } else { "hurt" };
            (
                "combat",
                if target.is_hero() { BAD } else { PLAIN },
                format!("{} {} for {damage}.", does(by, verb), victim(by, target)),
            )
        }
        What::Killed { by, target } => {
            let color = if target.is_hero() {
                BAD
            } else if is_hero(by) || matches!(by, Cause::Follower(_)) {
                GOOD
            } else {
                FAINT
            };
            ("combat", color, format!("{} {}.", does(by, "kill"), victim(by, target)))
        }
        What::FollowerHurt { by, damage } if !is_hero(by) => {
            ("combat", ALARM, format!("{} your follower for {damage}.", does(by, "hurt")))
        }
        What::FollowerFell => ("combat", BAD, "Your follower is dead.".to_owned()),
        What::Fired { by, .. } => {
            ("combat", if is_hero(by) { PLAIN } else { FAINT }, format!("{}.", does(by, "fire")))
        }
        What::Exploded { .. } => ("combat", ALARM, "A bomb goes off!".to_owned()),
        What::Shocked(who) => {
            ("combat", ALARM, format!("Sparks leap from the door at {}!", the(who)))
        }
        What::Insulated(who) => ("combat", GOOD, format!("Rubber saves {}.", the(who))),
        What::Infected(who) if who.is_hero() => {
            ("combat", BAD, "You are infected! Find antibiotics within a day.".to_owned())
        }
        What::Rose(kind) => ("events", BAD, format!("The dead {kind} gets up again!")),
        What::Swung { by, verb } if !by.is_hero() || verb == "shut" => {
            ("deeds", FAINT, format!("{} a door.", does(by, verb)))
        }
        What::Bashed { by, what, gives_way: true } => {
            let words = match what.split_once(' ') {
                Some(("barricaded", it)) => {
                    format!("{} the barricade off the {it}!", does(by, "tear"))
                }
                Some(("reinforced", it)) => {
                    format!("{} some planks off the {it}!", does(by, "tear"))
                }
                _ => format!("{} the {what}!", does(by, "break")),
            };
            ("deeds", ALARM, words)
        }
        What::Bashed { by, what, .. } => {
            // With no name, the lines of a whole siege fold into one.
            let who = if by.is_hero() { "You pound" } else { "Something pounds" };
            ("deeds", FAINT, format!("{who} on the {what}."))
        }
        What::Barricaded { by, what } => {
            let is_barred = what.starts_with("barricade") || what.starts_with("boarded");
            let verb = if is_barred { "reinforce" } else { "barricade" };
            ("deeds", PLAIN, format!("{} the {what}.", does(by, verb)))
        }
        What::Pushed { by, what } => ("deeds", PLAIN, format!("{} the {what}.", does(by, "push"))),
        What::Wedged { by, what, against } => {
            ("deeds", PLAIN, format!("{} the {what} against the {against}.", does(by, "wedge")))
        }
        What::Searched { by, what, found } if by.is_hero() => (
            "items",
            PLAIN,
            format!(
                "You search the {what} and find {}.",
                found.map_or("nothing".to_owned(), |item| format!("the {item}"))
            ),
        ),
        What::Handled { by, verb, item } if by.is_hero() => {
            ("items", GOOD, format!("You {verb} the {item}."))
        }
        What::Asked { who, leader, joins } => (
            "deeds",
            if joins { GOOD } else { ALARM },
            format!("{} {}.", does(who, if joins { "follow" } else { "leave" }), the(leader)),
        ),
        What::Climbed { who, goes_down } => (
            "deeds",
            PLAIN,
            format!(
                "{} {}.",
                does(who, "climb"),
                if goes_down { "down into the sewers" } else { "up to the street" }
            ),
        ),
        What::SupplyDrop => ("events", GOOD, "A plane drops supplies.".to_owned()),
        What::Invasion => (
            "events",
            BAD,
            "A moan goes up all round the town. More of the dead are coming.".to_owned(),
        ),
        What::Dusk => {
            ("events", ALARM, "Night is falling. Be indoors, behind barricades.".to_owned())
        }
        What::Dawn => {
            ("events", GOOD, "The sun rises. You have lived through the night.".to_owned())
        }
        _ => return None,
    })
}
