//! The text of each finding, as a user reads it.

use super::*;

/// Compares with `tests/suite/flow/diagnostics/NAME.txt`, or writes that file if `BLESS` is set.
#[track_caller]
pub(super) fn assert_text(name: &str, text: &str) {
    let path = format!("{}/tests/suite/flow/diagnostics/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, format!("{text}\n")).unwrap();
    }
    assert_eq!(
        text,
        std::fs::read_to_string(path).unwrap().replace("\r\n", "\n").trim_end_matches('\n')
    );
}

fn found(build: fn(&mut App)) -> String {
    findings_of(move |app: &mut App| {
        app.insert_resource(Clock::hz(60)).init_resource::<Score>();
        build(app.register_state::<Health>("health").register_state::<Score>("score"));
    })
}

fn raise_alarm(_: MessageReader<Noise>, _: MessageWriter<Alarm>) {}
fn scream(_: MessageReader<Alarm>, _: MessageWriter<Noise>) {}
fn poison(_: Query<&mut Health>) {}
fn regenerate(_: Query<&mut Health>) {}
fn cheat(_: ResMut<Score>) {}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Strike;

fn strike(_: Act<Strike>, _: Query<&mut Health>) {}

#[test]
fn a_message_cycle() {
    let text = found(|app| {
        app.add_channel::<Noise>().add_channel::<Alarm>();
        app.add_module("guards", |app: &mut App| _ = app.add_systems(Step, raise_alarm));
        app.add_module("crowd", |app: &mut App| _ = app.add_systems(Step, scream));
    });
    assert_text("cycle", &text);
}

#[test]
fn a_reader_ordered_before_its_writer() {
    assert_text(
        "contradiction",
        &found(|app| _ = app.add_channel::<Noise>().add_systems(Step, (listen, shout).chain())),
    );
}

#[test]
fn a_message_written_in_a_later_phase() {
    let text = found(|app| {
        app.add_channel::<Noise>().add_systems(Step, (listen, shout.in_set(StepSystems::Commit)));
    });
    assert_text("later_phase", &text);
}

#[test]
fn a_channel_written_outside_the_step_that_reads_it() {
    let text = found(|app| {
        app.add_channel::<Noise>().add_systems(Step, listen);
        app.add_systems(PreUpdate, shout).add_systems(Start, shout).add_systems(Update, shout);
    });
    assert_text("written_outside", &text);
}

#[test]
fn a_channel_read_in_an_earlier_schedule() {
    let text = found(|app| {
        _ = app.add_channel::<Noise>().add_systems(PreUpdate, listen).add_systems(Step, shout)
    });
    assert_text("earlier_schedule", &text);
}

#[test]
fn messages_that_are_no_channels() {
    let text = found(|app| _ = app.add_message::<Noise>().add_systems(Step, (shout, raise_alarm)));
    assert_text("no_channel", &text);
}

#[test]
fn two_writers_of_one_state() {
    let text = found(|app| {
        app.add_module("poison", |app: &mut App| _ = app.add_systems(Step, poison));
        app.add_module("healing", |app: &mut App| _ = app.add_systems(Step, regenerate));
    });
    assert_text("two_writers", &text);
}

#[test]
fn a_system_that_writes_what_rules_own() {
    let text =
        found(|app| _ = app.add_rule("strike", allow::<Strike>, strike).add_systems(Step, poison));
    assert_text("rule_owns", &text);
}

#[test]
fn writers_of_different_entities_are_no_conflict() {
    fn heroes(_: Query<&mut Health, With<Seat>>) {}
    fn others(_: Query<&mut Health, Without<Seat>>) {}
    fn scenery(_: Query<&mut Health, Without<Id>>) {}
    assert_eq!(
        found(|app| _ = app.add_systems(Step, (heroes, others)).add_systems(Update, scenery)),
        ""
    );
}

#[test]
fn shared_state_needs_a_stated_order() {
    assert_eq!(
        found(|app| _ = app.share_state::<Health>().add_systems(Step, (poison, regenerate).chain())),
        ""
    );
    assert_text(
        "shared",
        &found(|app| _ = app.share_state::<Health>().add_systems(Step, (poison, regenerate))),
    );
}

#[test]
fn input_output_and_panels_that_write_state() {
    let text = found(|app| {
        app.add_systems(PreUpdate, poison)
            .add_systems(FixedUpdate, poison)
            .add_systems(Update, regenerate);
        app.add_module("panel", |app: &mut App| _ = app.add_systems(EguiPrimaryContextPass, cheat));
    });
    assert_text("outside_writers", &text);
}

#[test]
fn channels_that_nobody_writes_or_reads() {
    fn answer(_: MessageReader<Alarm>) {}
    let text = found(|app| {
        app.add_channel::<Noise>().add_channel::<Alarm>().add_channel::<Note<0>>();
        app.add_systems(Step, (shout, answer));
    });
    assert_text("idle_channels", &text);
}

#[test]
fn an_explicit_order_that_is_a_cycle() {
    let text = found(|app| _ = app.add_systems(Step, (poison.before(cheat), cheat.before(poison))));
    assert!(
        text.starts_with("error: Bevy cannot build the schedule `Step`") && text.contains("cheat"),
        "{text}"
    );
}

#[test]
fn all_findings_come_at_once() {
    let text = found(|app| {
        app.add_channel::<Noise>().add_channel::<Alarm>().add_systems(Update, cheat);
        app.add_systems(Step, (raise_alarm, scream, poison, regenerate));
    });
    assert_eq!(text.matches("error: ").count(), 3, "{text}");
}

#[test]
fn mistakes_in_rules_and_state() {
    fn meddling_check(_: Act<Strike>, _: Commands) -> Result<(), Refusal> {
        Ok(())
    }
    let text = found(|app| {
        app.register_state::<Health>("hit points");
        app.add_rule("strike", meddling_check, strike).add_rule("hit", allow::<Strike>, strike);
    });
    assert_text("registration", &text);
}

#[test]
#[cfg(debug_assertions)]
fn hidden_writes_are_caught_as_they_happen() {
    fn spawner(mut commands: Commands) {
        commands.spawn(Health(1));
    }
    fn despawner(mut commands: Commands, target: Query<Entity, With<Health>>) {
        target.iter().take(1).for_each(|target| commands.entity(target).despawn());
    }
    fn queuer(mut commands: Commands) {
        commands.queue(|world: &mut World| world.resource_mut::<Score>().0 += 1);
    }
    fn exclusive(world: &mut World) {
        world.resource_mut::<Score>().0 += 1;
    }
    fn innocent(mut commands: Commands, target: Query<Entity, With<Health>>) {
        target.iter().for_each(|target| _ = commands.entity(target).insert(Name::new("no state")));
    }
    let mut game = ticking(|app| {
        app.init_resource::<Score>()
            .register_state::<Health>("health")
            .register_state::<Score>("score");
        app.add_module(Module::new("hud").starting(ModuleState::Off), |app: &mut App| {
            app.add_systems(PreUpdate, spawner)
                .add_systems(Update, (innocent, despawner, queuer, exclusive).chain());
        });
    });
    game.run_steps(3);
    game.resource_mut::<Modules>().switch("hud", ModuleState::On).unwrap();
    assert_text("hidden_writes", &text_of(&game.try_frame()));
    assert_eq!(game.try_frame(), [], "each is reported once");
}

#[test]
fn a_schedule_that_runs_later_is_checked_then() {
    #[derive(bevy::ecs::schedule::ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Menu;
    let mut game = game(|app| {
        _ = app.init_resource::<Score>().register_state::<Score>("score").add_systems(Menu, cheat)
    });
    game.app.world_mut().run_schedule(Menu);
    assert!(text_of(&game.try_frame()).contains("`cheat` writes the game state `Score` in `Menu`"));
}
