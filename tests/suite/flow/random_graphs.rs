//! Random graphs of systems and channels, registered in shuffled orders.

use std::collections::BTreeSet;

use bevy::ecs::system::{DynParamBuilder, DynSystemParam, ParamBuilder};
use proptest::strategy::Just;

use super::*;

const CHANNELS: usize = 8;

/// The channels that one system reads and writes. It never does both to one.
#[derive(Clone, Debug)]
struct Spec {
    reads: BTreeSet<usize>,
    writes: BTreeSet<usize>,
}

/// Runs `$body` once for each channel, with its number as the constant `N`.
macro_rules! each_channel {
    ($body:block) => {
        each_channel!($body, 0 1 2 3 4 5 6 7)
    };
    ($body:block, $($number:literal)*) => {
        $({ const N: usize = $number; $body })*
    };
}

/// Each system writes its own number, and notes every message that it reads.
fn add_system(app: &mut App, number: usize, spec: Spec) {
    let mut access = Vec::new();
    each_channel!({
        if spec.reads.contains(&N) {
            access.push(DynParamBuilder::new(ParamBuilder::of::<MessageReader<Note<N>>>()));
        } else if spec.writes.contains(&N) {
            access.push(DynParamBuilder::new(ParamBuilder::of::<MessageWriter<Note<N>>>()));
        }
    });
    let run = move |channels: Vec<DynSystemParam>, mut trace: ResMut<Trace>| {
        for mut channel in channels {
            each_channel!({
                if let Some(mut notes) = channel.downcast_mut::<MessageReader<Note<N>>>() {
                    trace.0.extend(notes.read().map(|note| format!("{}-{N}-{number}", note.0)));
                } else if let Some(mut notes) = channel.downcast_mut::<MessageWriter<Note<N>>>() {
                    notes.write(Note(number as u64));
                }
            });
        }
    };
    let system = (access, ParamBuilder).build_state(app.world_mut()).build_system(run);
    app.add_systems(Step, system);
}

fn build(specs: &[Spec], order: &[usize]) -> Result<TestGame, Vec<Finding>> {
    let (specs, order) = (specs.to_vec(), order.to_vec());
    TestGame::try_new(1, move |app: &mut App| {
        app.insert_resource(Clock::hz(60)).init_resource::<Trace>();
        each_channel!({
            app.add_channel::<Note<N>>();
        });
        for &number in order.iter().filter(|&&number| number < specs.len()) {
            let spec = specs[number].clone();
            app.add_module(format!("m{number}"), move |app: &mut App| {
                add_system(app, number, spec.clone())
            });
        }
    })
}

/// Each writer, channel and reader between which a message has to pass.
fn deliveries(specs: &[Spec]) -> Vec<[usize; 3]> {
    let pairs = (0..specs.len()).flat_map(|from| (0..specs.len()).map(move |to| (from, to)));
    let shared = |(from, to): (usize, usize)| {
        specs[from].writes.intersection(&specs[to].reads).map(move |&n| [from, n, to])
    };
    pairs.flat_map(shared).collect()
}

fn has_cycle(specs: &[Spec]) -> bool {
    let mut edges = deliveries(specs);
    for _ in specs {
        let targets: BTreeSet<_> = edges.iter().map(|edge| edge[2]).collect();
        edges.retain(|edge| targets.contains(&edge[0]));
    }
    !edges.is_empty()
}

/// Most random graphs are cyclic, so half of them only ever write to higher channels than they read.
fn specs() -> impl Strategy<Value = Vec<Spec>> {
    let channels = || proptest::collection::btree_set(0..CHANNELS, 0..3);
    (vec((channels(), channels()), 2..10), any::<bool>()).prop_map(|(systems, is_layered)| {
        let spec = |(reads, mut writes): (BTreeSet<usize>, BTreeSet<usize>)| {
            writes.retain(|channel| {
                !reads.contains(channel) && (!is_layered || Some(channel) > reads.last())
            });
            Spec { reads, writes }
        };
        systems.into_iter().map(spec).collect()
    })
}

fn orders() -> impl Strategy<Value = Vec<Vec<usize>>> {
    vec(Just((0..10).collect::<Vec<_>>()).prop_shuffle(), 3)
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn an_acyclic_graph_delivers_each_message_once_and_a_cyclic_one_is_refused(specs in specs(), orders in orders()) {
        let edges = deliveries(&specs);
        let mut results = BTreeSet::new();
        for order in orders {
            let built = build(&specs, &order);
            prop_assert_eq!(built.is_err(), has_cycle(&specs));
            match built {
                Ok(mut game) => for _ in 0..2 {
                    game.run_steps(1);
                    let mut read = std::mem::take(&mut game.resource_mut::<Trace>().0);
                    results.insert(read.join(" "));
                    let mut expected: Vec<_> = edges.iter().map(|[from, n, to]| format!("{from}-{n}-{to}")).collect();
                    read.sort();
                    expected.sort();
                    prop_assert_eq!(read, expected);
                },
                Err(errors) => {
                    results.insert(text_of(&errors));
                    for error in errors {
                        let path: Vec<_> = error.problem.lines().skip(1).map(printed_edge).collect();
                        prop_assert!(path.len() >= 2, "{}", error);
                        for (index, edge) in path.iter().enumerate() {
                            prop_assert!(edges.contains(edge), "{}", error);
                            prop_assert_eq!(edge[2], path[(index + 1) % path.len()][0]);
                        }
                    }
                }
            }
        }
        prop_assert_eq!(results.len(), 1, "the order of registration changed the result");
    }
}

/// The writer, channel and reader in one printed line of a cycle.
fn printed_edge(line: &str) -> [usize; 3] {
    let digit_after = |text: &str| usize::from(text.as_bytes()[0] - b'0');
    let modules: Vec<_> = line.split("module `m").skip(1).map(digit_after).collect();
    [modules[0], digit_after(line.split_once("`Note<").unwrap().1), modules[1]]
}
