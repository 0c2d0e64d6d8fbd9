//! The game's own pages of the help screen. The page of keys comes from the bindings.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    clock::{HOUR, TURN},
    looks::{BONES, CORPSE, glyph, look},
    models::{Does, Ground, Models},
    style::{ALARM, PLAIN},
};

const ADVICE: [(&str, &str); 12] = [
    ("Goal", "Stay alive. Turns and kills score, and each night brings more of the dead."),
    (
        "Moving",
        "Arrow keys, or a click. Shift runs on, o explores and searches, s sprints. Point at things.",
    ),
    (
        "Bumping",
        "Walk into the dead to fight, a door to open it, a cupboard, shelf or car to search it.",
    ),
    (
        "Items",
        "Step on them or press g. i uses, d drops, f fires, t throws. • marks what is in use.",
    ),
    (
        "Needs",
        "Eat before the food bar empties; the fed heal. S sleeps, best in a bed. Blows take stamina.",
    ),
    (
        "Night",
        "It lasts from 18:00 to 6:00, and halves your sight. More of the dead come at 22:00.",
    ),
    (
        "Shelter",
        "Close the door (c). Barricade it and the windows with planks (B) or furniture (p).",
    ),
    ("Senses", "The dead follow your scent, and come to gunfire and hammering."),
    ("Bites", "An infection kills within a day. Chemists' pink shelves hold antibiotics."),
    ("People", "T asks somebody nearby along. Raiders are nobody's friends. The fallen may rise."),
    (
        "Places",
        "Armouries have electrified doors, and rubber boots help. Manholes lead to the sewers.",
    ),
    ("More", "e is a menu of actions, z takes a move back, and F12 opens the debug UI."),
];

pub fn plugin(app: &mut App) {
    app.add_plugins(HelpPlugin).add_systems(Update, write_pages.run_if(resource_changed::<Models>));
}

pub fn about(does: Does) -> String {
    match does {
        Does::Feed(turns) => format!("Food for {} hours.", u64::from(turns) * TURN / HOUR),
        Does::Heal(health) => format!("Gives back {health} health."),
        Does::Cure => "Cures an infection.".to_owned(),
        Does::Load => {
            "One full load for the gun that takes these. f loads an empty gun.".to_owned()
        }
        Does::Barricade => "For barricading doors and windows.".to_owned(),
        Does::Explode { damage: (least, most), radius, .. } => {
            format!("Thrown, it does {least} to {most} damage within {radius} cells.")
        }
        Does::Strike(more) => format!("Adds {more} to each blow."),
        Does::Shoot { damage: (least, most), range, ammo, spread } => {
            let whom = if spread == Spread::Cell { "" } else { " to all in its way" };
            format!("Does {least} to {most} damage{whom}, {range} cells far. It takes {ammo}.")
        }
        Does::Protect(less) => format!("Takes {less} off each blow."),
        Does::Insulate => "Keeps electric shocks off.".to_owned(),
        Does::Shine(reach) => format!("Lets you see {reach} cells further in the dark."),
    }
}

/// What there is to do with a terrain, unless it is only a stage of another.
fn use_of(ground: &Ground) -> Option<&'static str> {
    Some(match ground {
        Ground { shock: 1.., .. } => "It guards an armoury, and shocks all who lack rubber boots.",
        Ground { searched: Some(_), movable: true, .. } => {
            "Walk into it to search it. p pushes it."
        }
        Ground { searched: Some(_), .. } => "Walk into it to search it.",
        Ground { opens: Some(_), .. } => "Walk into it to open it. c closes it, B barricades it.",
        Ground { solid: true, opaque: false, barricades: Some(_), .. } => {
            "The dead break in here. B boards it up."
        }
        Ground { solid: false, opaque: true, barricades: Some(_), .. } => {
            "It holds for a while, and longer after another B. Walk into it to leave."
        }
        Ground { solid: true, opaque: true, barricades: Some(_), .. } => {
            "It keeps the dead out, and you in. a smashes it."
        }
        Ground { movable: true, mark: Some(_), .. } => {
            "Push it (p) up to a door, and it barricades that."
        }
        Ground { bed: true, .. } => {
            "Sleep (S) does nearly twice the good here, and noise does not prevent it."
        }
        Ground { ladder: true, .. } => "Between the street and the sewers. > climbs.",
        _ => return None,
    })
}

fn write_pages(models: Res<Models>, mut help: ResMut<Help>) {
    let advice = ADVICE.map(|(word, advice)| HelpLine::new(ALARM, word, advice));
    let creatures = models.creatures.iter().map(|(name, creature)| {
        let (least, most) = creature.damage;
        let words = format!(
            "Health {}, blows {least} to {most}, speed {}. One of the {}.",
            creature.health, creature.speed, creature.faction
        );
        HelpLine::showing(glyph(creature.look), name.as_str(), words)
    });
    let fallen = [
        HelpLine::showing(glyph(CORPSE), "corpse", "It twitches, and will rise within hours."),
        HelpLine::showing(glyph(BONES), "remains", "They do no harm."),
    ];
    let items = models.items.iter().map(|(name, thing)| {
        HelpLine::showing(glyph(thing.look), name.as_str(), about(thing.does))
    });
    let places = models.terrain.iter().filter_map(|(name, ground)| {
        Some(HelpLine {
            color: PLAIN,
            ..HelpLine::showing(look(ground), name.as_str(), use_of(ground)?)
        })
    });
    help.pages = vec![
        ("How to survive".to_owned(), advice.into()),
        ("Creatures".to_owned(), creatures.chain(fallen).collect()),
        ("Items".to_owned(), items.collect()),
        ("Places".to_owned(), places.collect()),
    ];
}
