//! Monte Carlo tree search over information sets: one tree serves every imagined position, and a
//! move is judged by how often it was on offer.

use std::hint::select_unpredictable;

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
    /// The share of its playouts that its seat has won.
    mean: f32,
    /// Its bonus for doubt, but for the factor that grows with `offers`.
    doubt: f32,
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
    let (mut moves, mut offered, mut trail) = (Vec::new(), Vec::new(), Vec::new());
    let (mut urges, mut winners) = (vec![0.0], Vec::new());
    for playout in 1..=playouts {
        // The platform's own logarithm could choose another move on another machine.
        urges.push(libm::logf(playout as f32).sqrt());
        let (mut game, mut node, mut due) = (G::imagine(view, dice), Some(0), Some(us));
        for _ in 0..LONGEST_PLAYOUT {
            let Some(seat) = due else { break };
            // In an open game a node is one position, which always has the same moves.
            let is_known = G::IS_OPEN && node.is_some_and(|here| !nodes[here].is_empty());
            if !is_known {
                moves.clear();
                game.legal_moves(seat, &mut moves);
                if moves.is_empty() {
                    break;
                }
            }
            if let Some(here) = node {
                let (fresh, edges) = (nodes.len() as u32, &mut nodes[here]);
                let index = if is_known {
                    let all = 0..edges.len();
                    select(edges, all, &urges, dice)
                } else {
                    find_edges(edges, seat, &moves, &mut offered);
                    select(edges, offered.drain(..), &urges, dice)
                };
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
                game.apply(seat, &moves[dice.random_range(0..moves.len() as u32) as usize], dice);
            }
            due = next_to_move(&game, count);
        }
        winners.clear();
        winners.extend(leaders(&game, seats(count)));
        let share = 1.0 / winners.len() as f32;
        for (node, index) in trail.drain(..) {
            let edge = &mut nodes[node][index];
            edge.visits += 1;
            let won = if winners.contains(&edge.seat) { share } else { 0.0 };
            let part = 1.0 / edge.visits as f32;
            edge.mean += (won - edge.mean) * part;
            edge.doubt = CURIOSITY * part.sqrt();
        }
    }
    nodes.swap_remove(0).into_iter().max_by_key(|edge| edge.visits).map(|edge| edge.play)
}

/// Lists the place of each move among a node's edges, and adds those that are new.
fn find_edges<M: Clone + PartialEq>(
    edges: &mut Vec<Edge<M>>,
    seat: Seat,
    moves: &[M],
    places: &mut Vec<usize>,
) {
    let known = edges.len();
    edges.reserve(moves.len().saturating_sub(known));
    places.extend(moves.iter().enumerate().map(|(place, play)| {
        let is_it = |edge: &Edge<M>| edge.seat == seat && edge.play == *play;
        let old = &edges[..known];
        let found = old.get(place).is_some_and(is_it).then_some(place);
        found.or_else(|| old.iter().position(is_it)).unwrap_or_else(|| {
            let play = play.clone();
            edges.push(Edge { play, seat, offers: 0, visits: 0, mean: 0.0, doubt: 0.0, node: 0 });
            edges.len() - 1
        })
    }));
}

/// Which of the offered edges to follow: an untried one, or else the best with a bonus for doubt.
/// `urges` has the root of the logarithm of each number of offers.
#[inline]
fn select<M>(
    edges: &mut [Edge<M>],
    offered: impl ExactSizeIterator<Item = usize>,
    urges: &[f32],
    dice: &mut Stream,
) -> usize {
    let first = dice.random_range(0..offered.len() as u32) as usize;
    let mut best = (f32::MIN, 0);
    for (place, index) in offered.enumerate() {
        let edge = &mut edges[index];
        edge.offers += 1;
        let worth = match edge.visits {
            0 => 1e6 - place.abs_diff(first) as f32,
            // A game that lists a move twice offers it more often than there are playouts.
            _ => edge.mean + edge.doubt * urges[(edge.offers as usize).min(urges.len() - 1)],
        };
        best = select_unpredictable(worth > best.0, (worth, index), best);
    }
    best.1
}
