use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    creatures::Kind,
    dialogs::AskForNewGame,
    doors::{Barricade, Bash, Close},
    firearms::{AimRefusal, Fire, Throw, Weapon},
    followers::{Listener, Recruit, listeners},
    furniture::Push,
    help::about,
    log::compass,
    loot::{Discard, Take},
    models::Models,
    needs::Sleep,
    pack::{Item, Pack},
    sewers::Climb,
    uses::Use,
    walking::{Sprint, Wait, Walk},
};

/// What has a key, and a place in the menu of deeds as well.
struct Deed {
    name: &'static str,
    key: char,
    about: &'static str,
    ask: fn(&World, Entity) -> Prompt,
}

const DEEDS: [Deed; 6] = [
    Deed {
        name: "Close",
        key: 'c',
        about: "Shuts a door.",
        ask: |_, _| Aim::beside("Close what?", Close),
    },
    Deed {
        name: "Barricade",
        key: 'B',
        about: "Boards up a door or a window. It takes planks.",
        ask: |_, _| Aim::beside("Barricade what?", Barricade),
    },
    Deed {
        name: "Push",
        key: 'p',
        about: "Shoves furniture. Up against a door, it makes a barricade.",
        ask: |_, _| Aim::always_beside("Push what?", Push),
    },
    Deed {
        name: "Smash",
        key: 'a',
        about: "Breaks a window, a door or furniture. It is loud.",
        ask: |_, _| Aim::always_beside("Smash what?", Bash),
    },
    Deed {
        name: "Ask along",
        key: 'T',
        about: "Calls to somebody nearby to follow you, or lets one go.",
        ask: call_out,
    },
    Deed { name: "Look", key: 'v', about: "Tells what is where.", ask: |_, _| Aim::look() },
];

pub fn plugin(app: &mut App) {
    use GamepadButton::*;
    let b = Bindings::default().steps("Walk", Movement::Diagonal, Walk);
    let b =
        b.action("Wait a turn", Wait).key(Typed('.')).key(KeyCode::Numpad5).key(Pad::Button(South));
    let b = b.action("Sprint", Sprint).once().key(Typed('s')).key(Pad::Button(LeftThumb));
    let b = b
        .action("Climb", Climb)
        .once()
        .key(Typed('>'))
        .key(Typed('<'))
        .key(Pad::Button(RightThumb));
    let b = b
        .prompt("Use an item", |world, hero| pack_menu(world, hero, "Use what?", Use))
        .key(Typed('i'))
        .key(Pad::Button(North));
    let b = b
        .prompt("Drop an item", |world, hero| pack_menu(world, hero, "Drop what?", Discard))
        .key(Typed('d'));
    let b = b.prompt("Pick up", pick_up).key(Typed('g'));
    let b = b.prompt("Fire", fire).key(Typed('f')).key(Pad::Button(RightTrigger2));
    let b = b.prompt("Throw", throw).key(Typed('t')).key(Pad::Button(LeftTrigger2));
    let b = DEEDS.into_iter().fold(b, |b, Deed { name, key, ask, .. }| {
        b.prompt(name, move |world, hero| Ok(ask(world, hero))).key(Typed(key))
    });
    let b = b
        .prompt("Menu of actions", |world, hero| Ok(deeds(world, hero)))
        .key(Typed('e'))
        .key(Pad::Button(West));
    let b = b.message("Explore", Errand::Explore).key(Typed('o')).key(Pad::Button(LeftTrigger));
    let b = b.message("Rest an hour", Errand::repeat("Resting", Wait, 30)).key(Typed('R'));
    let b = b
        .message("Sleep", Errand::repeat("Asleep", Sleep, 360))
        .key(Typed('S'))
        .key(Pad::Button(Select));
    let b = b.message("All messages", ShowLog).key(Typed('m'));
    let b = b.message("Zoom in", MapRequest::ZoomIn).key(Typed('+'));
    let b = b.message("Zoom out", MapRequest::ZoomOut).key(Typed('-'));
    let b = b.message("Tiles or letters", MapRequest::SwitchTiles).key(KeyCode::F2);
    let b = b.message("Undo", HistoryRequest::Undo).key(Typed('z'));
    let b = b.message("Redo", HistoryRequest::Redo).key(Typed('x'));
    let b = b.message("Save", HistoryRequest::QuickSave).key(KeyCode::F5);
    let b = b.message("Load", HistoryRequest::QuickLoad).key(KeyCode::F9);
    let b = b.message("New game", AskForNewGame).key(Typed('r'));
    let b = b.message("Help", ShowHelp).key(Typed('?')).key(KeyCode::F1).key(Pad::Button(Start));
    app.add_bindings(b);
}

fn pack_menu<A: Into<AnyAction>>(
    world: &World,
    hero: Entity,
    title: &str,
    action: fn(usize) -> A,
) -> Result<Prompt, String> {
    let (pack, models) = (
        world.get::<Pack>(hero).filter(|pack| !pack.is_empty()).ok_or("Your pack is empty.")?,
        world.resource(),
    );
    Ok(Prompt::Menu(pack.stacks(models).fold(Menu::new(title), |menu, stack| {
        let label = stack.label(models) + if stack[0].is_in_use { ", in use" } else { "" };
        menu.choice(label, about(stack[0].does(models)), Prompt::Act(action(stack.place).into()))
    })))
}

fn pick_up(world: &World, hero: Entity) -> Result<Prompt, String> {
    let (here, models) = (world.get::<Position>(hero).into_iter(), world.resource());
    let things = here.flat_map(|&here| world.resource::<Occupancy>().at(here));
    let things = things.filter_map(|thing| Some((thing.id, world.get::<Item>(thing.entity)?)));
    let mut menu = things.fold(Menu::new("Pick up what?"), |menu, (id, item)| {
        menu.choice(
            item.label(models),
            about(item.does(models)),
            Prompt::Act(Take { item: id, only_if_wanted: false }.into()),
        )
    });
    match menu.choices.len() {
        0 => Err("Nothing lies here.".to_owned()),
        1 => Ok(menu.choices.remove(0).then),
        _ => Ok(Prompt::Menu(menu)),
    }
}

fn weapon(
    world: &World,
    hero: Entity,
    find: fn(&Pack, &Models) -> Result<Weapon, AimRefusal>,
) -> Result<(Weapon, Option<Use>), String> {
    let pack = world.get::<Pack>(hero).ok_or("You have no pack.")?;
    let ready =
        find(pack, world.resource()).and_then(|weapon| Ok((weapon, weapon.reloading(pack)?)));
    ready.map_err(|refusal| refusal.to_string())
}

fn fire(world: &World, hero: Entity) -> Result<Prompt, String> {
    Ok(match weapon(world, hero, Weapon::gun)? {
        (_, Some(load)) => Prompt::Act(load.into()),
        (gun, None) => Aim::at("Fire", gun.range, gun.spread, |at| Fire(at.cell)),
    })
}

fn throw(world: &World, hero: Entity) -> Result<Prompt, String> {
    weapon(world, hero, Weapon::bomb)
        .map(|(bomb, _)| Aim::at("Throw", bomb.range, bomb.spread, |at| Throw(at.cell)))
}

/// Nobody is let go without a question.
fn call_out(world: &World, hero: Entity) -> Prompt {
    let here = world.get::<Position>(hero).map_or_default(|at| at.cell);
    let call = |cell| Prompt::Act(Recruit(cell).into());
    let add = |menu: Menu, &Listener { cell, kind: Kind(name), follows }| {
        let place = format!("{} {}", cell.chebyshev_distance(here), compass(cell - here));
        let label = match follows {
            true => format!("Let the {name} go ({place})"),
            false => format!("Ask the {name} along ({place})"),
        };
        menu.choice(label, "", call(cell))
    };
    match &listeners(world, hero).unwrap_or_default()[..] {
        // The refusal says what is missing.
        [] => call(here),
        [only] if !only.follows => call(only.cell),
        all => Prompt::Menu(all.iter().fold(Menu::new("Call to whom?"), add)),
    }
}

/// For a gamepad, and for those who forget the keys.
fn deeds(world: &World, hero: Entity) -> Prompt {
    let add =
        |menu: Menu, Deed { name, about, ask, .. }| menu.choice(name, about, ask(world, hero));
    Prompt::Menu(DEEDS.into_iter().fold(Menu::new("Do what?"), add))
}
