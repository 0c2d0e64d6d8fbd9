//! Monte Carlo tree search over information sets: one tree serves every imagined position, and a
//! move is judged by how often it was on offer.

use troupe_referee::{Seat, Stream, rand::RngExt};

use crate::{
    Game,
    game::{leaders, next_to_move, seats},
};

const CURIOSITY: f32 = 0.8;
/// A playout that goes on for longer is tallied as it stands.
const LONGEST_PLAYOUT: usize = 2000;

struct Edge<M> {
    play: M,
    seat: Seat,
    offers: u32,
    visits: u32,
    wins: f32,
    /// The node that it leads to, or 0 if there is none yet.
    node: u32,
}

pub(super) fn best<G: Game>(
    view: &G::View,
    us: Seat,
    count: u8,
    playouts: u32,
    dice: &mut Stream,
) -> Option<G::Move> {
    let mut nodes: Vec<Vec<Edge<G::Move>>> = vec![Vec::new()];
    let (mut moves, mut trail) = (Vec::new(), Vec::new());
    for _ in 0..playouts {
        let (mut game, mut node, mut due) = (G::imagine(view, dice), Some(0), Some(us));
        for _ in 0..LONGEST_PLAYOUT {
            let Some(seat) = due else { break };
            moves.clear();
            game.legal_moves(seat, &mut moves);
            if moves.is_empty() {
                break;
            }
            let choice = dice.random_range(0..moves.len() as u32) as usize;
            if let Some(here) = node {
                let (fresh, edges) = (nodes.len() as u32, &mut nodes[here]);
                let index = select(edges, seat, &moves, choice);
                let edge = &mut edges[index];
                game.apply(seat, &edge.play, dice);
                trail.push((here, index));
                if edge.visits > 0 && edge.node == 0 {
                    edge.node = fresh;
                }
                node = Some(edge.node as usize).filter(|&next| next != 0);
                if edge.node == fresh {
                    nodes.push(Vec::new());
                }
            } else {
                game.apply(seat, &moves[choice], dice);
            }
            due = next_to_move(&game, count);
        }
        let winners = leaders(&game, seats(count));
        let share = 1.0 / winners.clone().count() as f32;
        for (node, index) in trail.drain(..) {
            let edge = &mut nodes[node][index];
            edge.visits += 1;
            edge.wins +=
                if winners.clone().any(|winner| winner == edge.seat) { share } else { 0.0 };
        }
    }
    nodes.swap_remove(0).into_iter().max_by_key(|edge| edge.visits).map(|edge| edge.play)
}

/// The edge to follow: an untried one, from `first` on, or else the best with a bonus for doubt.
fn select<M: Clone + PartialEq>(
    edges: &mut Vec<Edge<M>>,
    seat: Seat,
    moves: &[M],
    first: usize,
) -> usize {
    edges.reserve(moves.len().saturating_sub(edges.len()));
    let (mut best, mut logged) = ((f32::MIN, 0), (0, 0.0));
    for (place, play) in moves.iter().enumerate() {
        let is_it = |edge: &Edge<M>| edge.seat == seat && edge.play == *play;
        let known = edges
            .get(place)
            .is_some_and(is_it)
            .then_some(place)
            .or_else(|| edges.iter().position(is_it));
        let index = known.unwrap_or_else(|| {
            edges.push(Edge { play: play.clone(), seat, offers: 0, visits: 0, wins: 0.0, node: 0 });
            edges.len() - 1
        });
        let edge = &mut edges[index];
        edge.offers += 1;
        let worth = if edge.visits == 0 {
            1e6 - place.abs_diff(first) as f32
        } else {
            // The platform's own logarithm could choose another move on another machine.
            if logged.0 != edge.offers {
                logged = (edge.offers, libm::logf(edge.offers as f32));
            }
            let part = 1.0 / edge.visits as f32;
            edge.wins * part + CURIOSITY * (logged.1 * part).sqrt()
        };
        best = if worth > best.0 { (worth, index) } else { best };
    }
    best.1
}
