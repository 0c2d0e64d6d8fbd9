use std::time::Duration;

use bevy_state::{app::StatesPlugin, state::FreelyMutableState};

use super::*;

fn states(game: &TestGame) -> String {
    let showing = game.resource::<Modules>().iter().filter(|module| module.is_showing());
    showing.map(|module| module.name()).collect::<Vec<_>>().join(" ")
}

fn nothing() -> impl Fn(&mut App) + Send + Sync {
    |_| {}
}

#[test]
fn start_up_systems_run_once_and_in_order_when_the_module_first_comes_on() {
    let mut game = game(|app| {
        app.add_systems(Startup, note("app"))
            .add_module("eager", |app: &mut App| _ = app.add_systems(PostStartup, note("eager")));
        app.add_module(Module::new("lazy").starting(Off), |app: &mut App| {
            app.add_systems(PostStartup, note("post"))
                .add_systems(Startup, (note("a"), note("b")).chain());
            app.add_systems(OnModule::on("lazy"), note("on")).add_systems(Update, note("draw"));
        });
    });
    assert_eq!(traced(game.frame()), "app eager");
    assert_eq!(traced(game.switch("lazy", On)), "a b post on draw");
    assert_eq!(
        traced(
            game.switch("lazy", Off).switch("eager", Off).switch("eager", On).switch("lazy", On)
        ),
        "on draw"
    );
}

#[test]
fn exempt_systems_run_on_and_observers_stop_only_if_asked() {
    #[derive(Event)]
    struct Knock;
    #[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
    struct Upkeep;
    fn tidy(mut trace: ResMut<Trace>) {
        trace.0.push("tidy".into());
    }
    let listen = |word: &'static str| {
        move |_: bevy::prelude::On<Knock>, mut trace: ResMut<Trace>| trace.0.push(word.into())
    };
    let mut game = game(move |app| {
        app.add_module(Module::new("a").except(tidy).except(Upkeep), move |app: &mut App| {
            app.add_systems(First, (tidy, note("work")).run_if(|| true))
                .add_systems(Last, note("upkeep").in_set(Upkeep));
            app.add_observer(listen("free"));
        });
        app.add_module(Module::new("b").gating_observers(), move |app: &mut App| {
            _ = app.add_observer(listen("gated"))
        });
    });
    traced(&mut game);
    game.switch("a", Off).app.world_mut().trigger(Knock);
    assert!(matches!(&*traced(&mut game), "tidy upkeep free gated" | "tidy upkeep gated free"));
    game.switch("b", Off).app.world_mut().trigger(Knock);
    assert_eq!(traced(&mut game), "tidy upkeep free");
    let footprint = game.resource::<Modules>().get("a").unwrap().footprint();
    assert_eq!((footprint.systems, footprint.exempt_systems, footprint.free_observers), (1, 2, 1));
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Page(&'static str);
impl States for Page {}
impl FreelyMutableState for Page {}

fn page(name: &'static str) -> impl Fn(&mut App) + Send + Sync {
    move |app| {
        app.add_systems(Startup, (note(name), note("starts")).chain())
            .add_systems(OnEnter(Page(name)), note("enter"))
            .add_systems(OnExit(Page(name)), note("exit"));
    }
}

#[test]
fn a_module_follows_a_bevy_state_and_misses_none_of_its_transitions() {
    let mut game = game(|app| {
        for name in ["menu", "play"] {
            app.add_module(name, page(name)).tie_module(name, Page(name));
            app.add_systems(OnModule::on(name), note("on"));
            app.add_systems(OnModule::off(name), note("off"));
        }
        app.add_plugins(StatesPlugin).insert_state(Page("menu"));
        app.add_systems(Update, note("playing").run_if(module_is("play", On)));
    });
    assert_eq!(traced(&mut game), "enter menu starts on");
    for (name, expected) in
        [("play", "exit off play starts on enter playing"), ("menu", "exit off on enter")]
    {
        game.resource_mut::<NextState<Page>>().set(Page(name));
        assert_eq!(traced(game.frame()), expected);
        assert_eq!(states(&game), name);
    }
}

#[test]
fn a_module_that_starts_on_enters_the_initial_state() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin)).init_resource::<Trace>();
    app.insert_state(Page("menu")).add_module("menu", page("menu")).update();
    assert_eq!(app.world().resource::<Trace>().0, ["enter", "menu", "starts"]);
}

#[test]
fn switching_on_brings_needs_and_dependants_return_with_them() {
    let mut game = game(|app| {
        app.add_module(Module::new("hud").needs("map").starting(Off), nothing());
        app.add_module(Module::new("map").needs("world").starting(Off), nothing());
        app.add_module(Module::new("world").starting(Off), nothing());
    });
    game.watch::<ModuleSwitched>();
    let mut switch = |name, state| {
        let switches = game.switch(name, state).take::<ModuleSwitched>();
        switches
            .iter()
            .map(|switched| format!("{} {}", switched.name, switched.to))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(switch("hud", Paused), "world on, map on, hud paused");
    assert_eq!(switch("world", Off), "hud off, map off, world off");
    assert_eq!(switch("world", On), "world on, map on, hud paused");
}

#[test]
fn wrong_needs_are_start_up_errors() {
    let text = findings_of(|app: &mut App| {
        app.add_module(Module::new("a").needs("b"), nothing())
            .add_module(Module::new("b").needs("c"), nothing());
        app.add_module(Module::new("c").needs("a"), nothing())
            .add_module(Module::new("stats").fallback("stat"), nothing());
        app.add_module(Module::new("mini").alternative_to("stats").needs("stats"), nothing())
            .tie_module("nobody", Page("menu"));
    });
    for expected in [
        "modules need each other: `a` needs `b` needs `c` needs `a`",
        "module `stats` falls back to `stat`, which is not in the app\n  cure: Did you mean \"stats\"?",
        "module `mini` can never be on",
        "a state is tied to `nobody`",
        "the app has no states",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    assert_eq!(text.matches("error: ").count(), 5, "{text}");
}

#[test]
fn a_hook_for_an_unknown_module_is_a_warning() {
    let text = findings_of(|app: &mut App| {
        app.add_module("rain", nothing()).add_systems(OnModule::on("rian"), || {});
    });
    assert!(text.starts_with("warning: there is a hook for `rian`"), "{text}");
}

fn layered(app: &mut App) {
    for (name, priority) in [("mid", 0), ("top", 5), ("low", -5)] {
        let module = Module::new(name).priority(priority);
        app.add_module(
            if name == "mid" { module.modal() } else { module },
            move |app: &mut App| {
                app.add_systems(PreUpdate, note(name)).add_systems(Update, note(name));
            },
        );
    }
}

#[test]
fn a_higher_priority_takes_input_first_and_draws_last_and_a_modal_module_keeps_input() {
    let mut game = game(layered);
    assert_eq!(traced(&mut game), "top mid low mid top");
    assert_eq!(traced(game.switch("mid", Paused)), "top low low mid top");

    let chain =
        r#"[(name: "flip", modules: [(name: "low", priority: 9), (name: "mid", priority: 7)])]"#;
    game.app.set_chains(Chains::parse("flip", chain).unwrap());
    assert_eq!(traced(game.start_chain("flip")), "low mid top mid low");
}

#[test]
fn a_module_times_out_or_ends_itself_and_its_fallback_starts() {
    let mut game = game(|app| {
        app.add_module(
            Module::new("logo").timeout(Duration::from_millis(495)).fallback("menu"),
            nothing(),
        );
        app.add_module(Module::new("menu").starting(Off).fallback("play"), nothing())
            .add_module(Module::new("play").starting(Off), nothing());
    });
    game.switch("logo", Paused);
    (0..60).for_each(|_| _ = game.frame());
    game.switch("logo", On);
    assert_eq!((1..100).find(|_| states(game.frame()) == "menu"), Some(30));
    game.resource_mut::<Modules>().end("menu").unwrap();
    assert_eq!(states(game.frame()), "play");
    game.switch("play", Off).resource_mut::<Modules>().end("menu").unwrap();
    assert_eq!(states(game.frame()), "", "what is off cannot end");
}

#[test]
fn pausing_the_game_stops_time_steps_and_all_but_the_pause_menu() {
    let mut game = ticking(|app| {
        app.add_module("a", everywhere);
        app.add_module(Module::new("menu").ignoring_game_pause(), |app: &mut App| {
            _ = app.add_systems(PreUpdate, note("menu"))
        });
    });
    game.resource_mut::<Modules>().pause_game(true);
    traced(&mut game);
    assert_eq!(
        (game.run_steps(1), game.progress().steps, traced(&mut game).as_str()),
        (Status::Stopped, 0, "menu draw")
    );
    assert!(game.resource::<Time<Virtual>>().is_paused() && states(&game) == "a menu");
    game.resource_mut::<Modules>().pause_game(false);
    game.run_steps(1);
    assert!(game.progress().steps == 1 && !game.resource::<Time<Virtual>>().is_paused());
}

#[test]
fn time_is_measured_only_while_somebody_looks() {
    fn slow() {
        std::thread::sleep(Duration::from_millis(2));
    }
    let mut game =
        game(|app| _ = app.add_module("a", |app: &mut App| _ = app.add_systems(Update, slow)));
    let times = |game: &TestGame| game.resource::<Modules>().get("a").unwrap().times();
    assert_eq!(times(game.frame().frame()), [("slow".to_owned(), Duration::ZERO)]);
    for _ in 0..2 {
        game.resource_mut::<Modules>().measure();
        game.frame();
    }
    assert!(times(&game)[0].1 >= Duration::from_millis(2));
}

#[test]
fn a_switch_rebuilds_no_schedule() {
    let mut game = game(layered);
    game.frame().app.add_observer(
        |_: bevy::prelude::On<bevy::ecs::schedule::ScheduleBuilt>| -> () {
            panic!("a schedule was rebuilt")
        },
    );
    for state in [Off, Paused, On] {
        assert_eq!(game.switch("top", state).resource::<Modules>().state("top"), Some(state));
    }
}
