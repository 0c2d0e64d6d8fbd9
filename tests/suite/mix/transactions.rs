use bevy_troupe::{mix::LifetimeClock, referee::Ticket};

use super::*;

fn remove_balls(balls: Watch<Ball>, mut mix: Transact<Removes<Ball>>) {
    balls.iter().for_each(|(id, _)| _ = mix.remove(id).remove(id));
}

fn trace_ball(ball: Removed<Ball>, mut trace: ResMut<Trace>) {
    trace.0.push(format!("bye-{}", ball.0));
}

#[test]
fn the_mix_is_constant_until_commit() {
    let count = |balls: Watch<Ball>, pins: Watch<Pin>, mut trace: ResMut<Trace>| {
        trace.0.push(format!("{}+{}", balls.count(), pins.count()));
    };
    let mut game = table(
        |mix| _ = mix.add(Ball(1)),
        move |app| {
            let add_pins = |mut mix: Transact<Adds<Pin>>| {
                let mut other = Transaction::default();
                other.add(Pin(2));
                mix.add(Pin(1)).merge(other);
            };
            app.add_systems(Step, (remove_balls, add_pins).in_set(MixSystems::Update))
                .add_systems(Step, count.in_set(StepSystems::Commit).before(MixSystems::Land))
                .add_systems(Step, count.in_set(StepSystems::Commit).after(MixSystems::Land));
        },
    );
    game.run_steps(1);
    assert_eq!(traced(&mut game), "1+0 0+2");
}

#[test]
fn an_object_removed_many_times_is_finalised_once_and_its_answer_lands_with_it() {
    let split = |ball: Removed<Ball>, mut mix: Transact<(Adds<Ball>, Removes<Ball>)>| {
        mix.add(Ball(ball.0 * 2)).add(Ball(ball.0 * 2 + 1)).remove(ball.id);
    };
    let mut game = table(
        |mix| _ = mix.add(Ball(1)),
        move |app| {
            app.add_finaliser(trace_ball)
                .add_finaliser(split)
                .add_systems(Step, (remove_balls, remove_balls));
        },
    );
    game.run_steps(1);
    assert_eq!((traced(&mut game), balls(&mut game)), ("bye-1".to_owned(), vec![2, 3]));
}

#[test]
fn finalisers_that_remove_one_another_end_in_the_same_commit() {
    let take_next = |ball: Removed<Ball>, all: Watch<Ball>, mut mix: Transact<Removes<Ball>>| {
        all.iter()
            .filter(|(_, next)| next.0 == (ball.0 + 1) % 3)
            .for_each(|(id, _)| _ = mix.remove(id));
    };
    let ring = |mix: &mut Transaction| {
        _ = mix.add(Ball(0)).add((Ball(1), Lifetime(0.0))).add(Ball(2)).add(Ball(7))
    };
    let mut game =
        table(ring, move |app| _ = app.add_finaliser(trace_ball).add_finaliser(take_next));
    game.run_steps(1);
    assert_eq!((traced(&mut game), balls(&mut game)), ("bye-1 bye-2 bye-0".to_owned(), vec![7]));
}

#[test]
fn a_finaliser_stops_with_its_module_and_a_failing_one_takes_the_step_back() {
    let mortals =
        |mix: &mut Transaction| _ = mix.add((Ball(1), Lifetime(0.0))).add((Ball(2), Lifetime(1.0)));
    let mut game = table(mortals, |app| {
        let fail = |_: Removed<Ball>, mut mix: Transact<Adds<Pin>>| -> Result {
            mix.add(Pin(0));
            Err("no".into())
        };
        app.add_plugins(HistoryPlugin)
            .add_module("faulty", move |app: &mut App| _ = app.add_finaliser(fail));
    });
    assert!(text_of(&(0..3).flat_map(|_| game.try_frame()).collect::<Vec<_>>()).contains("faulty"));
    assert_eq!((game.progress().steps, balls(&mut game)), (0, vec![1, 2]));
    game.switch("faulty", ModuleState::Off).run_steps(1);
    assert_eq!((balls(&mut game), game.all::<Pin, ()>()), (vec![2], vec![]));
}

fn delay_ball(number: u32, ticks: u64) -> impl Fn(Transact<Adds<Ball>>, Later) -> Ticket + Clone {
    move |mut mix, mut later| {
        let mut transaction = Transaction::default();
        transaction.add((Ball(number), Body::new(Vec2::X, 2.0), Elapsed::from_secs(-3.0)));
        mix.delay(&mut later, ticks, transaction)
    }
}

#[test]
fn a_delayed_transaction_lands_on_time_survives_a_restore_and_can_be_cancelled() {
    let build = |app: &mut App| {
        let cancel = |In(ticket), mut later: Later| assert!(later.cancel(ticket));
        app.add_systems(
            Step,
            (delay_ball(1, 10).map(drop), delay_ball(2, 5).pipe(cancel)).run_if(in_step(1)),
        );
    };
    let mut first = table(|_| {}, build);
    first.run_steps(3);
    let mut game = table(|_| {}, build);
    game.restore(&first.snapshot()).run_steps(7);
    assert!(balls(&mut game).is_empty());
    game.run_steps(1);
    assert_eq!(balls(&mut game), [1]);
    assert_eq!(game.single::<Body, With<Ball>>(), Body::new(Vec2::X, 2.0));
    assert_eq!(game.single::<Elapsed, With<Ball>>().secs(), -3.0);
}

#[test]
fn a_clear_drops_what_was_there_or_under_way_and_keeps_what_comes_with_it() {
    let mut game = table(
        |mix| _ = mix.add(Ball(1)),
        |app| {
            let clear = |mut mix: Transact<(Clears, Adds<Ball>)>| _ = mix.add(Ball(2)).clear();
            app.add_finaliser(trace_ball)
                .add_systems(Step, delay_ball(3, 5).map(drop).run_if(in_step(1)))
                .add_systems(Step, (delay_ball(4, 5).map(drop), clear).run_if(in_step(2)));
        },
    );
    game.run_steps(10);
    assert_eq!((traced(&mut game), balls(&mut game)), (String::new(), vec![2, 4]));
    assert_eq!(game.all::<LifetimeClock, ()>().len(), 1);
}

#[test]
fn the_order_of_adding_does_not_change_the_game() {
    let checksum = |order: [u32; 3]| {
        table(move |mix| order.iter().for_each(|&n| _ = mix.add(Ball(n))), |_| {}).checksum()
    };
    assert_eq!(checksum([1, 2, 3]), checksum([3, 1, 2]));
    assert_ne!(checksum([1, 2, 3]), checksum([1, 2, 4]));
}

#[test]
fn who_makes_and_removes_whom_is_in_the_graph() {
    fn leave_pin(_: Removed<Ball>, _: Transact<(Adds<Pin>, Clears)>) {}
    let game =
        table(|_| {}, |app| _ = app.add_finaliser(leave_pin).add_systems(Step, remove_balls));
    let graph = game.resource::<bevy_troupe::flow::FlowGraph>();
    let in_step = graph.nodes().filter(|(_, node)| node.phase.is_in_step());
    let effects = in_step
        .flat_map(|(_, node)| node.effects.iter().map(|effect| format!("{} {effect}", node.name)));
    let mut effects: Vec<_> = effects.collect();
    effects.sort();
    assert_eq!(
        effects,
        [
            "end_lifetimes removes any object",
            "finalise Ball: leave_pin adds Pin",
            "finalise Ball: leave_pin clears the mix",
            "remove_balls removes Ball"
        ]
    );
    assert!(
        graph.to_dot().contains("label=\"removes\"")
            && graph.to_mermaid().contains("==>|\"adds\"|")
    );
    assert_eq!(graph.to_dot().matches("label=\"Ball\"").count(), 1);
}

#[test]
fn mistakes_in_signatures_are_found_before_the_first_frame() {
    fn add_pins(_: Transact<Adds<Pin>>) {}
    let found = findings_of(|app: &mut App| {
        app.add_kind::<Ball>("ball")
            .add_systems(Update, remove_balls)
            .add_systems(Step, add_pins.in_set(StepSystems::Commit).after(MixSystems::Land));
    });
    for words in [
        "`Pin` is used as a kind of object, but was never added",
        "`remove_balls` changes the mix in `Update`, which is Output",
        "`add_pins` changes the mix after its transactions have landed",
    ] {
        assert!(found.contains(words), "{found}");
    }
}

#[test]
fn what_a_signature_does_not_say_is_reported_with_its_cure() {
    #[derive(Component, Serialize, Deserialize)]
    struct Paint;
    fn cheat(balls: Watch<Ball>, mut mix: Transact<Adds<Ball>>) {
        mix.add(Pin(0)).add((Ball(2), Paint)).remove(balls.iter().next().unwrap().0).clear();
    }
    let mut game = table(
        |mix| _ = mix.add(Ball(1)),
        |app| _ = app.add_systems(Step, cheat.run_if(in_step(1))),
    );
    let found = text_of(&(0..3).flat_map(|_| game.try_frame()).collect::<Vec<_>>());
    for words in [
        "`cheat` adds Pin",
        "`Adds<Pin>`",
        "`Removes<Ball>`",
        "`Clears`",
        "`Paint`, which cannot be saved",
    ] {
        assert!(found.contains(words), "{found}");
    }
}

#[test]
fn a_clear_also_drops_a_transaction_that_is_due_in_its_own_step() {
    let mut game = table(
        |_| {},
        |app| {
            let clear = |mut mix: Transact<Clears>| _ = mix.clear();
            app.add_systems(Start, delay_ball(1, 3).map(drop))
                .add_systems(Step, clear.run_if(in_step(3)));
        },
    );
    game.run_steps(5);
    assert!(balls(&mut game).is_empty());
}

#[test]
fn a_newcomers_mistakes_are_named_with_their_cures() {
    type Both<'w, 's> = Transact<'w, 's, (Adds<Ball>, Adds<Pin>)>;
    let body = Body::default;
    let cases: [(Box<dyn Fn(&mut App) + Send + Sync>, &str); 7] = [
        (
            Box::new(|app| {
                _ = app.add_observer(|_: On<Add<Body>>, mut mix: Both| _ = mix.add(Pin(0)))
            }),
            "from an observer",
        ),
        (
            Box::new(|app| _ = app.add_systems(Startup, |mut mix: Both| _ = mix.add(Pin(0)))),
            "in `Start`",
        ),
        (
            Box::new(|app| {
                _ = app.add_systems(Step, |mut mix: Both| _ = mix.add((Ball(0), Pin(0))))
            }),
            "one kind, which comes first",
        ),
        (
            Box::new(move |app| {
                _ = app
                    .add_systems(Step, move |mut mix: Both| _ = mix.add((Pin(0), body(), body())))
            }),
            "each other component once",
        ),
        (
            Box::new(move |app| {
                _ = app.add_systems(Step, move |mut mix: Both| {
                    _ = mix.add((Pin(0), body().moving(Vec2::NAN)))
                })
            }),
            "not a finite number",
        ),
        (
            Box::new(|app| _ = app.add_systems(Step, |_: Query<&mut Body>| {})),
            "`To(id, Push { .. })` instead",
        ),
        (
            Box::new(|app| {
                _ = app
                    .add_systems(Step, (|_: MessageWriter<To<Push>>| {}).in_set(MixSystems::Meet))
            }),
            "Move it to `MixSystems::Update`",
        ),
    ];
    for (mistake, words) in cases {
        let started = TestGame::try_new(1, move |app: &mut App| {
            let begin = move |mut mix: Both| _ = mix.add((Ball(1), body()));
            mistake(app.add_kind::<Ball>("ball").add_kind::<Pin>("pin").add_systems(Start, begin));
        });
        let errors = started.map_or_else(
            |errors| errors,
            |mut game| (0..4).flat_map(|_| game.try_frame()).collect(),
        );
        assert!(text_of(&errors).contains(words), "{words}: {}", text_of(&errors));
    }
}
