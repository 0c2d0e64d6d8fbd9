//! Our search on Connect Four, beside the same bitboards and evaluation written for `minimax`.

use bevy_troupe::{
    board::{Bot, Budget},
    prelude::*,
    referee::rand::SeedableRng,
};
use minimax::{Evaluator, IterativeOptions, IterativeSearch, Negamax, Strategy, Winner};

use crate::{
    connect_four::{ConnectFour, Drop},
    race,
};

const DIRECTIONS: [u32; 4] = [1, 6, 7, 8];
const BOARD: u64 = 0x40810204081 * 0x3f;

/// The discs of the seat that is due, and those of the one that has just moved.
#[derive(Clone, Copy, Default)]
struct Direct(u64, u64);

impl minimax::Game for Direct {
    type S = Self;
    type M = u8;

    fn generate_moves(state: &Self, moves: &mut Vec<u8>) -> Option<Winner> {
        Self::get_winner(state).or_else(|| {
            moves.extend(
                [3, 2, 4, 1, 5, 0, 6]
                    .into_iter()
                    .filter(|column| (state.0 | state.1) & 32 << (7 * column) == 0),
            );
            None
        })
    }

    fn apply(&mut Self(due, other): &mut Self, column: u8) -> Option<Self> {
        Some(Self(other, due | ((due | other) + (1 << (7 * column))) & !(due | other)))
    }

    fn get_winner(&Self(due, other): &Self) -> Option<Winner> {
        let has_four = |&way: &u32| other & other >> way & (other & other >> way) >> (2 * way) != 0;
        if DIRECTIONS.iter().any(has_four) {
            Some(Winner::PlayerJustMoved)
        } else {
            (due | other == BOARD).then_some(Winner::Draw)
        }
    }

    fn zobrist_hash(&Self(due, other): &Self) -> u64 {
        let mixed = (due + (due | other)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ mixed >> 32
    }
}

#[derive(Clone)]
struct Threats;

impl Evaluator for Threats {
    type G = Direct;

    fn evaluate(&self, &Direct(due, other): &Direct) -> i16 {
        let strength = |own: u64| {
            let gaps = |way: u32| {
                let (before, after) =
                    (own << way & own << (2 * way), own >> way & own >> (2 * way));
                before & (own << (3 * way) | own >> way) | after & (own >> (3 * way) | own << way)
            };
            let threats = DIRECTIONS.map(gaps).iter().fold(0, |all, gaps| all | gaps)
                & BOARD
                & !(due | other);
            (8 * threats.count_ones() + (own & 0x7f << 21).count_ones()) as i16
        };
        strength(due) - strength(other)
    }
}

pub fn run() {
    let dice = &mut Stream::seed_from_u64(1);
    let opening = |plies: u8| {
        let (mut ours, mut theirs) = (ConnectFour::default(), Direct::default());
        for ply in 0..plies % 7 {
            let column = dice.random_range(0..7);
            ours.apply(Seat(ply % 2), &Drop(column.into()), dice);
            theirs = <Direct as minimax::Game>::apply(&mut theirs, column).unwrap_or(theirs);
        }
        let seat = Seat(plies % 7 % 2);
        assert_eq!(ours.promise(seat), Threats.evaluate(&theirs));
        (ours, seat, theirs)
    };
    let openings: Vec<_> = (0..28).map(opening).collect();
    for depth in [6, 8, 10] {
        let budget = Budget { depth, positions: u64::MAX, playouts: 0 };
        let with_table = || {
            let mut search = IterativeSearch::new(Threats, IterativeOptions::new());
            search.set_max_depth(depth);
            search
        };
        let [ours, plain, tabled] = race(
            5,
            openings.len(),
            [
                &mut || {
                    openings
                        .iter()
                        .filter_map(|(game, seat, _)| {
                            Bot::Search.choose::<ConnectFour>(game, *seat, 2, budget, dice)
                        })
                        .count() as u64
                },
                &mut || {
                    openings
                        .iter()
                        .filter_map(|(.., game)| Negamax::new(Threats, depth).choose_move(game))
                        .count() as u64
                },
                &mut || {
                    openings.iter().filter_map(|(.., game)| with_table().choose_move(game)).count()
                        as u64
                },
            ],
        );
        println!(
            "search to depth {depth}: {ours:.0} µs, {:.2}x minimax's Negamax, {:.2}x its IterativeSearch (target 1.2x)",
            ours / plain,
            ours / tabled
        );
    }
}
