use bevy_troupe::flow::{FlowGraph, Reason};

use super::{diagnostics::assert_text, *};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Clap;

fn sample(module: &'static str) -> TestGame {
    fn clap(_: Act<Clap>, _: MessageWriter<Noise>) {}
    fn tally(_: MessageReader<Noise>, _: ResMut<Score>) {}
    game(move |app| {
        app.init_resource::<Score>().register_state::<Score>("score").add_channel::<Noise>();
        app.add_module(module, |app: &mut App| {
            _ = app.add_rule("clap", allow::<Clap>, clap).add_systems(Step, tally)
        });
        app.add_systems(Update, listen);
    })
}

#[test]
fn the_graph_is_public_data_with_rules_in_it() {
    let game = sample("crowd");
    let graph = game.resource::<FlowGraph>();
    let step = graph.schedules.iter().find(|flow| format!("{:?}", flow.label) == "Step").unwrap();
    let edge = step.edges.iter().find(|edge| matches!(edge.reason, Reason::Message(_))).unwrap();
    assert_eq!(
        [edge.from, edge.to].map(|node| step.nodes[node].describe()),
        ["`rule clap` (module `crowd`)", "`tally` (module `crowd`)"]
    );
}

#[test]
fn it_prints_as_dot_and_mermaid_and_names_stay_text() {
    let game = sample("a\"] --> <b>\\\n");
    assert_text("graph.dot", game.resource::<FlowGraph>().to_dot().trim_end());
    assert_text("graph.mermaid", game.resource::<FlowGraph>().to_mermaid().trim_end());
}
