use super::*;

#[test]
fn phases_run_in_order_and_a_system_with_no_set_reacts() {
    let mut game = ticking(|app| {
        use StepSystems::*;
        let phases = (
            note("commit").in_set(Commit),
            note("plain"),
            note("resolve").in_set(Resolve),
            note("decide").in_set(Decide),
        );
        app.add_systems(Step, phases)
            .add_systems(Update, note("output").in_set(FrameSystems::Output))
            .add_systems(PreUpdate, note("input").in_set(FrameSystems::Input));
    });
    traced(&mut game);
    game.run_steps(1);
    assert_eq!(traced(&mut game), "input decide resolve plain commit output");
}

#[test]
fn ties_go_by_module_name_and_then_by_order_within_the_module() {
    for reversed in [false, true] {
        let mut game = ticking(move |app| {
            let mut modules = [("b", ["b2", "b1"]), ("a", ["a2", "a1"])];
            modules.sort_by_key(|module| (module.0 == "a") != reversed);
            for (name, [first, second]) in modules {
                app.add_module(name, move |app: &mut App| {
                    _ = app.add_systems(Step, (note(first), note(second)))
                });
            }
        });
        game.run_steps(1);
        assert_eq!(traced(&mut game), "a2 a1 b2 b1");
    }
}

#[test]
fn explicit_order_holds_against_the_ties() {
    fn late(mut trace: ResMut<Trace>) {
        trace.0.push("late".into());
    }
    let mut game = ticking(|app| _ = app.add_systems(Step, (late, note("early").before(late))));
    game.run_steps(1);
    assert_eq!(traced(&mut game), "early late");
}

#[test]
fn a_reader_sees_what_its_writer_has_spawned() {
    #[derive(Message, Debug)]
    struct Spawned(Entity);
    fn read(mut spawned: MessageReader<Spawned>, names: Query<&Name>, mut trace: ResMut<Trace>) {
        trace.0.extend(spawned.read().map(|entity| names.get(entity.0).unwrap().to_string()));
    }
    fn write(mut commands: Commands, mut spawned: MessageWriter<Spawned>) {
        spawned.write(Spawned(commands.spawn(Name::new("there")).id()));
    }
    let mut game = ticking(|app| _ = app.add_channel::<Spawned>().add_systems(Step, (read, write)));
    game.run_steps(1);
    assert_eq!(traced(&mut game), "there");
}

#[test]
fn a_run_condition_counts_as_a_reader() {
    let mut game = ticking(|app| {
        app.add_channel::<Noise>()
            .add_systems(Step, (note("woke").run_if(on_message::<Noise>), shout));
    });
    game.run_steps(1);
    assert_eq!(traced(&mut game), "woke");
}

#[test]
fn readers_of_state_follow_its_owner_unless_a_message_puts_them_first() {
    fn watcher(score: Res<Score>, mut trace: ResMut<Trace>) {
        trace.0.push(format!("watcher:{}", score.0));
    }
    fn owner(mut score: ResMut<Score>, mut noise: MessageReader<Noise>) {
        score.0 += noise.read().count() as u32;
    }
    fn asker(score: Res<Score>, mut noise: MessageWriter<Noise>, mut trace: ResMut<Trace>) {
        trace.0.push(format!("asker:{}", score.0));
        noise.write(Noise);
    }
    let mut game = ticking(|app| {
        app.init_resource::<Score>().register_state::<Score>("score").add_channel::<Noise>();
        app.add_systems(Step, (watcher, owner, asker));
    });
    game.run_steps(1);
    assert_eq!(traced(&mut game), "asker:0 watcher:1");
}

#[test]
fn a_system_added_later_is_ordered_too_and_locals_survive() {
    fn count(world: &mut World, mut runs: Local<u32>) {
        *runs += 1;
        world.resource_mut::<Trace>().0.push(runs.to_string());
    }
    let mut game = ticking(|app| _ = app.add_channel::<Noise>().add_systems(Step, (count, listen)));
    game.run_steps(1);
    game.app.add_systems(Step, shout);
    game.run_steps(1);
    assert_eq!(traced(&mut game), "1 heard 2");
}

#[test]
fn addressed_messages_are_summed_for_each_target() {
    fn push(targets: Query<&Id, With<Health>>, mut healing: MessageWriter<To<u32>>) {
        healing.write_batch(targets.iter().map(|&id| To(id, u64::from(id) as u32)));
    }
    fn heal(mut totals: Totals<u32>, mut healths: Query<&mut Health>, mut trace: ResMut<Trace>) {
        for (target, total) in totals.read() {
            healths.get_mut(target).unwrap().0 += total;
            trace.0.push(total.to_string());
        }
    }
    let mut game = ticking(|app| {
        app.register_state::<Health>("health")
            .add_channel::<To<u32>>()
            .add_systems(Step, (heal, push, push));
        app.add_systems(Start, |mut commands: Commands| {
            commands.spawn_batch([Health(0), Health(0)])
        });
    });
    game.run_steps(1);
    assert_eq!(traced(&mut game), "2 4");
    assert_eq!(game.all::<Health, ()>(), [Health(2), Health(4)]);
}
