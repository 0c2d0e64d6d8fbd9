use super::*;

#[derive(Resource, Default, Serialize, Deserialize)]
struct Tally(u64);

/// The errors of 300 verified steps of the pond, with a system that writes the tally.
fn verified(plant: fn(&mut App)) -> String {
    let build = move |app: &mut App| {
        plant(
            app.add_plugins(pond::plugin).init_resource::<Tally>().register_state::<Tally>("tally"),
        )
    };
    let mut game = TestGame::new(1, move |app: &mut App| {
        build(app);
        app.verify_with(move || {
            let mut app = App::new();
            build(app.add_plugins(MinimalPlugins));
            Ok(app)
        });
    });
    game.resource_mut::<Pace>().flat_out = true;
    game.resource_mut::<Seats>().submit(Seat(0), pond::Cast(Vec2::ONE));
    text_of(&(0..3).flat_map(|_| game.try_frame()).collect::<Vec<_>>())
}

#[track_caller]
fn assert_caught(plant: fn(&mut App)) {
    let text = verified(plant);
    assert!(
        text.contains(r#"does not repeat from a snapshot: this state differs: "tally""#),
        "{text}"
    );
}

#[test]
fn a_sound_game_passes() {
    fn oldest(fish: Query<&Id, With<pond::Fish>>, mut tally: ResMut<Tally>) {
        tally.0 += fish.iter().min().map_or(0, |&id| id.into());
    }
    assert_eq!(verified(|app| _ = app.add_systems(Step, oldest)), "");
}

#[test]
fn a_local_is_caught_even_if_it_seldom_shows() {
    fn every_hundredth(mut runs: Local<u32>, mut tally: ResMut<Tally>) {
        *runs += 1;
        tally.0 += u64::from(runs.is_multiple_of(100));
    }
    assert_caught(|app| _ = app.add_systems(Step, every_hundredth));
}

#[test]
fn an_unregistered_resource_is_caught() {
    #[derive(Resource, Default)]
    struct Forgotten(u64);
    fn carry(mut forgotten: ResMut<Forgotten>, mut tally: ResMut<Tally>) {
        forgotten.0 += 1;
        tally.0 = forgotten.0;
    }
    assert_caught(|app| _ = app.init_resource::<Forgotten>().add_systems(Step, carry));
}

#[test]
fn query_order_is_caught() {
    fn first(fish: Query<&Id, With<pond::Fish>>, mut tally: ResMut<Tally>) {
        tally.0 += fish.iter().next().map_or(0, |&id| id.into());
    }
    assert_caught(|app| _ = app.add_systems(Step, first));
}

#[test]
fn the_wall_clock_is_caught() {
    fn by_system_time(mut tally: ResMut<Tally>) {
        tally.0 = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64;
    }
    fn by_real_time(time: Res<Time<Real>>, mut tally: ResMut<Tally>) {
        tally.0 = time.elapsed().as_nanos() as u64;
    }
    assert_caught(|app| _ = app.add_systems(Step, by_system_time));
    assert_caught(|app| _ = app.add_systems(Step, by_real_time));
}
