//! The rules.

use std::ops::RangeInclusive;

use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

pub const COLUMNS: i32 = 7;
pub const ROWS: i32 = 6;
/// A column has a spare bit on top, so that no line runs on into the next.
const COLUMN: i32 = ROWS + 1;
const DIRECTIONS: [i32; 4] = [1, COLUMN - 1, COLUMN, COLUMN + 1];
const BOTTOM: u64 = ((1 << (COLUMN * COLUMNS)) - 1) / ((1 << COLUMN) - 1);
const BOARD: u64 = BOTTOM * ((1 << ROWS) - 1);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {}

/// Drops a disc into a column, from 0 at the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drop(pub i32);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Foul {
    #[error("There is no such column.")]
    BadColumn,
    #[error("That column is full.")]
    Full,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConnectFour {
    /// For each seat, a bit for each of its discs.
    discs: [u64; 2],
    due: u8,
    is_won: bool,
}

fn bit(column: i32, row: i32) -> u64 {
    1 << (column * COLUMN + row)
}

/// The cells from which four discs run in a direction.
fn fours(discs: u64, way: i32) -> u64 {
    let pairs = discs & discs >> way;
    pairs & pairs >> (2 * way)
}

impl ConnectFour {
    /// Rows count from the bottom.
    pub fn at(&self, column: i32, row: i32) -> Option<Seat> {
        (0..2).find(|&seat| self.discs[usize::from(seat)] & bit(column, row) != 0).map(Seat)
    }

    pub fn is_in_winning_line(&self, column: i32, row: i32) -> bool {
        let discs = self.discs[usize::from(self.due ^ 1)];
        DIRECTIONS.iter().any(|&way| {
            (0..4).any(|place| fours(discs, way) << (way * place) & bit(column, row) != 0)
        })
    }

    fn taken(&self) -> u64 {
        self.discs[0] | self.discs[1]
    }
}

impl Game for ConnectFour {
    const SEATS: RangeInclusive<u8> = 2..=2;
    const IS_OPEN: bool = true;

    type Options = Options;
    type Move = Drop;
    type Refusal = Foul;
    type View = Self;

    fn new(_: &Options, _: u8, _: &mut Stream) -> Result<Self, String> {
        Ok(Self::default())
    }

    fn is_due(&self, seat: Seat) -> bool {
        seat.0 == self.due
    }

    /// The middle goes first, since a search is quickest when it meets good moves early.
    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Drop>) {
        moves.extend(
            [3, 2, 4, 1, 5, 0, 6]
                .map(Drop)
                .into_iter()
                .filter(|play| self.check(seat, play).is_ok()),
        );
    }

    fn check(&self, _: Seat, &Drop(column): &Drop) -> Result<(), Foul> {
        match column {
            0..COLUMNS if self.taken() & bit(column, ROWS - 1) == 0 => Ok(()),
            0..COLUMNS => Err(Foul::Full),
            _ => Err(Foul::BadColumn),
        }
    }

    fn apply(&mut self, seat: Seat, &Drop(column): &Drop, _: &mut Stream) {
        let landing = (self.taken() + bit(column, 0)) & !self.taken();
        let discs = &mut self.discs[usize::from(seat.0)];
        *discs |= landing;
        self.is_won = DIRECTIONS.iter().any(|&way| fours(*discs, way) != 0);
        self.due ^= 1;
    }

    fn is_over(&self) -> bool {
        self.is_won || self.taken() == BOARD
    }

    fn score(&self, seat: Seat) -> i32 {
        (self.is_won && !self.is_due(seat)).into()
    }

    fn view(&self, _: Option<Seat>) -> Self {
        *self
    }

    fn imagine(view: &Self, _: &mut Stream) -> Self {
        *view
    }

    fn name(_: &Self, seat: Seat) -> String {
        if seat.0 == 0 { "Red" } else { "Yellow" }.to_owned()
    }

    /// Within each column, the sum shows both how high it is and whose the discs are.
    fn key(&self) -> Option<u64> {
        Some(self.taken() + self.discs[0])
    }

    /// Counts the free cells that would complete a line, and discs in the middle column.
    fn promise(&self, seat: Seat) -> i16 {
        let strength = |discs: u64| {
            let gaps = |way: i32| {
                let (before, after) =
                    (discs << way & discs << (2 * way), discs >> way & discs >> (2 * way));
                before & (discs << (3 * way) | discs >> way)
                    | after & (discs >> (3 * way) | discs << way)
            };
            let threats = DIRECTIONS.iter().fold(0, |threats, &way| threats | gaps(way))
                & BOARD
                & !self.taken();
            (8 * threats.count_ones() + (discs & (bit(4, 0) - bit(3, 0))).count_ones()) as i16
        };
        strength(self.discs[usize::from(seat.0)]) - strength(self.discs[usize::from(seat.0 ^ 1)])
    }
}
