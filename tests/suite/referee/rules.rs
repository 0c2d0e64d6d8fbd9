use bevy_troupe::referee::RefereeRefusal;

use super::*;

actions!(Bump, Open, Shock, Resist, Echo, Grab, Quit);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("The bank is shut.")]
struct Shut;

fn applied(game: &mut TestGame) -> String {
    let applied = game
        .take::<Applied>()
        .into_iter()
        .map(|applied| format!("{}:{}", applied.depth, applied.rule));
    applied.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_refusal_is_typed_and_printable_changes_nothing_and_runs_no_step() {
    let mut game = bank(|app| _ = app.add_systems(Step, note("step")));
    let before = game.snapshot();
    let refusal = game.act(Earn(-3)).unwrap_err();
    assert_eq!(
        (refusal.get(), refusal.to_string().as_str()),
        (Some(&Short(3)), "You are 3 short.")
    );
    assert_eq!((game.snapshot(), traced(&mut game).as_str()), (before, ""));

    game.act(Earn(2)).unwrap();
    assert_eq!((coins(&mut game), game.progress().ticks), (2, 0), "the refusal cost no turn");
}

#[test]
fn a_guard_and_a_modifier_act_on_another_modules_rule_while_theirs_is_on() {
    let mut game = bank(|app| {
        app.add_module("tax", |app: &mut App| {
            _ = app.add_modifier(|mut earn: ActMut<Earn>| earn.0 -= 1)
        });
        app.add_module("holiday", |app: &mut App| _ = app.add_guard(|_: Act<Earn>| Err(Shut)));
    });
    assert_eq!(game.act(Earn(5)).unwrap_err().get(), Some(&Shut));
    game.switch("holiday", ModuleState::Off).act(Earn(5)).unwrap();
    assert_eq!(coins(&mut game), 4);
    assert_eq!(
        game.act(Earn(-4)).unwrap_err().get(),
        Some(&Short(1)),
        "the check sees the modified action"
    );
    game.switch("tax", ModuleState::Off).act(Earn(5)).unwrap();
    assert_eq!(coins(&mut game), 9);
}

#[test]
fn modifiers_run_by_module_name_whatever_the_order_of_plugins() {
    let mut game = bank(|app| {
        app.add_module("b", |app: &mut App| {
            _ = app.add_modifier(|mut earn: ActMut<Earn>| earn.0 *= 10)
        });
        app.add_module("a", |app: &mut App| {
            _ = app.add_modifier(|mut earn: ActMut<Earn>| earn.0 += 1)
        });
    });
    game.act(Earn(1)).unwrap();
    assert_eq!(coins(&mut game), 20);
}

#[test]
fn a_rule_whose_module_is_off_is_refused_by_name() {
    let mut game = bank(|app| {
        _ = app.add_module("doors", |app: &mut App| {
            _ = app.add_rule("open", allow::<Open>, |_: Act<Open>| {})
        })
    });
    let refusal = game.switch("doors", ModuleState::Off).act(Open).unwrap_err();
    assert_eq!(refusal.get(), Some(&RefereeRefusal::ModuleStopped("doors".into())));
}

#[test]
fn a_redirect_takes_the_same_path_and_can_be_refused_ahead_of_the_step() {
    let mut game = bank(|app| {
        app.add_rule(
            "bump",
            |act: Act<Bump>| act.instead::<Refusal>(Earn(-1)),
            |_: Act<Bump>| unreachable_apply(),
        );
    });
    fn unreachable_apply() {
        panic!("a redirected action is never applied");
    }
    assert_eq!(game.act(Bump).unwrap_err().get(), Some(&Short(1)));
    assert_eq!(game.progress().steps, 0);
    game.act(Earn(3)).unwrap();
    game.watch::<Applied>().act(Bump).unwrap();
    assert_eq!((coins(&mut game), applied(&mut game).as_str()), (2, "0:earn"));
}

#[test]
fn consequences_take_the_same_path_depth_first_and_cost_no_time() {
    let mut game = bank(|app| {
        let open = |act: Act<Open>| {
            act.then(Shock);
            act.then(Earn(-9));
            act.then(Earn(1));
        };
        app.add_rule("open", allow::<Open>, open)
            .add_rule("shock", allow::<Shock>, |act: Act<Shock>| act.then(Resist))
            .add_rule("resist", allow::<Resist>, |_: Act<Resist>| {});
    });
    game.watch::<Applied>().act(Open).unwrap();
    assert_eq!(applied(&mut game), "0:open 1:shock 2:resist 1:earn");
    assert_eq!(game.take::<Refused>()[0].action.get(), Some(&Earn(-9)));
    game.act(Earn(0)).unwrap();
    let progress = game.progress();
    assert_eq!((progress.ticks, progress.actions, progress.inputs), (100, 5, 2));
}

#[test]
fn a_runaway_chain_is_cut_with_an_error_that_shows_it() {
    let mut game = bank(|app| {
        app.add_rule("shock", allow::<Shock>, |act: Act<Shock>| {
            (0..2).for_each(|_| act.then(Echo))
        })
        .add_rule("echo", allow::<Echo>, |act: Act<Echo>| act.then(Shock));
    });
    game.resource_mut::<Seats>().submit(Seat(0), Shock);
    let errors = text_of(&game.try_frame());
    assert!(errors.contains("was cut: shock -> echo -> shock -> echo"), "{errors}");
    assert_eq!(game.progress().actions, 101);
    game.act(Earn(1)).expect("the game goes on");
}

#[test]
fn redirects_in_a_circle_and_actions_with_no_rule_are_errors() {
    let mut game = bank(|app| {
        _ = app.add_rule("echo", |act: Act<Echo>| act.instead::<Refusal>(Echo), |_: Act<Echo>| {})
    });
    game.resource_mut::<Seats>().submit(Seat(0), Echo);
    game.resource_mut::<Seats>().submit(Seat(0), Bump);
    let errors = text_of(&game.try_frame());
    assert!(
        errors.contains("circle: Echo -> Echo") && errors.contains("`Bump` has no rule"),
        "{errors}"
    );
    assert_eq!((game.take::<Refused>().len(), game.progress().steps), (2, 0));
}

#[test]
fn an_apply_and_its_commands_take_effect_before_the_next_check() {
    #[derive(Component, Serialize, Deserialize)]
    struct Gem;
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Greedy;
    let mut game = bank(|app| {
        let can_grab = |_: Act<Grab>, gems: Query<&Gem>| gems.single().map(drop);
        let grab = |act: Act<Grab>, gem: Single<Entity, With<Gem>>, mut commands: Commands| {
            commands.entity(*gem).despawn();
            act.then(Earn(1));
        };
        app.register_state::<Gem>("gem").add_rule("grab", can_grab, grab);
        app.add_brain("greedy", |_: Think<Greedy>| Decision {
            action: Some(Grab.into()),
            memory: Greedy,
        });
        app.add_systems(Start, |mut commands: Commands| {
            commands.spawn(Gem);
            commands.spawn_batch((0..2).map(|_| (Greedy, Coins(0), Turn::default())));
        });
    });
    game.act(Earn(0)).unwrap();
    assert_eq!(game.all::<Coins, With<Greedy>>(), [Coins(1), Coins(0)]);
}

#[test]
fn the_ui_can_ask_without_acting() {
    fn hint(mut may: May, hero: Single<Entity, With<Seat>>, mut trace: ResMut<Trace>) {
        let answers = [Earn(1), Earn(-1)]
            .map(|action| may.ask(*hero, action).map_err(|reason| reason.to_string()));
        trace.0 = vec![format!("{answers:?}")];
    }
    let mut game = bank(|app| {
        _ = app.add_modifier(|mut earn: ActMut<Earn>| earn.0 *= 2).add_systems(Update, hint)
    });
    let before = game.snapshot();
    assert_eq!(traced(game.frame()), r#"[Ok(Earn(2)), Err("You are 2 short.")]"#);
    assert_eq!(game.snapshot(), before);
}

#[test]
#[should_panic(expected = "takes `May` and also writes something that a check reads")]
fn asking_while_writing_what_a_check_reads_is_a_conflict_as_in_bevy() {
    bank(|app| _ = app.add_systems(Step, |_: Query<&mut Coins>, _: May| {}));
}

#[test]
fn an_outcome_ends_the_game_unless_it_is_endless() {
    let mut game = bank(|app| {
        let quit = |_: Act<Quit>, mut commands: Commands| {
            commands.end_game(Outcome::won(Seat(0), "Done."))
        };
        app.add_rule("quit", allow::<Quit>, quit);
    });
    game.act(Quit).unwrap();
    assert_eq!(
        (game.status(), game.resource::<Outcome>()),
        (Status::Over, &Outcome::won(Seat(0), "Done."))
    );
    assert_eq!(game.act(Earn(1)).unwrap_err().get(), Some(&RefereeRefusal::GameOver));

    game.resource_mut::<NextGame>().endless = true;
    game.resource_mut::<NextGame>().start();
    game.frame().act(Quit).unwrap();
    assert_eq!(game.status(), Status::Waiting);
}

#[test]
fn an_empty_seat_and_a_flood_are_refused() {
    let mut game = bank(|_| {});
    game.resource_mut::<Seats>().submit(Seat(3), Earn(1));
    (0..=Seats::BACKLOG).for_each(|_| game.resource_mut::<Seats>().submit(Seat(0), Earn(1)));
    let reasons: Vec<_> = game
        .settle()
        .take::<Refused>()
        .iter()
        .map(|refused| refused.reason.get().cloned())
        .collect();
    assert_eq!(reasons, [Some(RefereeRefusal::Backlog), Some(RefereeRefusal::EmptySeat(Seat(3)))]);
    assert_eq!(coins(&mut game), Seats::BACKLOG as i32);
}

#[test]
fn a_refusal_can_be_plain_words_and_a_guard_with_no_rule_is_a_warning() {
    let mut game = bank(|app| {
        app.add_guard(|_: Act<Earn>| Err(Refusal::new("Not today."))).add_guard(allow::<Bump>);
    });
    assert_eq!(game.act(Earn(1)).unwrap_err().to_string(), "Not today.");
    assert!(
        text_of(&game.findings())
            .starts_with("warning: `allow<Bump>` guards or modifies the action `Bump`")
    );
}

#[test]
fn a_check_knows_its_actors_seat_however_it_is_reached() {
    let needs_seat = |act: Act<Grab>| if act.seat() == Some(Seat(0)) { Ok(()) } else { Err(Shut) };
    let mut game = bank(move |app| {
        app.add_rule("grab", needs_seat, |_: Act<Grab>| {}).add_rule(
            "echo",
            allow,
            |act: Act<Echo>, mut may: May| {
                assert!(may.ask(act.actor().ok(), Grab).is_ok() && may.ask(None, Grab).is_err());
                assert_eq!(act.step(), 2);
                act.then(Grab);
                act.then_by(None, Grab);
            },
        );
    });
    game.watch::<Applied>().act(Grab).unwrap();
    game.act(Echo).unwrap();
    assert_eq!(applied(&mut game), "0:grab 0:echo 1:grab");
}
