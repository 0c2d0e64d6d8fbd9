//! Saves across changes to a game's types.

use std::{fmt::Debug, time::Duration};

use serde::de::DeserializeOwned;

use super::*;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Held<T: Send + Sync + 'static>(T);

trait Value: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Value
    for T
{
}

/// A disk with a save in which entities hold these values as the state "thing".
fn saved<T: Value>(values: &[T]) -> Disk {
    let disk = Disk::default();
    let mut game = pond_with(1, &disk, |app| _ = app.register_state::<Held<T>>("thing"));
    world(&mut game).spawn_batch(values.iter().cloned().map(Held));
    world(&mut game).save("old").unwrap();
    disk
}

fn loaded<T: Value>(disk: &Disk, migrate: fn(&mut App)) -> Result<Vec<T>, String> {
    let mut game = pond_with(2, disk, move |app| migrate(app.register_state::<Held<T>>("thing")));
    world(&mut game).load("old").map_err(|error| error.to_string())?;
    Ok(game.all::<Held<T>, ()>().into_iter().map(|held| held.0).collect())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Tree {
    Bare,
    Leaf(i64),
    Pair(u128, char),
    Fork { name: String, twigs: Vec<Tree>, ages: BTreeMap<(i8, bool), Option<f64>> },
    Empty {},
    Odd((), [u8; 0], i128, Duration),
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaves = proptest::prop_oneof![
        any::<bool>().prop_map(|is_bare| if is_bare { Tree::Bare } else { Tree::Empty {} }),
        any::<i64>().prop_map(Tree::Leaf),
        any::<(u128, char)>().prop_map(|(a, b)| Tree::Pair(a, b)),
        any::<(i128, Duration)>().prop_map(|(a, b)| Tree::Odd((), [], a, b)),
    ];
    leaves.prop_recursive(4, 30, 4, |twig| {
        let ages = proptest::collection::btree_map(
            any::<(i8, bool)>(),
            proptest::option::of(-1e9..1e9),
            0..3,
        );
        (".{0,5}", vec(twig, 0..4), ages).prop_map(|(name, twigs, ages)| Tree::Fork {
            name,
            twigs,
            ages,
        })
    })
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn any_value_comes_back_as_it_was_saved(values in vec(trees(), 0..5)) {
        prop_assert_eq!(loaded(&saved(&values), |_| {}), Ok(values));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Before {
    level: u8,
    side: OldSide,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum OldSide {
    Red,
    Blue,
}

const BEFORE: [Before; 2] =
    [Before { level: 7, side: OldSide::Blue }, Before { level: 200, side: OldSide::Red }];

#[test]
fn new_fields_with_defaults_new_variants_reordering_and_widening_need_no_migration() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct After {
        #[serde(default)]
        luck: u8,
        side: Side,
        name: Option<String>,
        level: Option<i64>,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Side {
        Green,
        Blue,
        Red,
    }
    let after = |level, side| After { luck: 0, side, name: None, level: Some(level) };
    assert_eq!(
        loaded(&saved(&BEFORE), |_| {}),
        Ok(vec![after(7, Side::Blue), after(200, Side::Red)])
    );
}

#[test]
fn a_change_that_would_lose_data_is_refused_until_it_has_a_migration() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct After {
        #[serde(default)]
        rank: u32,
    }
    let disk = saved(&BEFORE);
    assert_eq!(
        loaded::<After>(&disk, |_| {}).unwrap_err(),
        "old: the state \"thing\" does not fit its type: in `level`, the type has no such field. The game needs a default for a new field, or else a migration."
    );
    let migrated = loaded(&disk, |app| {
        app.migrate_state(2, "thing", |old: After| After { rank: old.rank + 1 });
        app.migrate_state(1, "thing", |old: Before| After { rank: u32::from(old.level) * 10 });
    });
    assert_eq!(migrated, Ok(vec![After { rank: 71 }, After { rank: 2001 }]));
}

#[test]
fn a_migration_passes_over_saves_that_are_new_enough_and_an_old_build_refuses_those() {
    let disk = Disk::default();
    let doubling = |app: &mut App| {
        _ = app.register_state::<Held<u32>>("thing").migrate_state(3, "thing", |old: u32| old * 2)
    };
    let mut game = pond_with(1, &disk, doubling);
    world(&mut game).spawn(Held(5_u32));
    world(&mut game).save("old").unwrap();
    assert_eq!(
        loaded::<u32>(&disk, |app| _ = app.migrate_state(3, "thing", |old: u32| old * 2)),
        Ok(vec![5])
    );
    assert!(
        loaded::<u32>(&disk, |_| {})
            .unwrap_err()
            .contains("from version 3 of the game, and this is version 0")
    );
}

#[test]
fn unknown_state_is_refused_unless_it_is_dropped_or_renamed() {
    let disk = saved(&[1_u8]);
    let refusal = world(&mut pond(1, &disk)).load("old").unwrap_err().to_string();
    assert!(
        refusal.contains(r#"it holds the state "thing", which this build does not know"#),
        "{refusal}"
    );
    world(&mut pond_with(1, &disk, |app| _ = app.drop_state(1, "thing"))).load("old").unwrap();
    let mut game = pond_with(1, &disk, |app| {
        _ = app.register_state::<Held<u8>>("item").rename_state(1, "thing", "item")
    });
    world(&mut game).load("old").unwrap();
    assert_eq!(game.all::<Held<u8>, ()>(), [Held(1)]);
}

#[test]
fn a_new_type_of_state_needs_no_migration() {
    #[derive(Resource, Debug, PartialEq, Serialize, Deserialize)]
    struct Weather(u8);
    #[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Scales(u8);
    let mut game = pond_with(1, &saved(&[1_u8]), |app| {
        app.register_state::<Held<u8>>("thing")
            .register_state::<Scales>("scales")
            .register_required_components::<Held<u8>, Scales>();
        app.insert_resource(Weather(3)).register_state::<Weather>("weather");
    });
    world(&mut game).spawn(Scales(9));
    game.resource_mut::<Weather>().0 = 8;
    world(&mut game).load("old").unwrap();
    assert_eq!(
        (game.all::<Scales, ()>(), game.resource::<Weather>()),
        (vec![Scales(0)], &Weather(3))
    );
}

#[test]
fn state_that_cannot_be_written_is_found_at_the_start() {
    #[derive(Resource, Default, Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<u8>,
    }
    let text = findings_of((pond::plugin, |app: &mut App| {
        _ = app.init_resource::<Sparse>().register_state::<Sparse>("sparse")
    }));
    assert!(
        text.contains("\"sparse\"") && text.contains("`note` has serde's `skip_serializing_if`"),
        "{text}"
    );
}

#[test]
fn a_recording_still_plays_after_a_type_has_gained_a_field() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct After {
        level: u8,
        side: OldSide,
        name: Option<String>,
    }
    let disk = saved(&BEFORE);
    let mut game = pond_with(1, &disk, |app| _ = app.register_state::<Held<Before>>("thing"));
    world(&mut game).load("old").unwrap();
    world(&mut game).record("pond").unwrap();
    pond::play_until(&mut game, 60);
    world(&mut game).stop_recording().unwrap();
    let mut later = pond_with(2, &disk, |app| _ = app.register_state::<Held<After>>("thing"));
    assert_eq!((replay_all(&mut later, "pond"), later.progress().steps), (None, 60));
}

#[test]
fn a_migration_of_a_name_that_is_not_registered_is_found_at_the_start() {
    let text =
        findings_of((pond::plugin, |app: &mut App| _ = app.migrate_state(1, "fsh", |old: u8| old)));
    assert!(text.contains(r#"a migration names the state "fsh""#), "{text}");
}
