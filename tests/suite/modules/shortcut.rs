use bevy::ecs::system::RunSystemOnce;
use bevy_troupe::modules::{Peek, Shortcut};

use super::*;

#[derive(Resource, Debug, PartialEq)]
struct Tally(u32);

#[derive(Resource)]
struct Other;

#[test]
fn a_shortcut_follows_its_resource_as_it_comes_changes_and_goes() {
    let mut world = World::new();
    let tally = Shortcut::<Tally>::from_world(&mut world);
    for value in [1, 2] {
        assert_eq!(tally.get(&world), None);
        world.insert_resource(Tally(value));
        world.clear_trackers();
        assert_eq!(
            (tally.write(&mut world).0, world.is_resource_changed::<Tally>()),
            (value, false)
        );
        tally.write(&mut world).0 += 10;
        assert!(world.is_resource_changed::<Tally>());
        assert_eq!(world.remove_resource(), Some(Tally(value + 10)));
    }
}

#[test]
fn a_shortcut_finds_nothing_in_another_world_where_its_id_is_taken() {
    let (mut ours, mut theirs) = (World::new(), World::new());
    let tally = Shortcut::<Tally>::from_world(&mut ours);
    assert_eq!(Some(theirs.register_component::<Other>()), ours.component_id::<Tally>());
    theirs.insert_resource(Other);
    assert_eq!(tally.get(&theirs), None);
}

#[test]
fn a_peek_reads_its_resource_and_fails_without_it() {
    let (mut world, read) = (World::new(), |tally: Peek<Tally>| tally.0);
    for value in [1, 2] {
        let error = world.run_system_cached(read).unwrap_err();
        assert!(error.to_string().contains("Resource does not exist"), "{error}");
        world.insert_resource(Tally(value));
        assert_eq!(world.run_system_cached(read).unwrap(), value);
        world.remove_resource::<Tally>();
    }
}

#[test]
#[should_panic(expected = "conflicts with a previous")]
fn a_peek_conflicts_with_writing_the_same_resource() {
    _ = World::new().run_system_once(|_: Peek<Tally>, _: ResMut<Tally>| {});
}
