//! Each panel, worked through egui's accessibility tree.

use bevy_troupe::{debug_ui::debug_panel_is_open, modules::ModuleContents};
use egui_kittest::{Harness, kittest::Queryable};

use crate::{
    common::*,
    example::game::{creatures::Health, walking::Walk},
    survivor::*,
};

const PANELS: [&str; 8] =
    ["Modules", "Flow", "Messages", "Inspector", "Overlays", "Referee", "Timeline", "Speed"];

/// A game, with the dock at the left of a window that nobody sees.
struct Desk {
    harness: Harness<'static, TestGame>,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new(game: TestGame, panel: &str) -> Self {
        Self::in_folder(game, panel, tempfile::tempdir().unwrap())
    }

    fn in_folder(mut game: TestGame, panel: &str, folder: tempfile::TempDir) -> Self {
        game.resource_mut::<DebugUi>().folder = Some(folder.path().into());
        let show = |ui: &mut egui::Ui, game: &mut TestGame| {
            let dock = egui::UiBuilder::new().max_rect(ui.max_rect().with_max_x(440.0));
            ui.scope_builder(dock, |ui| DebugUi::show(game.app.world_mut(), ui));
        };
        let mut desk = Self {
            harness: Harness::builder().with_size([1280.0, 2000.0]).build_ui_state(show, game),
            folder,
        };
        desk.open(panel);
        desk
    }

    fn game(&mut self) -> &mut TestGame {
        self.harness.state_mut()
    }

    fn run(&mut self) -> &mut Self {
        for _ in 0..3 {
            self.harness.step();
            self.game().try_frame();
        }
        self
    }

    fn open(&mut self, panel: &str) -> &mut Self {
        self.game().resource_mut::<DebugUi>().open(panel);
        self.run()
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.click_nth(label, 0)
    }

    fn click_nth(&mut self, label: &str, place: usize) -> &mut Self {
        self.run().harness.get_all_by_label(label).nth(place).unwrap().click();
        self.run()
    }

    fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.run().harness.event(egui::Event::Text(text.to_owned()));
        self.run()
    }

    fn press(&mut self, key: egui::Key) -> &mut Self {
        self.harness.key_press(key);
        self.run()
    }

    fn shows(&mut self, words: &str) -> bool {
        self.run().harness.query_all_by_label_contains(words).next().is_some()
    }

    fn state_of(&mut self, module: &str) -> ModuleState {
        self.game().resource::<Modules>().state(module).unwrap()
    }
}

fn on(map: &str, panel: &str) -> Desk {
    let mut plugin = survivor(default());
    plugin.setup.map = Some(MapFile::parse(map, &plugin.models.legend()).unwrap());
    Desk::new(TestGame::new(1, (DebugUiPlugin::default(), TroupePlugins, plugin)), panel)
}

fn plain<M>(contents: impl ModuleContents<M>, panel: &str) -> Desk {
    let survive = |app: &mut App| _ = app.init_resource::<bevy_troupe::modules::SurviveFaults>();
    Desk::new(TestGame::new(1, (DebugUiPlugin::default(), survive, contents)), panel)
}

#[test]
fn modules_are_switched_paused_soloed_retried_and_saved_as_a_chain() {
    use ModuleState::*;
    let modules = |app: &mut App| {
        let fail_once = |mut has_run: Local<bool>| -> Result {
            if std::mem::replace(&mut *has_run, true) { Ok(()) } else { Err("wet".into()) }
        };
        app.add_module("sun", |_: &mut App| {})
            .add_module(Module::new("shade").needs("sun"), |_: &mut App| {})
            .add_module(Module::new("rain").starting(Off), move |app: &mut App| {
                _ = app.add_systems(Update, fail_once)
            });
    };
    let mut desk = plain(modules, "Modules");
    let states = |desk: &mut Desk| ["sun", "shade", "rain"].map(|name| desk.state_of(name));
    assert!(desk.shows("Needs sun") && desk.click("rain").shows("wet"));
    assert_eq!(states(desk.click("Retry rain")), [On; 3]);
    assert_eq!(states(desk.click("Pause")), [Paused, On, On]);
    assert_eq!(states(desk.click_nth("Solo", 1))[1..], [On, Off]);
    assert_eq!(states(desk.click_nth("Solo", 1)), [Paused, On, On]);
    desk.click("rain").fill("chain name", "dry/..").click("Save these as a chain").click("sun");
    assert_eq!([states(&mut desk), states(desk.click("dry/.."))], [[Off; 3], [Paused, On, Off]]);
    let text = std::fs::read_to_string(desk.folder.path().join("dry___.chain.ron")).unwrap();
    assert_eq!(Chains::parse("file", &text).unwrap().get("dry/..").unwrap().modules.len(), 3);
}

#[test]
fn a_report_is_counted_once_however_many_steps_a_frame_has() {
    #[derive(Message, Debug)]
    struct Chime;
    let chimes = |app: &mut App| {
        app.insert_resource(Clock::hz(60)).add_report::<Chime>();
        app.add_systems(Step, |mut chimes: MessageWriter<Chime>| _ = chimes.write(Chime));
        app.world_mut().resource_mut::<Pace>().stop_at = Some(0);
    };
    let mut desk = plain(chimes, "Flow");
    desk.game().run_steps(5);
    desk.game().resource_mut::<Pace>().paused = true;
    assert!(desk.shows("Chime 5"));
}

#[test]
fn flow_counts_messages_and_gives_reasons_owners_and_findings() {
    let mut desk = on("@E", "Flow");
    desk.game().act(Walk(Direction::East)).unwrap();
    assert!(desk.shows("News 3") && desk.shows("Applied 4"));
    assert!(desk.click("keep_score").shows("After rule wound: the message News."));
    assert!(
        desk.click("State").shows("rule sleep")
            && desk.click("Findings (0)").shows("found nothing")
    );
}

#[test]
fn messages_name_their_writer_and_a_match_pauses_the_game_in_its_step() {
    let mut desk = on("@....z", "Messages");
    desk.fill("containing", "hurt {")
        .click("Pause on a match")
        .game()
        .switch("autopilot", ModuleState::On)
        .resource_mut::<Pace>()
        .flat_out = true;
    while !desk.run().game().resource::<Pace>().paused {}
    let step = desk.game().progress().steps;
    assert!(
        desk.shows(&format!("{step} wound"))
            && desk.harness.query_all_by_label_contains("Hurt {").count() == 2
    );
}

#[test]
fn long_rows_wrap_in_a_small_window_and_only_those_in_view_are_drawn() {
    #[derive(Message, Debug, Serialize)]
    struct Report(usize, String);

    let reports = |app: &mut App| _ = app.add_message::<Report>().inspect_message::<Report>();
    let mut desk = plain(reports, "Messages");
    desk.harness.set_size(egui::vec2(1280.0, 720.0));
    for frame in 0..20_usize {
        let report = |number: usize| Report(frame * 200 + number, "word ".repeat(30) + "end");
        desk.game().app.world_mut().write_message_batch((0..200).map(report));
        desk.game().frame();
    }
    let last = desk.run().run().harness.get_by_label_contains("Report(3999, ").rect();
    assert!(last.right() <= 440.0 && last.bottom() <= 720.0, "{last} is in view");
    assert!(last.height() > 36.0, "{last} has three lines or more");
    assert!((2..12).contains(&desk.harness.query_all_by_label_contains("word end").count()));
}

#[test]
fn tab_stays_with_the_game_until_a_field_is_clicked() {
    let mut desk = plain(|_: &mut App| {}, "Modules");
    let focus = |desk: &mut Desk| desk.harness.ctx.memory(|memory| memory.focused());
    assert_eq!(focus(desk.press(egui::Key::Tab)), None);
    let field = focus(desk.fill("chain name", "a"));
    assert!(field.is_some() && focus(desk.press(egui::Key::Tab)) != field);
}

#[test]
fn the_referee_shows_trees_refusals_and_the_queue_and_takes_an_action_by_hand() {
    let mut desk = on("@E#s", "Referee");
    assert!(desk.click("Turn queue").shows("speed 50"));
    desk.click("By hand");
    assert!(desk.fill("as in Walk(East)", "Walk(Up)").click("Submit").shows("At character 6"));
    assert!(
        desk.fill("as in Walk(East)", "Walk(West)")
            .click("Submit")
            .shows("refused, The map ends here.")
    );
    assert!(desk.fill("as in Walk(East)", "Walk(East)").click("Submit").shows("    └ Resist(8)"));
    assert_eq!(desk.game().progress().inputs, 1);
}

#[test]
fn the_timeline_steps_rewinds_says_what_changed_and_saves() {
    let mut desk = on("@.....", "Timeline");
    let column = |desk: &mut Desk| hero(desk.game()).cell.x;
    desk.game().type_text("ll").settle();
    desk.click("⏸ Pause").game().type_text("ll");
    assert_eq!([column(desk.run()), column(desk.click("Step"))], [2, 3]);
    // The steps are compared on another thread.
    assert!((0..2000).any(|_| desk.run().shows("From step 2 to 3")));
    assert!(desk.shows("(2, 0)) → (level: (0), cell: (3, 0))"));
    let file = desk.folder.path().join("a");
    desk.fill("file, or the quick save", file.to_str().unwrap()).click("Save");
    assert_eq!([column(desk.click("Back").click("Back")), column(desk.click("Step"))], [1, 2]);
    desk.click("▶ Play on from here").game().type_text("h").settle();
    assert_eq!([column(&mut desk), column(desk.click("Load"))], [1, 3]);
    assert_eq!(desk.click("4×").game().resource::<Time<Virtual>>().relative_speed(), 4.0);
}

#[test]
fn the_inspector_picks_explains_and_edits_and_the_edit_replays_without_it() {
    let mut desk = on("@.....z", "Inspector");
    let file = desk.folder.path().join("recording");
    desk.game().app.world_mut().record(&file).unwrap();
    let zombie = desk.game().resource::<MapView>().cell_to_screen(IVec2::new(6, 0));
    desk.click("Pick on screen").harness.hover_at(egui::pos2(zombie.x, zombie.y));
    for pressed in [true, false] {
        let (pos, button) = (egui::pos2(zombie.x, zombie.y), egui::PointerButton::Primary);
        desk.harness.event(egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: default(),
        });
    }
    wait(desk.run().game(), 1);
    assert!(desk.shows("zombie") && desk.shows("hunt: Walk(West); sees"));
    assert!(desk.fill("value of health", "(many)").press(egui::Key::Enter).shows("At character 2"));
    desk.fill("value of health", "(3)").press(egui::Key::Enter);
    wait(desk.game(), 2);
    assert_eq!(desk.game().single::<Health, With<Mind>>(), Health(3));
    desk.game().app.world_mut().stop_recording().unwrap();

    let mut other = on_map("@");
    other.app.world_mut().replay(&file).unwrap();
    let length = other.resource::<bevy_troupe::history::Replay>().length();
    other.app.world_mut().seek(length).unwrap();
    assert_eq!(other.checksum(), desk.game().checksum());
}

#[test]
fn an_overlay_reveals_the_map_until_the_debug_ui_closes() {
    let mut desk = on("@#z", "Overlays");
    let figures =
        |game: &mut TestGame| game.frame().frame().resource::<MapView>().figures().count();
    assert_eq!([figures(desk.game()), figures(desk.click("Reveal everything").game())], [1, 2]);
    assert_eq!(figures(desk.game().tap(KeyCode::F12)), 1);
}

#[test]
fn speed_counts_the_entities() {
    assert!(on("@#zz", "Speed").shows("with game state 3"));
}

#[test]
fn no_panel_changes_the_game() {
    let start = || {
        let mut game = town(2, (TroupePlugins, DebugUiPlugin::default()));
        game.switch("autopilot", ModuleState::On).resource_mut::<Pace>().stop_at = Some(0);
        game
    };
    let mut desk = Desk::new(start(), "Modules");
    let world = desk.game().app.world_mut();
    world.resource_mut::<DebugUi>().selected =
        world.query_filtered::<Entity, With<Mind>>().iter(world).next();
    PANELS.into_iter().for_each(|panel| _ = desk.open(panel).game().run_steps(40));
    let mut closed = start();
    closed.run_steps(desk.game().progress().steps);
    assert_eq!((desk.game().checksum(), desk.game().findings()), (closed.checksum(), vec![]));
}

#[test]
fn a_panel_of_ones_own_is_a_module_and_the_layout_is_kept() {
    let cheats = |app: &mut App| {
        let show = |InMut(ui): InMut<egui::Ui>, mut trace: ResMut<Trace>| {
            trace.0.extend(ui.button("Cheat").clicked().then(|| "cheat".to_owned()))
        };
        app.init_resource::<Trace>().add_debug_panel("My cheats", show);
    };
    let mut desk = plain(cheats, "My cheats");
    assert_eq!(traced(desk.click("Cheat").game()), "cheat");
    assert_eq!(desk.game().resource::<Modules>().state("debug_overlays"), None, "there is no map");
    desk.game().switch("debug_speed", ModuleState::Off);
    assert!(!debug_panel_is_open("Speed")(desk.click("Cheat").run().game().app.world()));

    let mut next =
        Desk::in_folder(TestGame::new(1, (DebugUiPlugin::default(), cheats)), "", desk.folder);
    assert!(next.shows("Cheat") && next.state_of("debug_speed") == ModuleState::Off);
}

#[test]
fn a_panel_that_has_panicked_can_be_tried_again() {
    let shaky = |app: &mut App| {
        app.add_debug_panel("Shaky", |InMut(ui): InMut<egui::Ui>, mut has_run: Local<bool>| {
            assert!(std::mem::replace(&mut *has_run, true), "boom");
            ui.label("steady");
        });
    };
    let mut desk = plain(shaky, "Shaky");
    assert_eq!(desk.run().state_of("debug_shaky"), ModuleState::Failed);
    assert!(desk.open("Modules").click("Retry debug_shaky").open("Shaky").shows("steady"));
}
