use bevy::ecs::entity_disabling::Disabled;
use bevy_troupe::referee::StateError;

use super::*;

actions!(Churn, Roll);

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Rounds(u32);

#[derive(Resource, Serialize, Deserialize)]
struct Flag;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Owner(Id);

/// Spawns, despawns, inserts and removes at random.
fn churn(
    act: Act<Churn>,
    things: Query<(&Id, Entity), Without<Seat>>,
    mut rounds: ResMut<Rounds>,
    mut ids: ResMut<Ids>,
    mut commands: Commands,
) {
    let mut dice = act.dice("churn");
    rounds.0 += 1;
    for (_, thing) in things.iter().sort::<&Id>() {
        match dice.random_range(0..6) {
            0 => commands.entity(thing).despawn(),
            1 => _ = commands.entity(thing).remove::<Coins>(),
            2 => _ = commands.entity(thing).insert(Coins(dice.random())),
            _ => {}
        }
    }
    let owner = ids.reserve();
    commands.spawn((owner, Coins(0)));
    commands.spawn(Owner(owner));
    if dice.random() { commands.insert_resource(Flag) } else { commands.remove_resource::<Flag>() }
}

fn churning() -> TestGame {
    bank(|app| {
        app.insert_resource(Rounds(10))
            .register_state::<Rounds>("rounds")
            .register_state::<Flag>("flag");
        app.register_state::<Owner>("owner").add_rule("churn", allow::<Churn>, churn);
    })
}

fn play(game: &mut TestGame, turns: usize) -> bevy_troupe::referee::Snapshot {
    (0..turns).for_each(|_| game.act(Churn).unwrap());
    game.snapshot()
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn a_restore_here_or_in_another_app_plays_on_identically(before in 0..15_usize, after in 1..15_usize, elsewhere in 0..15_usize) {
        let (mut game, mut other) = (churning(), churning());
        let cut = play(&mut game, before);
        let end = play(&mut game, after);
        play(&mut other, elsewhere);
        for game in [&mut game, &mut other] {
            prop_assert_eq!(&game.restore(&cut).snapshot(), &cut);
            prop_assert_eq!(&play(game, after), &end);
        }
    }
}

#[test]
fn a_restore_keeps_surviving_entities_with_their_other_components_and_announces_itself() {
    let mut game = churning();
    let cut = game.snapshot();
    let id = game.single::<Id, With<Seat>>();
    let hero = game.resource::<Ids>().entity(id).unwrap();
    game.app.world_mut().entity_mut(hero).insert(Name::new("sprite"));
    game.act(Earn(4)).unwrap();
    game.watch::<Restored>().restore(&cut);
    assert_eq!(game.app.world().get::<Name>(hero).map(Name::as_str), Some("sprite"));
    assert_eq!((coins(&mut game), game.take::<Restored>().len()), (0, 1));
}

#[test]
fn the_checksum_follows_state_and_nothing_else() {
    let mut game = churning();
    let before = play(&mut game, 3);
    let id = game.all::<Id, With<Owner>>()[0];
    let thing = game.resource::<Ids>().entity(id).unwrap();
    game.app.world_mut().entity_mut(thing).insert((Name::new("no state"), Disabled));
    game.app.world_mut().spawn(Name::new("scenery"));
    assert_eq!(game.checksum(), before.checksum());

    game.resource_mut::<Rounds>().0 += 1;
    assert_ne!(game.checksum(), before.checksum());
    assert_eq!(game.snapshot().differences(&before), ["rounds"]);
}

#[test]
fn a_restart_is_as_clean_as_a_new_app() {
    let mut game = churning();
    play(&mut game, 9);
    game.resource_mut::<Seats>().submit(Seat(0), Earn(1));
    game.resource_mut::<NextGame>().start();
    assert_eq!(game.watch::<GameStarted>().settle().snapshot(), churning().snapshot());
    assert_eq!((game.resource::<Rounds>().0, game.take::<GameStarted>().len()), (10, 1));
    assert_eq!(play(&mut game, 5), play(&mut churning(), 5));
}

#[test]
fn the_setup_is_copied_in_at_the_start() {
    let mut game = bank(|app| _ = app.add_setup("setup", Rounds(3)));
    game.resource_mut::<NextSetup<Rounds>>().0 = Rounds(8);
    game.resource_mut::<NextGame>().seed = 99;
    game.act(Earn(1)).unwrap();
    assert_eq!((game.resource::<Rounds>(), game.resource::<Dice>().seed()), (&Rounds(3), 1));
    game.resource_mut::<NextGame>().start();
    assert_eq!((game.frame().resource::<Rounds>().0, game.resource::<Dice>().seed()), (8, 99));
}

#[test]
fn state_that_cannot_be_read_back_is_refused_and_nothing_changes() {
    let cut =
        bank(|app| _ = app.insert_resource(Rounds(1)).register_state::<Rounds>("extra")).snapshot();
    let mut game = bank(|app| _ = app.register_state::<Flag>("extra"));
    game.act(Earn(4)).unwrap();
    assert!(
        matches!(game.app.world_mut().restore(&cut), Err(StateError::Format { name, .. }) if name == "extra")
    );
    assert_eq!(coins(&mut game), 4);
    assert_eq!(
        bank(|_| {}).app.world_mut().restore(&cut),
        Err(StateError::Unknown("extra".into()))
    );
}

#[test]
fn streams_differ_by_action_step_and_seed_and_do_not_shift_each_other() {
    let rolls = |seed: u64, other_draws: usize| {
        let roll = move |act: Act<Roll>, dice: Res<Dice>, mut trace: ResMut<Trace>| {
            (0..other_draws).for_each(|_| {
                _ = (act.dice("other").random::<u64>(), Dice::cosmetic().random::<u64>())
            });
            trace.0.push(act.dice("roll").random::<u64>().to_string());
            if trace.0.len() % 4 == 1 {
                let streams = [dice.stream("roll"), dice.stream_for("roll", 0_u64)];
                trace.0.extend(streams.map(|mut stream| stream.random::<u64>().to_string()));
                act.then(Roll);
            }
        };
        let mut game = bank(move |app| {
            _ = app.insert_resource(NextGame::seeded(seed)).add_rule("roll", allow::<Roll>, roll)
        });
        (0..2).for_each(|_| game.act(Roll).unwrap());
        std::mem::take(&mut game.resource_mut::<Trace>().0)
    };
    assert_eq!(rolls(1, 0), rolls(1, 5));
    let distinct: std::collections::HashSet<_> =
        [rolls(1, 0), rolls(2, 0)].concat().into_iter().collect();
    assert_eq!(distinct.len(), 16);
}
