//! Plays any game over the network. A guest is sent its seat's view, and nothing else of a match.

use std::marker::PhantomData;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_net::NetAppExt;
use troupe_referee::{Seat, Stream, rand::SeedableRng};

use crate::{Game, Match, Players, RoundEnded, Stop, Witnessed, sitting::Standing};

/// Lets an app that has the game's [`BoardPlugin`](crate::BoardPlugin) host and join.
///
/// A guest's [`Match`] is [imagined](Game::imagine) from its view, so every front end works there
/// unchanged, and holds no secret.
pub struct BoardNetPlugin<G>(PhantomData<G>);

impl<G> Default for BoardNetPlugin<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Game> Plugin for BoardNetPlugin<G> {
    fn build(&self, app: &mut App) {
        app.publish_state::<Players>()
            .publish_view("match", look::<G>, adopt::<G>)
            .publish_message::<Witnessed<G::Move>>("witnessed", |seen, seat| seen.observer == seat)
            .publish_message::<RoundEnded>("round_ended", |_, _| true)
            .keep_to_host::<Stop>();
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Sight<G: Game>(G::View, Standing);

fn look<G: Game>(world: &World, seat: Option<Seat>) -> Sight<G> {
    let sitting = world.resource::<Match<G>>();
    Sight(sitting.game().view(seat), sitting.standing())
}

fn adopt<G: Game>(world: &mut World, Sight(view, standing): Sight<G>) {
    let game = G::imagine(&view, &mut Stream::seed_from_u64(0));
    world.insert_resource(Match::imagined(game, standing));
}
