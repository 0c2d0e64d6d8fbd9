mod chains;
mod faults;
mod foreign;
mod lifecycle;
mod model;
mod shortcut;

use bevy_troupe::modules::ModuleState::{Off, On, Paused};

use crate::common::*;

fn everywhere(app: &mut App) {
    app.add_systems(First, note("first"))
        .add_systems(PreUpdate, note("input"))
        .add_systems(Step, note("step"))
        .add_systems(Update, note("draw"));
}

#[test]
fn off_stops_every_system_and_paused_stops_all_but_drawing() {
    let mut game = ticking(|app| _ = app.add_module("a", everywhere));
    for (state, expected) in [(Off, ""), (Paused, "draw"), (On, "first input step draw")] {
        traced(game.switch("a", state));
        game.run_steps(1);
        assert_eq!(traced(&mut game), expected, "{state}");
    }
}

#[test]
fn a_switch_waits_for_the_start_of_the_next_frame() {
    let mut game = game(|app| {
        let stop = |mut modules: ResMut<Modules>| modules.switch("a", Off).unwrap();
        app.add_module("a", everywhere).add_systems(PreUpdate, stop.run_if(run_once));
    });
    assert_eq!(traced(&mut game), "first input draw");
    assert_eq!(traced(game.frame()), "");
}

#[test]
fn an_alternative_replaces_its_rival_and_off_comes_before_on() {
    let mut game = game(|app| {
        app.add_module(Module::new("small").alternative_to("big"), |_: &mut App| {})
            .add_module("big", |_: &mut App| {});
    });
    game.watch::<ModuleSwitched>().frame().take::<ModuleSwitched>();
    for (name, expected) in
        [("small", "big off, small on"), ("big", "small off, big on"), ("big", "")]
    {
        let switches = game.switch(name, On).take::<ModuleSwitched>();
        let switches: Vec<_> = switches.iter().map(|s| format!("{} {}", s.name, s.to)).collect();
        assert_eq!(switches.join(", "), expected);
    }
}

#[test]
fn conditions_are_not_used_up_while_off() {
    let mut game = game(|app| {
        app.add_module(Module::new("a").starting(Off), |app: &mut App| {
            app.add_systems(First, note("own").run_if(run_once))
                .add_systems(Update, (note("x"), note("y")).chain().run_if(run_once));
        });
    });
    assert_eq!(traced(game.frame()), "");
    assert_eq!(traced(game.switch("a", On).frame()), "own x y");
}

#[test]
fn systems_added_in_finish_belong_to_the_module_and_shared_plugins_do_not() {
    struct Late;
    impl Plugin for Late {
        fn build(&self, app: &mut App) {
            fn shared(app: &mut App) {
                app.add_systems(First, note("shared"));
            }
            app.add_shared(shared).add_shared(shared);
        }

        fn finish(&self, app: &mut App) {
            app.add_systems(Update, note("late"));
        }
    }
    let mut game = game(|app| _ = app.add_module("a", Late).add_systems(Last, note("outside")));
    assert_eq!(traced(&mut game), "shared late outside");
    assert_eq!(traced(game.switch("a", Off)), "shared outside");
}

#[test]
fn owned_entities_go_with_their_module() {
    let mut game = game(|app| _ = app.add_module("a", everywhere));
    let owned = game.app.world_mut().spawn(OwnedBy::module("a")).id();
    assert!(game.switch("a", Paused).app.world().get_entity(owned).is_ok());
    assert!(game.switch("a", Off).app.world().get_entity(owned).is_err());
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let mut game = game(|app| _ = app.add_module("stats", everywhere));
    assert_eq!(
        game.resource_mut::<Modules>().switch("Stat", Off).unwrap_err().to_string(),
        r#"there is no module named "Stat". Did you mean "stats"? The modules are: stats."#
    );
}

#[test]
fn mistakes_are_reported_together_and_no_frame_runs() {
    let mut app = plain_app();
    app.add_module("a", everywhere)
        .add_module("a", |_: &mut App| {})
        .add_module(Module::new("b").alternative_to("z"), |_: &mut App| {})
        .add_module(Module::new("c").alternative_to("a").starting(On), |_: &mut App| {});
    start(&mut app);
    let findings = app.world().resource::<bevy_troupe::modules::Findings>().all();
    assert_eq!(
        findings.iter().map(|finding| finding.problem.as_str()).collect::<Vec<_>>(),
        [
            "two modules are named `a`",
            "module `b` is an alternative to `z`, which is not in the app",
            "the alternatives `a` and `c` both start on"
        ]
    );
    assert_eq!(app.should_exit(), Some(AppExit::error()));
    assert!(app.world().resource::<Trace>().0.is_empty());
}
