use bevy_troupe::{modules::Faults, referee::StateError};

use super::*;

#[derive(Component)]
struct Litter;

#[derive(Resource)]
struct Armed(bool);

fn litter(game: &mut TestGame) -> usize {
    game.app.world_mut().query::<&Litter>().iter(game.app.world()).count()
}

fn state(game: &TestGame, module: &str) -> ModuleState {
    game.resource::<Modules>().state(module).unwrap()
}

fn panics(armed: Res<Armed>, mut commands: Commands) {
    commands.spawn(Litter);
    assert!(!armed.0, "boom");
}

fn errs(armed: Res<Armed>, mut commands: Commands) -> Result {
    commands.spawn(Litter);
    if armed.0 { Err("boom".into()) } else { Ok(()) }
}

fn queues_a_panic(mut commands: Commands) {
    commands.queue(|world: &mut World| assert!(!world.resource::<Armed>().0, "boom"));
}

fn exclusive(world: &mut World) {
    assert!(!world.resource::<Armed>().0, "boom");
}

fn condition(armed: Res<Armed>) -> bool {
    assert!(!armed.0, "boom");
    true
}

#[test]
fn a_failing_module_drops_its_commands_starts_its_fallback_and_can_be_tried_again() {
    let plants: [(&str, fn(&mut App)); 6] = [
        ("panics", |app| _ = app.add_systems(Update, panics)),
        ("errs", |app| _ = app.add_systems(PreUpdate, errs)),
        ("queues_a_panic", |app| _ = app.add_systems(Update, queues_a_panic)),
        ("exclusive", |app| _ = app.add_systems(Update, exclusive)),
        ("condition", |app| _ = app.add_systems(Update, (|| {}).run_if(condition))),
        ("panics", |app| _ = app.add_systems(FixedUpdate, panics)),
    ];
    for (system, plant) in plants {
        let mut game = ticking(move |app| {
            app.insert_resource(Armed(false))
                .add_module(Module::new("panel").fallback("spare"), move |app: &mut App| {
                    plant(app)
                });
            app.add_module(Module::new("spare").alternative_to("panel"), |_: &mut App| {});
        });
        let (before, steps) = (litter(&mut game), game.progress().steps);
        game.resource_mut::<Armed>().0 = true;
        let errors = text_of(&game.try_frame());
        assert!(
            errors.starts_with(&format!("error: module `panel` has failed in `{system}`: boom\n")),
            "{errors}"
        );
        game.frame().frame();
        assert_eq!(
            (state(&game, "panel"), state(&game, "spare"), litter(&mut game)),
            (ModuleState::Failed, On, before)
        );
        assert_eq!(game.progress().steps, steps + 3, "the game goes on");

        game.resource_mut::<Armed>().0 = false;
        game.switch("panel", On).frame();
        assert_eq!((state(&game, "panel"), game.resource::<Faults>().first()), (On, None));
        assert!(litter(&mut game) <= before + 2, "what it had queued stays dropped");
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Sum(u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Add(u32);

#[derive(Component, Serialize, Deserialize)]
struct Mind;

fn is_doomed(armed: &Armed, progress: &Progress) -> bool {
    armed.0 && progress.steps == 45
}

/// Each step adds to the sum, and then whatever is planted fails in step 45.
fn summing(has_history: bool, plant: fn(&mut App)) -> TestGame {
    ticking(move |app| {
        app.insert_resource(Armed(true)).init_resource::<Sum>().register_state::<Sum>("sum");
        app.add_rule("add", allow, |act: Act<Add>, mut sum: ResMut<Sum>| sum.0 += act.0);
        app.add_systems(
            Step,
            (|mut later: Later| _ = later.queue(Add(1))).in_set(StepSystems::Decide),
        );
        app.add_systems(Start, |mut commands: Commands| _ = commands.spawn(Mind))
            .register_state::<Mind>("mind");
        plant(if has_history { app.add_plugins(HistoryPlugin) } else { app });
    })
}

fn in_system(app: &mut App) {
    app.add_systems(Step, |armed: Res<Armed>, progress: Res<Progress>| {
        assert!(!is_doomed(&armed, &progress), "boom")
    });
}

fn run_into_fault(game: &mut TestGame) -> String {
    game.resource_mut::<Pace>().flat_out = true;
    let errors = text_of(&game.try_frame());
    game.frame().frame();
    errors
}

#[test]
fn a_failure_inside_a_step_goes_back_to_the_last_completed_one_and_stops() {
    fn in_rule(app: &mut App) {
        let trip =
            |_: Act<()>, armed: Res<Armed>, progress: Res<Progress>, mut commands: Commands| {
                if is_doomed(&armed, &progress) {
                    commands.spawn(Litter);
                    panic!("boom");
                }
            };
        app.add_rule("trip", allow, trip)
            .add_brain("mind", |_: Think<Mind>| Decision { action: Some(().into()), memory: Mind });
    }
    fn in_modifier(app: &mut App) {
        app.add_modifier(|_: ActMut<Add>, armed: Res<Armed>, progress: Res<Progress>| {
            assert!(!is_doomed(&armed, &progress), "boom")
        });
    }
    fn in_brain(app: &mut App) {
        app.add_brain("mind", |_: Think<Mind>, armed: Res<Armed>, progress: Res<Progress>| {
            assert!(!is_doomed(&armed, &progress), "boom");
            Decision { action: None, memory: Mind }
        });
    }
    let plants: [fn(&mut App); 4] = [
        |app| _ = app.add_module("weak", in_system),
        |app| _ = app.add_module("weak", in_rule),
        |app| _ = app.add_module("weak", in_modifier),
        |app| _ = app.add_module("weak", in_brain),
    ];
    for plant in plants {
        let (mut game, mut sound) = (summing(true, plant), summing(true, plant));
        sound.resource_mut::<Armed>().0 = false;
        sound.run_steps(44);
        let errors = run_into_fault(&mut game);
        assert!(
            errors.contains("`weak` has failed")
                && errors.contains("gone back to the end of step 44, and stopped"),
            "{errors}"
        );
        assert_eq!(
            (game.status(), state(&game, "weak"), game.snapshot()),
            (Status::Stopped, ModuleState::Failed, sound.snapshot())
        );

        game.resource_mut::<Armed>().0 = false;
        game.switch("weak", On).run_steps(10);
        sound.run_steps(10);
        assert_eq!((game.snapshot(), litter(&mut game)), (sound.snapshot(), 0));
    }
}

#[test]
fn no_step_follows_a_failed_intervention_in_its_frame() {
    let mut game = summing(true, |app| _ = app.add_rule("trip", allow, trip));
    fn trip(_: Act<()>) {
        panic!("boom")
    }
    let before = game.snapshot();
    game.resource_mut::<Seats>().intervene(());
    assert!(run_into_fault(&mut game).contains("has failed: boom"));
    assert_eq!((game.status(), game.snapshot()), (Status::Stopped, before));
}

#[test]
fn the_game_can_go_on_without_the_module_that_stopped_it() {
    let mut game = summing(true, |app| _ = app.add_module("weak", in_system));
    run_into_fault(&mut game);
    game.resource::<Faults>().dismiss_first();
    game.run_steps(10);
    assert_eq!((game.progress().steps, state(&game, "weak")), (54, ModuleState::Failed));
}

#[test]
fn a_system_of_no_module_is_caught_in_a_step_too() {
    let mut game = summing(true, in_system);
    assert!(run_into_fault(&mut game).contains("has failed: boom"));
    assert_eq!((game.progress().steps, game.resource::<Sum>()), (44, &Sum(43)));
}

#[test]
fn with_no_history_a_half_done_step_cannot_be_played_on_or_copied() {
    let mut game = summing(false, |app| _ = app.add_module("weak", in_system));
    assert!(run_into_fault(&mut game).contains("Step 45 is half done and cannot be taken back"));
    game.resource::<Faults>().dismiss_first();
    assert_eq!(
        (game.frame().status(), game.app.world().snapshot()),
        (Status::Stopped, Err(StateError::Spoiled))
    );
    game.resource_mut::<NextGame>().start();
    assert_eq!(game.frame().progress().steps, 100);
}

#[test]
#[should_panic(expected = "module `panel` has failed in `panics`: boom")]
fn a_test_fails_loudly() {
    game(|app| {
        _ = app
            .insert_resource(Armed(true))
            .add_module("panel", |app: &mut App| _ = app.add_systems(Update, panics))
    });
}

#[test]
fn a_failed_start_up_goes_on_where_it_stopped_when_the_module_is_tried_again() {
    let mut game = game(|app| {
        let systems = |app: &mut App| {
            app.add_systems(Startup, (note("first"), errs, note("third")).chain())
                .add_systems(PostStartup, note("last"));
        };
        app.insert_resource(Armed(true)).add_module(Module::new("a").starting(Off), systems);
    });
    game.resource_mut::<Modules>().switch("a", On).unwrap();
    assert_eq!(game.try_frame().len(), 1);
    assert_eq!(traced(game.frame()), "first");
    assert_eq!(state(&game, "a"), ModuleState::Failed);

    game.resource_mut::<Armed>().0 = false;
    assert_eq!(traced(game.switch("a", On)), "third last");
    assert_eq!(traced(game.switch("a", Off).switch("a", On)), "");
    assert_eq!(litter(&mut game), 1);
}

#[test]
fn a_plain_app_without_a_window_exits_with_an_error_unless_it_is_to_survive() {
    for survives in [false, true] {
        let mut app = App::new();
        app.add_plugins(MinimalPlugins).insert_resource(Armed(true));
        app.add_module("a", |app: &mut App| _ = app.add_systems(Update, errs));
        if survives {
            app.insert_resource(bevy_troupe::modules::SurviveFaults);
        }
        (0..2).for_each(|_| app.update());
        assert_eq!(app.should_exit(), (!survives).then(AppExit::error));
    }
}
