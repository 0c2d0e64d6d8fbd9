//! The game's own pages of the help screen. The page of keys comes from the bindings.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    clock::{HOUR, TURN},
    looks::color,
    models::{Does, Models, Sign},
    style::ALARM,
};

const ADVICE: [(&str, &str); 11] = [
    ("Goal", "Stay alive. Turns and kills score, and each night brings more of the dead."),
    (
        "Moving",
        "Arrow keys, or a click. Shift runs on, o explores, s sprints. Point at things to learn more.",
    ),
    (
        "Bumping",
        "Walk into the dead to fight, a door to open it, a cupboard, shelf or car to search it.",
    ),
    ("Items", "Step on them or press g to take them, i uses and d drops. f fires and t throws."),
    (
        "Needs",
        "Eat before the food bar empties; the fed heal. S sleeps, best in a bed. Blows take stamina.",
    ),
    (
        "Night",
        "It halves your sight. Close the door (c), and barricade it and the windows (B) with planks.",
    ),
    ("Senses", "The dead follow your scent, and come to gunfire and hammering."),
    ("Bites", "An infection kills within a day. Chemists' pink shelves hold antibiotics."),
    ("People", "T asks a neighbour along. Raiders are nobody's friends. The fallen may rise."),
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
        Does::Load => "Fills an empty gun.".to_owned(),
        Does::Barricade => "For barricading doors and windows.".to_owned(),
        Does::Explode { damage: (least, most), radius, .. } => {
            format!("Thrown, it does {least} to {most} damage within {radius} cells.")
        }
        Does::Strike(more) => format!("Adds {more} to each blow."),
        Does::Shoot { damage: (least, most), range, ammo, .. } => {
            format!("Does {least} to {most} damage, {range} cells far. It takes {ammo}.")
        }
        Does::Protect(less) => format!("Takes {less} off each blow."),
        Does::Insulate => "Keeps electric shocks off.".to_owned(),
        Does::Shine(reach) => format!("Lets you see {reach} cells further in the dark."),
    }
}

fn write_pages(models: Res<Models>, mut help: ResMut<Help>) {
    let line = |sign: Sign, name: Symbol, words: String| {
        (color(sign.color), format!("{} {name}", sign.glyph), words)
    };
    let creatures = models.creatures.iter().map(|(name, creature)| {
        let (least, most) = creature.damage;
        line(
            creature.look,
            name,
            format!(
                "Of the {}. Health {}, blows {least} to {most}, speed {}.",
                creature.faction, creature.health, creature.speed
            ),
        )
    });
    let items = models.items.iter().map(|(name, thing)| line(thing.look, name, about(thing.does)));
    help.pages = vec![
        (
            "How to survive".to_owned(),
            ADVICE.map(|(word, advice)| (ALARM, word.to_owned(), advice.to_owned())).into(),
        ),
        ("Creatures".to_owned(), creatures.collect()),
        ("Items".to_owned(), items.collect()),
    ];
}
