//! Mods, mistakes in them, and reloading.

use std::{fs, path::Path};

use super::*;
use crate::example::game::{Models, models::FILES};

/// Writes a built-in file to the folder, with one change.
fn edit(folder: &Path, file: &str, from: &str, to: &str) {
    let &(path, text) =
        FILES.iter().find(|(path, _)| path.ends_with(&format!("{file}.ron"))).unwrap();
    assert!(text.contains(from), "{from}");
    fs::create_dir_all(folder.join("survivor")).unwrap();
    fs::write(folder.join(path), text.replacen(from, to, 1)).unwrap();
}

const GHOUL: &str = r#"{ "ghoul": (look: (glyph: 'G'), mark: 'G', faction: "dead", mind: "hunter", health: 9, damage: (9, 9), speed: 200, sight: 9),"#;

#[test]
fn a_new_monster_needs_no_rust_and_a_save_names_it() {
    let folder = tempfile::tempdir().unwrap();
    edit(folder.path(), "creatures", "{", GHOUL);
    let mut game = on_map_with(SurvivorPlugin::read(Some(folder.path())).unwrap(), "@.....G");
    wait(&mut game, 4);
    assert!(has_logged(&game, "The ghoul hits you for 9."), "{:?}", log(&game));
    assert_eq!(ron::to_string(&game.single::<Kind, With<Mind>>()).unwrap(), r#"("ghoul")"#);

    let mut unmodded = on_map("@");
    unmodded.restore(&game.snapshot()).frame().frame().frame();
    assert!(
        has_logged(&unmodded, "keeps the models that it had. It has \"ghoul\""),
        "{:?}",
        log(&unmodded)
    );
    assert_eq!(unmodded.resource::<Models>(), game.resource::<Models>());
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_field() {
    for (file, from, to, words) in [
        ("creatures", "speed: 80", "sped: 80", ["creatures.ron:28:", "sped"]),
        ("creatures", "speed: 80", "speed: fast", ["creatures.ron:28:", "in `speed`"]),
        ("creatures", "speed: 80", "speed: 0", ["creatures.ron:28:", "in `speed` of \"zombie\""]),
        (
            "creatures",
            "mind: \"hunter\"",
            "mind: \"huntr\"",
            ["creatures.ron:27:", "no mind \"huntr\". Use \"hunter\""],
        ),
        ("creatures", "\"brute\"", "\"zombie\"", ["creatures.ron:30:", "defined twice"]),
        ("creatures", "mark: 'z'", "mark: '#'", ["creatures.ron:27:", "\"wall\" has the same"]),
        ("items", "ammo: \"shells\"", "ammo: \"bread\"", ["items.ron:15:", "no ammunition"]),
        ("loot", "\"rubber boots\"", "\"boots\"", ["loot.ron:8:", "no item \"boots\""]),
        ("creatures", "speed: 80", "speed: 1,000", ["creatures.ron:28:", "a number has a comma"]),
        ("creatures", "speed: 80", "speed: 80.5", ["creatures.ron:28:", "Use a whole number."]),
        ("creatures", "speed: 80", "speed:\u{a0}80", ["creatures.ron:28:", "U+00A0"]),
        ("creatures", "speed: 80", "speed: #ff", ["creatures.ron:28:", "with `0x`"]),
        ("creatures", "mark: 'z'", "mark: \"z\"", ["creatures.ron:27:", "in single quotes"]),
        (
            "creatures",
            "rises_as: \"zombie\"",
            "rises_as: \"survivor\"",
            ["creatures.ron:16:", "only one hero"],
        ),
        ("terrain", "paper: 0x", "paper: 0xf", ["terrain.ron:", "too many digits"]),
        ("minds", "Sniff", "Smell", ["minds.ron:5:", "Smell"]),
        ("terrain", "\"road\"", "\"street\"", ["terrain.ron:1:", "needs \"road\""]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        edit(folder.path(), file, from, to);
        let error = SurvivorPlugin::read(Some(folder.path())).err().unwrap().0;
        assert!(words.iter().all(|words| error.contains(words)), "{error}");
    }
}

#[test]
fn a_mod_file_that_is_nearly_named_right_is_not_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    edit(folder.path(), "creatures", "{", GHOUL);
    fs::write(folder.path().join("survivor/Crowds.ron.txt"), "").unwrap();
    let error = Files::new(FILES, Some(folder.path())).overrides().unwrap_err().0;
    assert!(
        error.contains("Crowds.ron.txt") && error.contains("Name it \"crowds.ron\""),
        "{error}"
    );
}

#[test]
fn an_edit_reaches_the_running_game_as_an_input_that_undo_and_replay_know() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = on_map_with(SurvivorPlugin::read(Some(folder.path())).unwrap(), "@#z...");
    let look = |game: &mut TestGame| {
        (0..40).for_each(|_| _ = game.frame());
        game.single::<Turn, With<Mind>>().speed
    };
    wait(&mut game, 2);
    edit(folder.path(), "creatures", "speed: 80", "speed 150");
    assert_eq!(look(&mut game), 80);
    assert!(has_logged(&game, "creatures.ron:28:"));

    edit(folder.path(), "creatures", "speed: 80", "speed: 150");
    assert_eq!((look(&mut game), game.progress().inputs), (150, 2));
    wait(&mut game, 5);

    let (end, checksum) = (game.progress().steps, game.checksum());
    let world = game.app.world_mut();
    world.rewind(1).unwrap();
    assert_eq!(world.resource::<Models>().creatures["zombie"].speed, 80);
    world.rewind(end).unwrap();
    assert_eq!(game.checksum(), checksum);
}
