mod channels;
mod diagnostics;
mod existing_game;
mod graph;
mod order;
mod random_graphs;

use crate::common::*;

/// As many message types as a test needs.
#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Note<const N: usize>(u64);

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
struct Noise;

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
struct Alarm;

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Health(u32);

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
struct Score(u32);

fn shout(mut noise: MessageWriter<Noise>) {
    noise.write(Noise);
}

fn listen(mut noise: MessageReader<Noise>, trace: Option<ResMut<Trace>>) {
    if let Some(mut trace) = trace {
        trace.0.extend(noise.read().map(|_| "heard".to_owned()));
    }
}
