//! Derived order in a game that has no referee.

use bevy_troupe::{flow::FlowGraph, modules::Findings};

use super::{diagnostics::assert_text, *};
use crate::messy;

fn play(change: fn(&mut App)) -> App {
    let mut app = messy::app(20);
    change(&mut app);
    start(&mut app);
    (0..30).for_each(|_| app.update());
    assert_eq!(app.should_exit(), None);
    app
}

fn late(app: &App) -> Vec<&'static str> {
    let readers = &app.world().resource::<messy::Punctuality>().0;
    assert_eq!(readers.len(), 6, "every reader gets messages");
    readers.iter().filter(|(_, [_, late])| *late > 0).map(|(&reader, _)| reader).collect()
}

fn bodies(app: &mut App) -> Vec<Vec3> {
    let world = app.world_mut();
    let mut bodies = world.query_filtered::<&Transform, With<avian2d::prelude::RigidBody>>();
    bodies.iter(world).map(|body| body.translation).collect()
}

#[test]
fn a_messy_game_starts_unchanged_and_its_late_readers_are_on_time() {
    let mut before = play(|_| {});
    let mut after = play(|app| _ = app.derive_order_everywhere());
    assert!(late(&before).len() > 2, "{:?}", late(&before));
    // One is late by its own explicit order, and a loop needs one late link.
    assert_eq!(late(&after), ["count_hits", "take_damage"]);
    assert_eq!(bodies(&mut before), bodies(&mut after));
    assert_text("existing_game", &text_of(&after.world().resource::<Findings>().all()));

    let predicted = after.world().resource::<FlowGraph>().late_readers();
    assert_eq!(
        predicted.iter().map(|late| &late.reader).collect::<Vec<_>>(),
        ["`count_hits`", "`take_damage`"]
    );
}

#[test]
fn report_only_lists_the_late_readers_and_adds_no_order() {
    let app = play(|app| _ = app.report_order(Update));
    let graph = app.world().resource::<FlowGraph>();
    assert!(graph.schedules.iter().all(|flow| flow.edges.is_empty()));
    let listed = graph.late_readers();
    for reader in late(&app) {
        assert!(listed.iter().any(|late| late.reader == format!("`{reader}`")), "{reader}");
    }
    assert_text("report", &text_of(&app.world().resource::<Findings>().all()));
}

#[test]
fn a_reader_in_an_earlier_schedule_is_reported() {
    let mut app = plain_app();
    app.add_message::<Noise>()
        .add_systems(Update, listen)
        .add_systems(PostUpdate, shout)
        .report_order(Update);
    start(&mut app);
    let late = app.world().resource::<FlowGraph>().late_readers();
    assert!(matches!(&late[..], [late] if late.always && late.writer == "`shout`"), "{late:?}");
}

#[test]
fn systems_that_share_no_message_stay_unordered() {
    let mut app = plain_app();
    app.add_message::<Noise>()
        .add_systems(FixedUpdate, (listen, listen, || {}, shout, shout))
        .derive_order(FixedUpdate);
    start(&mut app);
    app.update();
    assert_eq!(app.world().resource::<Trace>().0.len(), 4);
    let flow = &app.world().resource::<FlowGraph>().schedules;
    let flow = flow.iter().find(|flow| format!("{:?}", flow.label) == "FixedUpdate").unwrap();
    let edges: Vec<_> = flow
        .edges
        .iter()
        .map(|edge| [edge.from, edge.to].map(|node| &*flow.nodes[node].name))
        .collect();
    assert_eq!(edges, [["shout", "listen"]; 4]);
}

#[test]
fn frames_on_one_thread_keep_their_derived_order() {
    let app = play(|app| {
        let main = std::thread::current().id();
        let is_on_main = move || assert_eq!(std::thread::current().id(), main);
        app.derive_order_everywhere().run_frames_on_one_thread();
        for _ in 0..20 {
            app.add_systems(PreUpdate, is_on_main).add_systems(Update, is_on_main);
        }
    });
    assert_eq!(late(&app), ["count_hits", "take_damage"]);
}
